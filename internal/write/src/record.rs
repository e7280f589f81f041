//! What we have written in a folder, and the file that stores that.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use fs_err as fs;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};
use skills_core::{path, text};

use crate::contents::{Digest, WantedFiles, is_among};
use crate::paths::{Existing, existing, is_bytecode, names_in};
use crate::single::{self, is_partial};

/// The digest of each file, by its path in the folder.
pub type Digests = BTreeMap<String, Digest>;

/// The files of a folder that are ours. A [`Ledger`] stores it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub struct Record {
    /// What the last finished change left.
    pub files: Digests,
    /// The files that it made executable. A mode that differs from this is the user's. Without
    /// this list, each file with a `#!` line was made executable.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub executable: Option<BTreeSet<String>>,
    /// What each unfinished change was to leave. The folder may have any mix of these and `files`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pending: Vec<Digests>,
}

impl Record {
    /// The record of having written `files`, apart from their modes.
    pub fn of(files: &WantedFiles) -> Self {
        let files = files.iter().map(|(path, file)| (path.clone(), Digest::of(&file.bytes)));
        Self { files: files.collect(), ..Self::default() }
    }

    /// Also claims what `folder` now has at the paths of `wanted`, for when the user has asked us to
    /// replace a skill that we did not write. Its other files stay theirs.
    pub fn taking_over(mut self, folder: &Path, wanted: &WantedFiles) -> io::Result<Self> {
        for path in wanted.keys() {
            if let Existing::File(_) = existing(folder, path)? {
                self.files.insert(path.clone(), Digest::of(fs::read(path::join(folder, path))?));
            }
        }
        // We gave none of them an execute bit, so a script that lacks it still gets it.
        self.executable.get_or_insert_default();
        Ok(self)
    }

    /// Takes the digest of each of `wanted` that differs from our file only in its line ends. Use it
    /// if one release may have been built from a checkout with LF, and from one with CRLF.
    pub fn accept_line_ends_of(&mut self, wanted: &WantedFiles) {
        for (path, known) in &mut self.files {
            if let Some(file) = wanted.get(path)
                && is_among(&file.bytes, &[known])
            {
                *known = Digest::of(&file.bytes);
            }
        }
    }

    /// Writes the record with `sha256:` before each digest, as `skills.lock` has it.
    pub fn serialize_labelled<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut labelled = self.clone();
        let versions = labelled.pending.iter_mut().chain([&mut labelled.files]);
        for digest in versions.flat_map(Digests::values_mut) {
            digest.0 = digest.labelled();
        }
        labelled.serialize(serializer)
    }

    /// Whether no file in the folder is ours.
    pub fn is_empty(&self) -> bool {
        self.paths().next().is_none()
    }

    /// Whether a change was started, and not finished.
    pub fn is_interrupted(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Each path that may have a file of ours. One may come several times.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.versions().flat_map(Digests::keys).map(String::as_str)
    }

    /// How many of our files in `folder` are still as we wrote them.
    pub fn intact_files(&self, folder: &Path) -> io::Result<usize> {
        let mut count = 0;
        for path in self.paths().collect::<BTreeSet<_>>() {
            if let Existing::File(_) = existing(folder, path)?
                && self.wrote(path, &fs::read(path::join(folder, path))?)
            {
                count += 1;
            }
        }
        Ok(count)
    }

    /// Whether `folder` would still have something in it once all our files were removed.
    pub fn has_additions(&self, folder: &Path) -> io::Result<bool> {
        Ok(!self.additions(folder, "", &self.folders())?.is_empty())
    }

    /// What is not ours in the folder `below`, at any depth. `our_folders` is [`Self::folders`].
    pub(crate) fn additions(
        &self,
        folder: &Path,
        below: &str,
        our_folders: &BTreeSet<&str>,
    ) -> io::Result<Vec<String>> {
        let mut found = Vec::new();
        for name in names_in(&path::join(folder, below))? {
            let path = path::normalize(below, &name);
            match existing(folder, &path)? {
                Existing::Folder if our_folders.contains(path.as_str()) => {
                    found.extend(self.additions(folder, &path, our_folders)?);
                }
                Existing::Folder if is_bytecode(&path::join(folder, &path)) => {}
                Existing::File(_) if self.has(&path) || is_partial(&name) => {}
                _ => found.push(path),
            }
        }
        Ok(found)
    }

    /// Whether `path` may have a file of ours.
    pub(crate) fn has(&self, path: &str) -> bool {
        self.versions().any(|version| version.contains_key(path))
    }

    /// Whether `bytes` are what we wrote at `path`, apart from their line ends.
    pub(crate) fn wrote(&self, path: &str, bytes: &[u8]) -> bool {
        is_among(bytes, &self.digests_of(path))
    }

    /// The folders that our files are in.
    pub(crate) fn folders(&self) -> BTreeSet<&str> {
        self.paths().flat_map(path::folders).collect()
    }

    /// Each digest that our file at `path` may have.
    pub(crate) fn digests_of(&self, path: &str) -> Vec<&Digest> {
        self.versions().filter_map(|version| version.get(path)).collect()
    }

    /// What the last finished change left, and what each unfinished one was to leave.
    fn versions(&self) -> impl Iterator<Item = &Digests> {
        std::iter::once(&self.files).chain(&self.pending)
    }
}

/// What one kind of ledger stores, as the keys of a JSON object.
pub trait LedgerFormat: Clone + Default + PartialEq + Serialize + DeserializeOwned {
    /// Stored under `version`. A file with any other is refused.
    const VERSION: u64;

    /// Every record in it.
    fn records(&self) -> Vec<&Record>;
}

/// The file in which a command stores its [records](Record): an install record, `skills.lock`, or
/// `.skills-pack.json`. Hold a [`Lock`](crate::Lock) from reading it to saving it.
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
