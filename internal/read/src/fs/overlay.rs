//! A file system with edits that are not written yet.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::system::{Bytes, EntryKind, FileSystem, IgnoredByGit, Metadata};

/// Another file system, in which some files read differently.
pub struct Overlay<'a> {
    base: &'a dyn FileSystem,
    edited: HashMap<PathBuf, Vec<u8>>,
}

impl<'a> Overlay<'a> {
    /// `base`, with no edits yet.
    pub fn new(base: &'a dyn FileSystem) -> Self {
        Self { base, edited: HashMap::new() }
    }

    /// Gives an existing file other contents.
    pub fn edit(&mut self, path: PathBuf, contents: Vec<u8>) {
        self.edited.insert(path, contents);
    }
}

impl FileSystem for Overlay<'_> {
    fn entries(&self, dir: &Path) -> io::Result<Vec<(OsString, EntryKind)>> {
        self.base.entries(dir)
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let found = self.base.metadata(path)?;
        let size = self.edited.get(path).map_or(found.size, |contents| contents.len() as u64);
        Ok(Metadata { size, ..found })
    }

    fn link_text(&self, path: &Path) -> Option<PathBuf> {
        self.base.link_text(path)
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        self.base.resolve(path)
    }

    fn ignored_by_git(&self, top: &Path, dir: &Path) -> IgnoredByGit {
        self.base.ignored_by_git(top, dir)
    }

    fn read(&self, path: &Path, length: u64) -> io::Result<Bytes> {
        let Some(contents) = self.edited.get(path) else { return self.base.read(path, length) };
        let head = contents.get(..usize::try_from(length).map_err(io::Error::other)?);
        Ok(head.ok_or(ErrorKind::UnexpectedEof)?.to_vec().into())
    }
}
