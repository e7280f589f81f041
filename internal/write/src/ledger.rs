//! The file in which a command stores its [records](Record): an install record, `skills.lock`, or
//! `.skills-pack.json`.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use skills_core::{path, text};

use crate::record::Record;
use crate::single;

/// What one kind of ledger stores, as the keys of a JSON object.
pub trait LedgerFormat: Clone + Default + PartialEq + Serialize + DeserializeOwned {
    /// Stored under `version`. A file with any other is refused.
    const VERSION: u64;

    /// Every record in it.
    fn records(&self) -> Vec<Record>;
}

/// Hold a [`Lock`](crate::Lock) from reading a ledger to saving it.
pub struct Ledger<T> {
    path: PathBuf,
    /// What is on disk, if anything is.
    bytes: Option<Vec<u8>>,
    contents: T,
}

#[derive(Deserialize)]
struct Header {
    #[serde(default)]
    version: serde_json::Value,
}

#[derive(Serialize)]
struct Versioned<'a, T> {
    version: u64,
    #[serde(flatten)]
    contents: &'a T,
}

impl<T: LedgerFormat> Ledger<T> {
    /// The ledger at `path`, which is empty if there is no such file.
    pub fn read(path: &Path) -> io::Result<Self> {
        let mut ledger = Self::replacing(path)?;
        if let Some(bytes) = &ledger.bytes {
            ledger.contents = parse(bytes).map_err(|cause| {
                let message = format!("cannot read {}: {cause}", path::display(path));
                io::Error::new(ErrorKind::InvalidData, message)
            })?;
        }
        Ok(ledger)
    }

    /// An empty ledger that will be saved over whatever is at `path`.
    pub fn replacing(path: &Path) -> io::Result<Self> {
        Ok(Self { path: path.into(), bytes: single::read(path)?, contents: T::default() })
    }

    /// What was last read or saved.
    pub fn contents(&self) -> &T {
        &self.contents
    }

    /// Writes `contents` in one step if they are new, and returns whether they were.
    pub fn save(&mut self, contents: T) -> io::Result<bool> {
        if contents == self.contents {
            return Ok(false);
        }
        let versioned = Versioned { version: T::VERSION, contents: &contents };
        let bytes = (serde_json::to_string_pretty(&versioned)? + "\n").into_bytes();
        single::replace(&self.path, self.bytes.as_deref(), &bytes)?;
        self.bytes = Some(bytes);
        self.contents = contents;
        Ok(true)
    }
}

fn parse<T: LedgerFormat>(bytes: &[u8]) -> Result<T, String> {
    let text = text::decode(bytes).map_err(|_| "it is not UTF-8")?;
    let text = text.trim_start_matches('\u{feff}');
    let Header { version } = serde_json::from_str(text).map_err(|error| explain(text, &error))?;
    if version != T::VERSION {
        let known = T::VERSION;
        return Err(format!("it has version {version}, but this release reads version {known}"));
    }
    let contents: T = serde_json::from_str(text).map_err(|error| error.to_string())?;
    // A ledger can arrive with a cloned project, so its paths are not trusted.
    for record in contents.records() {
        if let Some(file) = record.paths().find(|file| !path::is_writable(file)) {
            return Err(format!("it names {file:?}, which is not inside a skill"));
        }
    }
    Ok(contents)
}

/// Ledgers are committed, so the usual cause of a syntax error is a merge.
fn explain(text: &str, error: &serde_json::Error) -> String {
    let is_marker =
        |line: &str| ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|mark| line.starts_with(mark));
    match text.lines().position(is_marker) {
        Some(index) => format!(
            "line {} has a merge conflict marker; keep one entry for each skill, from either side",
            index + 1
        ),
        None => error.to_string(),
    }
}
