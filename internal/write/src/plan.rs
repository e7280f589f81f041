//! Decides whose the skill in a folder is, and so what may be written there. It writes nothing.

use std::collections::BTreeSet;
use std::fmt;
use std::fs::Metadata;
use std::io::{self, Seek, Write};
use std::path::Path;

use fs_err as fs;
use skills_core::spec::{SKILL_MD, has_shebang};
use skills_core::{git, path};

use crate::contents::{Digest, WantedFile, WantedFiles, is_same_text};
use crate::job::{Change, FileAction, Mode, Operation};
use crate::paths::{Existing, SourcePaths, execute_bit, existing, metadata, real_path};
use crate::record::Record;

static NOTHING: WantedFiles = WantedFiles::new();

/// What to do about the user's edits to files of ours, and about their skill of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edits {
    /// Refuse the whole change.
    Keep,
    /// The user has asked for it, with `--force`.
    Overwrite,
}

/// What it means if a file of ours is gone, and is still wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deleted {
    /// It is written again.
    Restore,
    /// It counts as the user's edit, unless git never committed it.
    IsEdit,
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

/// What to do so that a folder has a skill.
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
        let Survey { change, mut edited, in_the_way, missing, .. } =
            Survey::of(self.path, record, wanted)?;
        if self.deleted == Deleted::IsEdit {
            let never_committed = left_out_of_commits(self.path, &missing);
            edited.extend(missing.into_iter().filter(|path| !never_committed.contains(path)));
        }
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
    let no_record = Record::default();
    let survey = Survey::of(folder, &no_record, files)?;
    Ok(survey.change.is_empty() && survey.in_the_way.is_empty())
}

/// Compares a folder with its record and with the files that are wanted there, one path at a time.
struct Survey<'a, 'r> {
    folder: &'r Path,
    record: &'r Record,
    our_folders: BTreeSet<&'r str>,
    /// What it takes if edits are overwritten.
    change: Change<'a>,
    edited: BTreeSet<String>,
    in_the_way: BTreeSet<String>,
    /// The files of ours that are wanted, and gone.
    missing: Vec<String>,
}

impl<'a, 'r> Survey<'a, 'r> {
    /// Looks at each path of `record` and of `wanted`. `folder` may be a link, or not exist.
    fn of(folder: &'r Path, record: &'r Record, wanted: &'a WantedFiles<'a>) -> io::Result<Self> {
        let mut survey = Self {
            folder,
            record,
            our_folders: record.folders(),
            change: Change {
                folder: folder.into(),
                operations: Vec::new(),
                before: record.clone(),
                after: Record::default(),
            },
            edited: BTreeSet::new(),
            in_the_way: BTreeSet::new(),
            missing: Vec::new(),
        };
        let unwanted: BTreeSet<_> =
            record.paths().filter(|path| !wanted.contains_key(*path)).collect();
        for path in unwanted {
            survey.look_at_unwanted(path)?;
        }
        for (path, file) in wanted {
            survey.look_at_wanted(path, file)?;
        }
        Ok(survey)
    }

    /// `path` is in the record, and no longer wanted.
    fn look_at_unwanted(&mut self, path: &str) -> io::Result<()> {
        match existing(self.folder, path)? {
            Existing::File(_) => {
                let bytes = fs::read(path::join(self.folder, path))?;
                if !self.record.wrote(path, &bytes) {
                    self.mark_edited(path);
                }
                self.plan(path, FileAction::Remove(Digest::of(bytes)));
            }
            // The link itself is the user's, and stays.
            Existing::Link(_) if self.record.files.contains_key(path) => {
                self.mark_edited(path);
            }
            _ => {}
        }
        Ok(())
    }

    fn look_at_wanted(&mut self, path: &str, file: &'a WantedFile<'a>) -> io::Result<()> {
        match existing(self.folder, path)? {
            Existing::File(_) if self.is_ours_in_another_case(path) => self.create(path, file),
            Existing::File(found) if self.record.has(path) => self.update(path, file, &found)?,
            // An identical file that we did not write stays the user's.
            Existing::File(_) if self.reads_as(path, file) => {}
            Existing::File(_) => self.mark_in_the_way(path),
            Existing::Nothing => self.create(path, file),
            Existing::FileAbove(above) if self.record.has(above) => self.create(path, file),
            Existing::FileAbove(above) => self.mark_in_the_way(above),
            Existing::Folder => self.replace_folder(path, file)?,
            Existing::Link(link) => self.look_at_link(link, path, file),
        }
        Ok(())
    }

    fn create(&mut self, path: &str, file: &'a WantedFile<'a>) {
        // After a kill, the file may be gone because we removed it.
        if self.record.files.contains_key(path) && !self.record.is_interrupted() {
            self.missing.push(path.into());
        }
        self.plan(path, FileAction::Create(file));
        self.claim(path, file);
    }

    /// A file of ours is at `path`, where `file` is wanted.
    fn update(&mut self, path: &str, file: &'a WantedFile<'a>, found: &Metadata) -> io::Result<()> {
        let bytes = fs::read(path::join(self.folder, path))?;
        let is_same_text = is_same_text(&bytes, &file.bytes);
        if !is_same_text && !self.record.wrote(path, &bytes) {
            self.mark_edited(path);
        }
        let mode = self.mode_change(path, file, found, &bytes);
        let may_stay =
            bytes == *file.bytes || (is_same_text && self.may_stay_converted(path, file));
        if !may_stay {
            self.plan(path, FileAction::Replace { old: Digest::of(bytes), new: file, mode });
        } else if mode != Mode::Same {
            self.plan(path, FileAction::SetMode(mode));
        }
        self.claim(path, file);
        Ok(())
    }

