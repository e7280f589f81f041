//! Decides whose the skill in a folder is, and so what may be written there. It writes nothing.

use std::path::Path;
use std::{fmt, io};

use skills_core::path;
use skills_core::spec::SKILL_MD;

use crate::change::Change;
use crate::contents::WantedFiles;
use crate::inspect::metadata;
use crate::place::SourcePaths;
use crate::record::Record;
use crate::survey::{Deleted, Survey};

static NOTHING: WantedFiles = WantedFiles::new();

/// What to do about the user's edits to files of ours, and about their skill of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edits {
    /// Refuse the whole change.
    Keep,
    /// The user has asked for it, with `--force`.
    Overwrite,
}

/// Why a folder must be left alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// Another skill is there, and no record shows that we wrote it.
    Foreign,
    /// The user changed these files of ours.
    Edited(Vec<String>),
    /// The user has their own files, folders or links at these paths, where ours would go.
    InTheWay(Vec<String>),
    /// The folder is a source of the skills.
    Source,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Foreign => f.write_str("no record shows that this command wrote what is there"),
            Self::Edited(paths) => write!(f, "it was edited ({})", paths.join(", ")),
            Self::InTheWay(paths) => {
                write!(f, "move your own files out of the way ({})", paths.join(", "))
            }
            Self::Source => f.write_str("that is where the skills come from"),
        }
    }
}

/// What writing a skill comes to.
#[derive(Debug)]
pub enum Plan<'a> {
    /// The change is empty if all is up to date.
    Write(Change<'a>),
    /// The same skill is there already, and is the user's. It must not be recorded.
    UseCopy,
    /// Nothing may be written.
    Refuse(Refusal),
}

/// The folder that one skill is written to, and what may be done there.
#[derive(Clone, Copy)]
pub struct SkillFolder<'r> {
    /// It may be a link, or not exist.
    pub path: &'r Path,
    /// What we wrote there. With `None`, even an empty folder is somebody else's.
    pub record: Option<&'r Record>,
    /// Whether the user has asked for force.
    pub edits: Edits,
    /// What it means if a file of ours is gone.
    pub deleted: Deleted,
    /// Nothing is written into these, even by force.
    pub sources: &'r SourcePaths,
}

impl SkillFolder<'_> {
    /// What it takes for the folder to have `wanted`. `original` is the skill as its source has it,
    /// since the user may have copied it from there.
    pub fn plan<'a>(
        &self,
        wanted: &'a WantedFiles<'a>,
        original: &WantedFiles,
    ) -> io::Result<Plan<'a>> {
        let mut record = Record::default();
        if metadata(self.path)?.is_some() {
            record = self.record.cloned().unwrap_or_default();
            if self.is_foreign(wanted) {
                if has_files(self.path, wanted)? || has_files(self.path, original)? {
                    return Ok(Plan::UseCopy);
                }
                if self.edits == Edits::Keep {
                    return Ok(Plan::Refuse(Refusal::Foreign));
                }
                record = record.taking_over(self.path, wanted)?;
            }
        }
        Ok(match self.change(&record, wanted)? {
            Ok(change) => Plan::Write(change),
            Err(refusal) => Plan::Refuse(refusal),
        })
    }

    /// What it takes to remove our files.
    pub fn plan_removal(&self) -> io::Result<Result<Change<'static>, Refusal>> {
        match self.record {
            Some(record) => self.change(record, &NOTHING),
            None => Ok(Err(Refusal::Foreign)),
        }
    }

    /// Whether the file that makes the skill is there, and is not in our record. That file is the
    /// `SKILL.md`, or else the skill is packed as one file.
    fn is_foreign(&self, wanted: &WantedFiles) -> bool {
        let Some(record) = self.record else { return true };
        let main_file = match wanted.first_key_value() {
            Some((only, _)) if !wanted.contains_key(SKILL_MD) => only,
            _ => SKILL_MD,
        };
        !record.has(main_file) && path::join(self.path, main_file).exists()
    }

    fn change<'a>(
        &self,
        record: &Record,
        wanted: &'a WantedFiles<'a>,
    ) -> io::Result<Result<Change<'a>, Refusal>> {
        let Survey { change, edited, in_the_way } =
            Survey::of(self.path, record, wanted, self.deleted)?;
        let mut paths = change.paths();
        paths.extend(in_the_way.iter().map(String::as_str));
        Ok(if paths.into_iter().any(|path| self.is_in_source(path)) {
            Err(Refusal::Source)
        } else if !in_the_way.is_empty() {
            Err(Refusal::InTheWay(in_the_way.into_iter().collect()))
        } else if !edited.is_empty() && self.edits == Edits::Keep {
            Err(Refusal::Edited(edited.into_iter().collect()))
        } else {
            Ok(change)
        })
    }

    fn is_in_source(&self, path: &str) -> bool {
        let file = path::join(self.path, path);
        // A link is replaced, and never written through, so its folder is what changes.
        let written = if file.is_symlink() { file.parent().unwrap_or(self.path) } else { &file };
        self.sources.contain(written)
    }
}

/// Whether `folder` has each of `files`, apart from their line ends.
pub fn has_files(folder: &Path, files: &WantedFiles) -> io::Result<bool> {
    let survey = Survey::of(folder, &Record::default(), files, Deleted::Restore)?;
    Ok(survey.change.is_empty() && survey.in_the_way.is_empty())
}
