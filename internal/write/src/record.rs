//! What we have written in one folder.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use fs_err as fs;
use serde::{Deserialize, Serialize};
use skills_core::path;

use crate::contents::WantedFiles;
use crate::digest::{self, Digest};
use crate::inspect::{Occupant, is_bytecode, names_in, occupant};
use crate::partial::is_partial;

/// The digest of each file, by its path in the folder.
pub type Digests = BTreeMap<String, Digest>;

/// The files of a folder that are ours. A [`Ledger`](crate::Ledger) stores it.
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
            if let Occupant::File(_) = occupant(folder, path)? {
                self.files.insert(path.clone(), Digest::of(fs::read(path::join(folder, path))?));
            }
        }
        // We gave none of them an execute bit, so a script that lacks it still gets it.
        self.executable.get_or_insert_default();
        Ok(self)
    }

    /// Takes the digest of each of `wanted` that differs from our file only in its line ends. Use it
    /// if those are known to be the doing of two checkouts, and no correction.
    pub fn accept_line_ends_of(&mut self, wanted: &WantedFiles) {
        for (path, known) in &mut self.files {
            if let Some(file) = wanted.get(path)
                && digest::is_among(&file.bytes, &[known])
            {
                *known = Digest::of(&file.bytes);
            }
        }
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
            if let Occupant::File(_) = occupant(folder, path)?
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
            match occupant(folder, &path)? {
                Occupant::Folder if our_folders.contains(path.as_str()) => {
                    found.extend(self.additions(folder, &path, our_folders)?);
                }
                Occupant::Folder if is_bytecode(&path::join(folder, &path)) => {}
                Occupant::File(_) if self.has(&path) || is_partial(&name) => {}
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
        digest::is_among(bytes, &self.digests_of(path))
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