    /// Whether our file may keep line ends that git gave it, such as CRLF where `file` has LF. It
    /// may not if the source has changed since, or if a Unix shell would meet a carriage return.
    fn may_stay_converted(&self, path: &str, file: &WantedFile) -> bool {
        let wanted = Digest::of(&file.bytes);
        let is_unchanged = self.record.digests_of(path).iter().all(|known| **known == wanted);
        let is_unix_script = cfg!(unix) && (file.is_executable || path.ends_with(".sh"));
        is_unchanged && (!is_unix_script || file.bytes.contains(&b'\r'))
    }

    /// The execute bit changes only when the source changes it.
    fn mode_change(&self, path: &str, file: &WantedFile, found: &Metadata, old: &[u8]) -> Mode {
        let was_executable = match &self.record.executable {
            Some(paths) => paths.contains(path),
            None => has_shebang(old),
        };
        match execute_bit(found) {
            Some(false) if file.is_executable && !was_executable => Mode::Executable,
            Some(true) if !file.is_executable && was_executable => Mode::NotExecutable,
            _ => Mode::Same,
        }
    }

    /// A folder is at `path`, where a file is wanted.
    fn replace_folder(&mut self, path: &str, file: &'a WantedFile<'a>) -> io::Result<()> {
        if !self.our_folders.contains(path) {
            self.mark_in_the_way(path);
            return Ok(());
        }
        let additions = self.record.additions(self.folder, path, &self.our_folders)?;
        self.in_the_way.extend(additions);
        self.create(path, file);
        Ok(())
    }

    /// A link is at `link`, which is `path` or a folder above it.
    fn look_at_link(&mut self, link: &str, path: &str, file: &'a WantedFile<'a>) {
        // A link that already gives the wanted text stays.
        if self.reads_as(path, file) {
            if self.record.has(path) {
                self.claim(path, file);
            }
            return;
        }
        // A link to a folder is never removed, since other files may be reached through it.
        let is_link_to_folder = link != path;
        let was_our_file = self.record.files.contains_key(path);
        if is_link_to_folder || !was_our_file {
            self.mark_in_the_way(link);
            return;
        }
        self.mark_edited(path);
        self.plan(path, FileAction::RemoveLink);
        self.plan(path, FileAction::Create(file));
        self.claim(path, file);
    }

    /// Whether whoever opens `path` gets `file`, apart from its line ends.
    fn reads_as(&self, path: &str, file: &WantedFile) -> bool {
        let path = path::join(self.folder, path);
        path.is_file() && fs::read(path).is_ok_and(|bytes| is_same_text(&bytes, &file.bytes))
    }

    /// Where case does not count, a file whose name changes only in case seems to be there already.
    fn is_ours_in_another_case(&self, path: &str) -> bool {
        if self.record.has(path) {
            return false;
        }
        let real = |path| path::join(self.folder, path).canonicalize().ok();
        self.record.paths().any(|ours| ours.eq_ignore_ascii_case(path) && real(ours) == real(path))
    }

    fn mark_edited(&mut self, path: &str) {
        self.edited.insert(path.into());
    }

    fn mark_in_the_way(&mut self, path: &str) {
        self.in_the_way.insert(path.into());
    }

    fn plan(&mut self, path: &str, action: FileAction<'a>) {
        self.change.operations.push(Operation { path: path.into(), action });
    }

    /// Puts `file` in the record that the change will leave.
    fn claim(&mut self, path: &str, file: &WantedFile) {
        let after = &mut self.change.after;
        after.files.insert(path.into(), Digest::of(&file.bytes));
        let may_be_run = file.is_executable || has_shebang(&file.bytes);
        if !may_be_run {
            return;
        }
        // A record without this list says that each file with a `#!` line got the execute bit. So
        // the list is made here even if it stays empty.
        let given_the_bit = after.executable.get_or_insert_default();
        // On Windows no bit is set, so a checkout on Unix must still get it.
        if file.is_executable && cfg!(unix) {
            given_the_bit.insert(path.into());
        }
    }
}

/// The `missing` files of `folder` that a `.gitignore` keeps out of a commit which has the skill.
/// Without git there are none.
fn left_out_of_commits(folder: &Path, missing: &[String]) -> Vec<String> {
    if missing.is_empty() || !folder.is_dir() {
        return Vec::new();
    }
    let asked = missing.iter().map(String::as_str).chain([SKILL_MD]);
    let ignored = ignored_among(&real_path(folder), asked).unwrap_or_default();
    // A folder that is ignored as a whole did not come from a commit.
    let is_skill_ignored = ignored.iter().any(|path| path == SKILL_MD);
    if is_skill_ignored { Vec::new() } else { ignored }
}

/// Asks git which of `paths` in `folder` it ignores.
fn ignored_among<'a>(
    folder: &Path,
    paths: impl Iterator<Item = &'a str>,
) -> io::Result<Vec<String>> {
    let top = folder.ancestors().find(|above| above.join(".git").exists()).unwrap_or(folder);
    // A repository of our own, so that the project need have none, and its settings run nothing.
    let repository = tempfile::tempdir()?;
    let in_repository = || {
        let mut command = git::command(folder);
        command.env("GIT_DIR", repository.path()).env("GIT_WORK_TREE", path::display(top));
        command
    };
    in_repository().args(["init", "--quiet", "--template="]).output()?;
    let mut list = tempfile::tempfile()?;
    for path in paths {
        write!(list, "./{path}\0")?;
    }
    list.rewind()?;
    let arguments = ["check-ignore", "--no-index", "--stdin", "-z"];
    let output = in_repository().args(arguments).stdin(list).output()?;
    let answer = String::from_utf8_lossy(&output.stdout);
    Ok(answer.split('\0').filter_map(|path| path.strip_prefix("./")).map(String::from).collect())
}
