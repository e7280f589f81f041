//! The bookkeeping: `{"version": 1, "owner": "tool", "files": {"SKILL.md": "<SHA-256>"}}`.

use std::io;
use std::path::{Path, PathBuf};

use fs_err as fs;
use semver::Version;
use serde::{Deserialize, Serialize};
use skills_write::{Record, disposable, metadata, single};

const FORMAT_VERSION: u64 = 1;
pub(crate) const RECORDS_DIR: &str = ".skills-install";
/// An older installer locked this file among the records, and left it there.
const OLD_LOCK: &str = "lock";

/// What a tool has put in one skill's folder. With an empty `record`, it marks a folder that an
/// uninstall had to leave, and that may be used again.
#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
pub(super) struct Install {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool_version: Option<Version>,
    /// The skills that this version of it points into.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requires: Vec<String>,
    #[serde(flatten)]
    pub record: Record,
}

/// Whose a skill's folder is, by the records.
pub(super) enum Claim {
    Ours(Install),
    AnotherTool(#[cfg_attr(not(feature = "fs"), allow(dead_code))] String),
    Nobody,
}

impl Claim {
    /// Whether it is ours, and is more than the mark of a folder that an uninstall had to leave.
    pub fn has_our_files(&self) -> bool {
        matches!(self, Self::Ours(install) if !install.record.is_empty())
    }
}

/// What every version of a record has, whoever wrote it.
#[derive(Deserialize)]
struct Header {
    #[serde(default)]
    version: serde_json::Value,
    owner: Option<String>,
}

#[derive(Deserialize, Serialize)]
struct InstallRecordFile {
    version: u64,
    owner: String,
    #[serde(flatten)]
    install: Install,
}

/// One owner's view of the records in a skills directory.
pub(super) struct Records<'a> {
    dir: PathBuf,
    owner: &'a str,
}

impl<'a> Records<'a> {
    pub fn new(skills_dir: &Path, owner: &'a str) -> Self {
        Self { dir: skills_dir.join(RECORDS_DIR), owner }
    }

    /// The name of each skill that this owner has installed, sorted. A record that cannot be read is
    /// left out: it may be any tool's.
    pub fn names(&self) -> io::Result<Vec<String>> {
        let mut names = self.all_names()?;
        names.retain(|name| self.read(name).is_ok_and(|claim| claim.has_our_files()));
        Ok(names)
    }

    /// The name of each skill that has a record, whoever's it is, sorted.
    pub fn all_names(&self) -> io::Result<Vec<String>> {
        let files = self.file_names()?;
        let mut names: Vec<_> =
            files.iter().filter_map(|file| file.strip_suffix(".json")).map(String::from).collect();
        names.sort();
        Ok(names)
    }

    pub fn read(&self, name: &str) -> io::Result<Claim> {
        let path = self.file(name);
        let is_recorded = self.exists()? && metadata(&path)?.is_some_and(|found| found.is_file());
        if !is_recorded {
            return Ok(Claim::Nobody);
        }
        self.parse(&fs::read(&path)?).map_err(|cause| {
            let message = format!("{}: {cause}; a forced install replaces it", path.display());
            io::Error::new(io::ErrorKind::InvalidData, message)
        })
    }

    fn parse(&self, bytes: &[u8]) -> Result<Claim, String> {
        let malformed = |error| format!("not an install record: {error}");
        let Header { version, owner } = serde_json::from_slice(bytes).map_err(malformed)?;
        if let Some(other) = owner.filter(|owner| owner != self.owner) {
            return Ok(Claim::AnotherTool(other));
        }
        if version != FORMAT_VERSION {
            return Err(format!(
                "this record has version {version}, but this release reads version {FORMAT_VERSION}"
            ));
        }
        let InstallRecordFile { install, .. } = serde_json::from_slice(bytes).map_err(malformed)?;
        if let Some(file) = install.record.escaping_path() {
            return Err(format!("this record names {file:?}, which is not inside the skill"));
        }
        Ok(Claim::Ours(install))
    }

    /// Fails if a link or the like is where the record of `name` belongs. It may have come with a
    /// cloned project, so it is never written through.
    pub fn check_writable(&self, name: &str) -> io::Result<()> {
        let refuse = |path: &Path, cause| {
            Err(io::Error::new(io::ErrorKind::AlreadyExists, format!("{} {cause}", path.display())))
        };
        if metadata(&self.dir)?.is_some_and(|found| !found.is_dir()) {
            refuse(&self.dir, "is a link or a file, and install records need a real folder")
        } else if metadata(&self.file(name))?.is_some_and(|found| !found.is_file()) {
            refuse(&self.file(name), "is a link or a folder, and an install record is a real file")
        } else {
            Ok(())
        }
    }

    pub fn write(&self, name: &str, install: Install) -> io::Result<()> {
        let stored =
            InstallRecordFile { version: FORMAT_VERSION, owner: self.owner.into(), install };
        let text = serde_json::to_string_pretty(&stored)? + "\n";
        let file = self.file(name);
        self.tidy()?;
        single::replace(&file, single::read(&file)?.as_deref(), text.as_bytes())
    }

    pub fn remove(&self, name: &str) -> io::Result<()> {
        fs::remove_file(self.file(name))?;
        self.tidy()?;
        if self.file_names()?.is_empty() {
            fs::remove_dir(&self.dir)?;
        }
        Ok(())
    }

    /// Removes what killed installers left. The caller must hold the lock.
    fn tidy(&self) -> io::Result<()> {
        skills_write::remove_partials(&self.dir)?;
        for name in self.file_names()? {
            // An older installer wrote new skills here, and then moved them.
            if name == OLD_LOCK || disposable::is_unfinished(&name) {
                disposable::remove(&self.dir.join(name))?;
            }
        }
        Ok(())
    }

    fn file(&self, name: &str) -> PathBuf {
        self.dir.join(format!("{name}.json"))
    }

    fn exists(&self) -> io::Result<bool> {
        Ok(metadata(&self.dir)?.is_some_and(|found| found.is_dir()))
    }

    fn file_names(&self) -> io::Result<Vec<String>> {
        if !self.exists()? {
            return Ok(Vec::new());
        }
        let entries = fs::read_dir(&self.dir)?;
        entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    }
}
