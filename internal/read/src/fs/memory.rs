//! Files that are already in memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::system::{Bytes, EntryKind, FileSystem, Metadata};

/// Files by their relative paths. The top folder is the empty path, and there are no links.
#[derive(Debug, Default)]
pub struct Memory(BTreeMap<PathBuf, Bytes>);

impl<P: Into<PathBuf>, B: Into<Bytes>> FromIterator<(P, B)> for Memory {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        Self(files.into_iter().map(|(path, bytes)| (path.into(), bytes.into())).collect())
    }
}

impl Memory {
    /// The path from `dir` of each file under it, in order.
    fn under<'a>(&'a self, dir: &'a Path) -> impl Iterator<Item = &'a Path> {
        self.0.range(dir.to_owned()..).map_while(move |(path, _)| path.strip_prefix(dir).ok())
    }
}

impl FileSystem for Memory {
    fn entries(&self, dir: &Path) -> io::Result<Vec<(OsString, EntryKind)>> {
        let mut entries = Vec::new();
        for path in self.under(dir) {
            let mut parts = path.iter();
            let Some(name) = parts.next() else { continue };
            let kind = if parts.next().is_some() { EntryKind::Folder } else { EntryKind::File };
            entries.push((name.to_owned(), kind));
        }
        entries.dedup();
        Ok(entries)
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        if let Some(bytes) = self.0.get(path) {
            let size = bytes.len() as u64;
            return Ok(Metadata { kind: EntryKind::File, size, is_executable: false });
        }
        let is_folder = path == Path::new("") || self.under(path).next().is_some();
        if !is_folder {
            return Err(ErrorKind::NotFound.into());
        }
        Ok(Metadata { kind: EntryKind::Folder, size: 0, is_executable: false })
    }

    fn link_text(&self, _: &Path) -> Option<PathBuf> {
        None
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        self.metadata(path).map(|_| path.to_owned())
    }

    fn read(&self, path: &Path, length: u64) -> io::Result<Bytes> {
        let wanted = ..usize::try_from(length).map_err(io::Error::other)?;
        let head = match self.0.get(path).ok_or(ErrorKind::NotFound)? {
            Cow::Borrowed(bytes) => bytes.get(wanted).map(Cow::Borrowed),
            Cow::Owned(bytes) => bytes.get(wanted).map(|head| head.to_vec().into()),
        };
        Ok(head.ok_or(ErrorKind::UnexpectedEof)?)
    }
}
