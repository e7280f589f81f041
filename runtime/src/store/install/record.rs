//! The install records: `{"version": 1, "owner": "tool", "files": {"SKILL.md": "<SHA-256>"}}`.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::ops::Not;
use std::path::{Path, PathBuf};

use fs_err as fs;
use semver::Version;
use serde::{Deserialize, Serialize};
use skills_write::{Ledger, LedgerFormat, Lock, Record, folder_name, metadata, names_in};

#[cfg(feature = "fs")]
use crate::registry::on_disk::InstallingTool;

pub(crate) const RECORDS_DIR: &str = ".skills-install";

/// What a tool has put in one skill's folder. `record` is empty once the skill is gone. The file
/// then stays only to say that it was `uninstalled`, or that the folder which is left with the user's
/// own files may be installed to again.
#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
pub(super) struct Install {
    pub owner: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool_version: Option<Version>,
    /// The binaries of the tool's package that ship the skill, where that is known.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub binaries: BTreeSet<String>,
    /// The agents that it was installed for, where that is known.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub agents: BTreeSet<String>,
    /// The skills that this version of it requires.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requires: Vec<String>,
    /// Whether the user removed it, so that only the user brings it back.
    #[serde(default, skip_serializing_if = "<&bool>::not")]
    pub uninstalled: bool,
    #[serde(flatten)]
    pub record: Record,
}

impl LedgerFormat for Install {
    const VERSION: u64 = 1;

    fn records(&self) -> Vec<&Record> {
        vec![&self.record]
    }
}

/// Whose a skill's folder is, by the records.
pub(super) enum Claim {
    Ours(Box<Install>),
    AnotherTool,
    Nobody,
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

    /// The name of each skill that has a record, whoever's it is, in no order.
    pub fn names(&self) -> io::Result<Vec<String>> {
        let files = if self.exists()? { names_in(&self.dir)? } else { Vec::new() };
        Ok(files.iter().filter_map(|file| file.strip_suffix(".json")).map(String::from).collect())
    }

    /// This owner's records, by name. One that cannot be read is left out: it may be any tool's.
    pub fn all_ours(&self) -> io::Result<BTreeMap<String, Install>> {
        let with_record = |name: String| self.ours(&name).map(|install| (name, install));
        Ok(self.names()?.into_iter().filter_map(with_record).collect())
    }

    pub fn ours(&self, name: &str) -> Option<Install> {
        match self.claim(name) {
            Ok(Claim::Ours(install)) => Some(*install),
            _ => None,
        }
    }

    pub fn claim(&self, name: &str) -> io::Result<Claim> {
        Ok(match self.read(name)? {
            Some(install) if install.owner == self.owner => Claim::Ours(Box::new(install)),
            Some(_) => Claim::AnotherTool,
            None => Claim::Nobody,
        })
    }

    /// The record of `name`, whoever's it is.
    pub fn read(&self, name: &str) -> io::Result<Option<Install>> {
        let path = self.file(folder_name(name)?);
        let is_recorded = self.exists()? && metadata(&path)?.is_some_and(|found| found.is_file());
        if !is_recorded {
            return Ok(None);
        }
        let ledger = Ledger::<Install>::read(&path).map_err(|error| {
            let advice =
                "it is not an install record that can be used, and a forced install replaces it";
            io::Error::new(error.kind(), format!("{error}; {advice}"))
        })?;
        Ok(Some(ledger.contents().clone()))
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

    pub fn write(&self, lock: &Lock, name: &str, install: Install) -> io::Result<()> {
        lock.clean(&self.dir)?;
        Ledger::replacing(&self.file(name))?
            .save(Install { owner: self.owner.into(), ..install })?;
        Ok(())
    }

    pub fn remove(&self, lock: &Lock, name: &str) -> io::Result<()> {
        lock.clean(&self.dir)?;
        fs::remove_file(self.file(name))?;
        // It fails while other records are left.
        let _ = fs::remove_dir(&self.dir);
        Ok(())
    }

    fn file(&self, name: &str) -> PathBuf {
        self.dir.join(format!("{name}.json"))
    }

    fn exists(&self) -> io::Result<bool> {
        Ok(metadata(&self.dir)?.is_some_and(|found| found.is_dir()))
    }
}

/// Whether some tool has a record of installing the skill in `dir`.
#[cfg(feature = "fs")]
pub fn is_installed(dir: &Path) -> bool {
    install_in(dir).is_some_and(|install| !install.record.is_empty())
}

/// The tool that installed the skill in `dir`, if nothing in it has been changed or added since. If
/// that cannot be told, the skill is taken to be the user's.
#[cfg(feature = "fs")]
pub(crate) fn unedited_install(dir: &Path) -> Option<InstallingTool> {
    let Install { owner, tool_version, record, .. } = install_in(dir)?;
    let is_intact = record.intact_files(dir).ok()? == record.files.len();
    if !is_intact || record.has_additions(dir).ok()? {
        return None;
    }
    Some(InstallingTool { name: owner, version: tool_version })
}

#[cfg(feature = "fs")]
fn install_in(dir: &Path) -> Option<Install> {
    Records::new(dir.parent()?, "").read(dir.file_name()?.to_str()?).ok()?
}
