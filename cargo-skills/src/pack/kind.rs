//! The kinds of output: where each puts a skill, in which files, and what its readers are known to
//! refuse or to drop in silence.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use skills_core::path;
use skills_core::spec::SKILL_MD;
use skills_core::text::quoted;
use skills_runtime::Skill;
use skills_write::{WantedFile, WantedFiles, folder_name};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

// The limits of `npx skills` 1.7.4.
const MAX_DESCRIPTION_UNITS: usize = 1024;
const MAX_ARCHIVE_FILES: usize = 1000;
const MAX_ARCHIVE_BYTES: usize = 50 << 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// One NAME.skill zip each, to upload to claude.ai or an API
    Skill,
    /// A plugin for Claude Code and other agents
    Plugin,
    /// The root of a web site, for `npx skills add URL`
    WellKnown,
}

impl Kind {
    /// The folder that has what is written for all the skills.
    pub(super) fn parent(self, out: &Path) -> PathBuf {
        match self {
            Self::Skill => out.into(),
            Self::Plugin => out.join("skills"),
            Self::WellKnown => out.join(".well-known").join("agent-skills"),
        }
    }

    /// The folder that the [files](Self::files) of the skill called `name` go in.
    pub(super) fn folder(self, out: &Path, name: &str) -> Result<PathBuf> {
        let name = folder_name(name)?;
        Ok(if self == Self::Plugin { self.parent(out).join(name) } else { self.parent(out) })
    }

    /// What is written for the skill called `name`, which has `files`.
    pub(super) fn files<'a>(
        self,
        name: &str,
        mut files: WantedFiles<'a>,
    ) -> Result<WantedFiles<'a>> {
        let (path, file) = match self {
            Self::Plugin => return Ok(files),
            Self::Skill => {
                (format!("{name}.skill"), WantedFile::plain(zip(&files, &format!("{name}/"))?))
            }
            Self::WellKnown if files.len() > 1 => {
                (format!("{name}.zip"), WantedFile::plain(zip(&files, "")?))
            }
            Self::WellKnown => {
                (format!("{name}/{SKILL_MD}"), files.remove(SKILL_MD).expect("every skill has one"))
            }
        };
        Ok(WantedFiles::from([(path, file)]))
    }

    /// A warning for each thing in `skill` that would fail where this kind of output is read.
    pub(super) fn warnings(self, skill: &Skill, files: &WantedFiles) -> Vec<String> {
        match self {
            Self::WellKnown => index_warnings(skill, files),
            Self::Skill | Self::Plugin => upload_warnings(skill, files, self),
        }
    }
}

/// The files, each under `prefix`. No time, owner or system shows in the bytes.
fn zip(files: &WantedFiles, prefix: &str) -> Result<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default())
        .system(System::Unix);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, file) in files {
        let mode = if file.is_executable { 0o755 } else { 0o644 };
        zip.start_file(format!("{prefix}{path}"), options.unix_permissions(mode))?;
        zip.write_all(&file.bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

fn index_warnings(skill: &Skill, files: &WantedFiles) -> Vec<String> {
    let name = quoted(skill.name());
    let mut warnings = Vec::new();
    let mut warn = |cause: &str| {
        warnings
            .push(format!("`npx skills` will drop the skill {name} in silence, because {cause}"));
    };
    if !skill.name().is_ascii() {
        warn("its name is not ASCII");
    }
    if skill.description().encode_utf16().count() > MAX_DESCRIPTION_UNITS {
        warn("its description has over 1,024 UTF-16 units");
    }
    if files.len() > MAX_ARCHIVE_FILES {
        warn("it has over 1,000 files");
    }
    let bytes: usize = files.values().map(|file| file.bytes.len()).sum();
    if bytes > MAX_ARCHIVE_BYTES {
        warn("it has over 50 MiB");
    }
    warnings
}

fn upload_warnings(skill: &Skill, files: &WantedFiles, kind: Kind) -> Vec<String> {
    let name = quoted(skill.name());
    let mut warnings = Vec::new();
    for file in files.keys() {
        let (folder, file_name) = path::split(file);
        let is_second_skill_md = !folder.is_empty() && file_name.eq_ignore_ascii_case(SKILL_MD);
        // For an archive, the rule `upload-limit` has said so.
        if kind == Kind::Plugin && is_second_skill_md {
            warnings.push(format!(
                "the skill {name} has a second SKILL.md, {}, which is reported to break an upload",
                quoted(file)
            ));
        }
        if !file.is_ascii() {
            warnings.push(format!(
                "the skill {name} has {}, and a file name outside ASCII is reported to break an upload",
                quoted(file)
            ));
        }
    }
    warnings
}
