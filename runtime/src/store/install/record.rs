//! The bookkeeping: `{"version": 1, "owner": "tool", "files": {"SKILL.md": "<SHA-256>"}}`.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use fs_err as fs;
use serde::{Deserialize, Serialize};
use skills_core::path;

use crate::store::files::{self, Entry, Occupant, PARTIAL_PREFIX};

const FORMAT_VERSION: u64 = 1;
const RECORDS_DIR: &str = ".skills-install";

/// The SHA-256 of each file, by its path in the skill.
pub(super) type Digests = BTreeMap<String, String>;

/// What every version of a record has, whoever wrote it.
#[derive(Deserialize)]
struct Header {
    #[serde(default)]
    version: serde_json::Value,
    owner: Option<String>,
}

#[derive(Deserialize, Serialize)]
struct Record {
    version: u64,
    owner: String,
    files: Digests,
}

pub(super) fn digests(entries: &[Entry]) -> Digests {
    entries.iter().map(|entry| (entry.path.into(), files::sha256([&entry.bytes]))).collect()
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

    /// Keeps other installers out until the result is dropped, and clears what killed ones left.
    pub fn lock(&self) -> io::Result<fs::File> {
        fs::create_dir_all(self.skills_dir)?;
        files::make_dir(&self.dir)?;
        let path = self.dir.join("lock");
        // `create_new` never follows a link, and reading creates nothing.
        let lock = fs::File::create_new(&path).or_else(|error| {
            match files::occupant(&self.dir, "lock")? {
                Occupant::File(_) => fs::File::open(&path),
                _ => Err(error),
            }
        })?;
        lock.lock()?;
        for name in self.file_names()?.iter().filter(|name| name.starts_with(PARTIAL_PREFIX)) {
            files::remove_all(&self.dir.join(name))?;
        }
        Ok(lock)
    }

    pub fn names(&self) -> io::Result<Vec<String>> {
        let mut names = Vec::new();
        for name in self.file_names()?.iter().filter_map(|file| file.strip_suffix(".json")) {
            names.extend(
                self.read(name)?.filter(|files| !files.is_empty()).map(|_| name.to_owned()),
            );
        }
        names.sort();
        Ok(names)
    }

    /// What this owner installed under `name`.
    pub fn read(&self, name: &str) -> io::Result<Option<Digests>> {
        let relative = format!("{RECORDS_DIR}/{name}.json");
        let Occupant::File(_) = files::occupant(self.skills_dir, &relative)? else {
            return Ok(None);
        };
        let path = path::join(self.skills_dir, &relative);
        self.parse(&fs::read(&path)?).map_err(|cause| {
            io::Error::new(io::ErrorKind::InvalidData, format!("{}: {cause}", path.display()))
        })
    }

    fn parse(&self, bytes: &[u8]) -> Result<Option<Digests>, String> {
        let malformed = |error| format!("not an install record: {error}");
        let Header { version, owner } = serde_json::from_slice(bytes).map_err(malformed)?;
        if owner.is_some_and(|owner| owner != self.owner) {
            return Ok(None);
        }
        if version != FORMAT_VERSION {
            return Err(format!(
                "this record has version {version}, but this release reads version {FORMAT_VERSION}"
            ));
        }
        let Record { files, .. } = serde_json::from_slice(bytes).map_err(malformed)?;
        // A record can arrive with a cloned project, so its paths are not trusted.
        match files.keys().find(|file| !path::is_writable(file)) {
            Some(file) => Err(format!("this record names {file:?}, which is not inside the skill")),
            None => Ok(Some(files)),
        }
    }

    pub fn write(&self, name: &str, digests: &Digests) -> io::Result<()> {
        let record =
            Record { version: FORMAT_VERSION, owner: self.owner.into(), files: digests.clone() };
        let text = serde_json::to_string_pretty(&record)? + "\n";
        let path = format!("{name}.json");
        files::write(
            &self.dir,
            &Entry { path: &path, bytes: text.into_bytes().into(), executable: false },
        )
    }

    pub fn remove(&self, name: &str) -> io::Result<()> {
        files::remove_file(&self.dir.join(format!("{name}.json")))
    }

    fn file_names(&self) -> io::Result<Vec<String>> {
        if !files::inspect(&self.dir)?.is_some_and(|found| found.is_dir()) {
            return Ok(Vec::new());
        }
        let entries = fs::read_dir(&self.dir)?;
        entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    }
}
