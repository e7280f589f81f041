//! The bookkeeping: `{"version": 1, "owner": "tool", "files": {"SKILL.md": "<SHA-256>"}}`.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use fs_err as fs;
use semver::Version;
use serde::{Deserialize, Serialize};
use skills_core::path;

use crate::store::files::{self, Entry, Occupant, PARTIAL_PREFIX};

const FORMAT_VERSION: u64 = 1;
const RECORDS_DIR: &str = ".skills-install";
/// Release 35cc6da locked this file among the records, and left it there.
const OLD_LOCK: &str = "lock";

/// The SHA-256 of each file, by its path in the skill.
pub(super) type Digests = BTreeMap<String, String>;

pub(super) fn digests(entries: &[Entry]) -> Digests {
    entries.iter().map(|entry| (entry.path.into(), files::sha256([&entry.bytes]))).collect()
}

/// What a tool has put in one skill's folder.
#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
pub(super) struct Record {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool_version: Option<Version>,
    pub files: Digests,
    /// What each interrupted change was to leave. The folder may hold any mix of these and `files`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pending: Vec<Digests>,
}

impl Record {
    /// Every version of the skill that the folder may hold files of.
    pub fn versions(&self) -> impl Iterator<Item = &Digests> + Clone {
        [&self.files].into_iter().chain(&self.pending)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.versions().flat_map(Digests::keys).map(String::as_str)
    }

    /// A record of no files marks a folder that an uninstall had to leave, and that may be used again.
    pub fn is_leftover(&self) -> bool {
        self.paths().next().is_none()
    }

    /// The record to keep while the folder is changed to hold `wanted`.
    pub fn changing_to(&self, wanted: &Digests) -> Self {
        let mut record = self.clone();
        if !record.pending.contains(wanted) {
            record.pending.push(wanted.clone());
        }
        record
    }
}

/// Whose a skill's folder is, by the records.
pub(super) enum Claim {
    Ours(Record),
    AnotherTool(#[cfg_attr(not(feature = "fs"), allow(dead_code))] String),
    Nobody,
}

/// What every version of a record has, whoever wrote it.
#[derive(Deserialize)]
struct Header {
    #[serde(default)]
    version: serde_json::Value,
    owner: Option<String>,
}

#[derive(Deserialize, Serialize)]
struct Stored {
    version: u64,
    owner: String,
    #[serde(flatten)]
    record: Record,
}

/// One owner's view of the records in a skills directory.
pub(super) struct Records<'a> {
    skills_dir: &'a Path,
    dir: PathBuf,
    owner: &'a str,
}

impl<'a> Records<'a> {
    pub fn new(skills_dir: &'a Path, owner: &'a str) -> Self {
        Self { skills_dir, dir: skills_dir.join(RECORDS_DIR), owner }
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// A record that cannot be read is left out: it may be any tool's.
    pub fn names(&self) -> io::Result<Vec<String>> {
        let is_ours = |name: &&str| matches!(self.read(name), Ok(Claim::Ours(record)) if !record.is_leftover());
        let files = self.file_names()?;
        let stems = files.iter().filter_map(|file| file.strip_suffix(".json"));
        let mut names: Vec<_> = stems.filter(is_ours).map(String::from).collect();
        names.sort();
        Ok(names)
    }

    pub fn read(&self, name: &str) -> io::Result<Claim> {
        let relative = format!("{RECORDS_DIR}/{name}.json");
        let Occupant::File(_) = files::occupant(self.skills_dir, &relative)? else {
            return Ok(Claim::Nobody);
        };
        let path = path::join(self.skills_dir, &relative);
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
        let Stored { record, .. } = serde_json::from_slice(bytes).map_err(malformed)?;
        // A record can arrive with a cloned project, so its paths are not trusted.
        if let Some(file) = record.paths().find(|file| !path::is_writable(file)) {
            return Err(format!("this record names {file:?}, which is not inside the skill"));
        }
        Ok(Claim::Ours(record))
    }

    /// Fails if a link or a file stands where the records belong. It is never written through.
    pub fn check_writable(&self) -> io::Result<()> {
        if files::inspect(&self.dir)?.is_none_or(|found| found.is_dir()) {
            return Ok(());
        }
        let cause = "is a link or a file, and install records need a real folder";
        Err(io::Error::new(io::ErrorKind::AlreadyExists, format!("{} {cause}", self.dir.display())))
    }

    pub fn write(&self, name: &str, record: Record) -> io::Result<()> {
        let stored = Stored { version: FORMAT_VERSION, owner: self.owner.into(), record };
        let bytes = (serde_json::to_string_pretty(&stored)? + "\n").into_bytes().into();
        let path = format!("{RECORDS_DIR}/{name}.json");
        files::write(self.skills_dir, &Entry { path: &path, bytes, executable: false })
    }

    pub fn remove(&self, name: &str) -> io::Result<()> {
        if let Occupant::File(_) =
            files::occupant(self.skills_dir, &format!("{RECORDS_DIR}/{name}.json"))?
        {
            files::remove_file(&self.dir.join(format!("{name}.json")))?;
        }
        self.tidy()
    }

    /// Removes what killed installers left, and the folder if that empties it. Hold the lock.
    pub fn tidy(&self) -> io::Result<()> {
        let (litter, rest): (Vec<_>, Vec<_>) = (self.file_names()?.into_iter())
            .partition(|name| name.starts_with(PARTIAL_PREFIX) || name == OLD_LOCK);
        litter.iter().try_for_each(|name| files::remove_all(&self.dir.join(name)))?;
        if rest.is_empty() && self.exists()? { fs::remove_dir(&self.dir) } else { Ok(()) }
    }

    fn exists(&self) -> io::Result<bool> {
        Ok(files::inspect(&self.dir)?.is_some_and(|found| found.is_dir()))
    }

    fn file_names(&self) -> io::Result<Vec<String>> {
        if !self.exists()? {
            return Ok(Vec::new());
        }
        let entries = fs::read_dir(&self.dir)?;
        entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    }
}
