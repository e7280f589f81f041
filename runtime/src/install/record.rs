//! The bookkeeping: `{"version": 1, "owner": "tool", "files": {"SKILL.md": "<SHA-256>"}}`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::{Value, json};

use crate::files::{self, Entry, Occupant, PARTIAL_PREFIX};

const FORMAT_VERSION: u64 = 1;
const RECORDS_DIR: &str = ".skills-install";

/// The SHA-256 of each file, by its path in the skill.
pub(super) type Digests = BTreeMap<String, String>;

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
        fs::create_dir_all(self.skills_dir).map_err(|error| files::at(self.skills_dir, error))?;
        files::make_dir(&self.dir)?;
        let path = self.dir.join("lock");
        // `create_new` never follows a link, and reading creates nothing.
        let lock = fs::File::create_new(&path).or_else(|error| {
            match files::occupant(&self.dir, "lock")? {
                Occupant::File(_) => fs::File::open(&path),
                _ => Err(error),
            }
        });
        let lock = lock
            .and_then(|lock| lock.lock().map(|()| lock))
            .map_err(|error| files::at(&path, error))?;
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
        let path = files::join(self.skills_dir, &relative);
        let invalid =
            |cause: String| files::at(&path, io::Error::new(io::ErrorKind::InvalidData, cause));
        let bytes = fs::read(&path).map_err(|error| files::at(&path, error))?;
        let record: Value = serde_json::from_slice(&bytes)
            .map_err(|error| invalid(format!("not an install record: {error}")))?;
        if record["owner"].as_str().is_some_and(|owner| owner != self.owner) {
            return Ok(None);
        }
        if record["version"] != FORMAT_VERSION {
            return Err(invalid(format!(
                "this record has version {}, but this release reads version {FORMAT_VERSION}",
                record["version"]
            )));
        }
        // A record can arrive with a cloned project, so its paths are not trusted.
        let entry = |(path, digest): (&String, &Value)| {
            files::is_plain_path(path).then_some((path.clone(), digest.as_str()?.to_owned()))
        };
        let digests = record["files"]
            .as_object()
            .filter(|_| record["owner"].is_string())
            .and_then(|files| files.iter().map(entry).collect());
        digests.map(Some).ok_or_else(|| {
            invalid("an install record needs an `owner`, and `files` inside the skill".into())
        })
    }

    pub fn write(&self, name: &str, digests: &Digests) -> io::Result<()> {
        let text = format!(
            "{:#}\n",
            json!({"version": FORMAT_VERSION, "owner": self.owner, "files": digests})
        );
        files::write(
            &self.dir,
            &Entry {
                path: &format!("{name}.json"),
                bytes: text.into_bytes().into(),
                executable: false,
            },
        )
    }

    pub fn remove(&self, name: &str) -> io::Result<()> {
        files::remove_file(&self.dir.join(format!("{name}.json")))
    }

    fn file_names(&self) -> io::Result<Vec<String>> {
        if !files::inspect(&self.dir)?.is_some_and(|found| found.is_dir()) {
            return Ok(Vec::new());
        }
        let entries = fs::read_dir(&self.dir).map_err(|error| files::at(&self.dir, error))?;
        entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    }
}
