//! The disk, with a note of all that was looked at, to tell later whether any of it changed.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;
use std::{fs, io};

use skills_read::fs::{Bytes, Disk, EntryKind, FileSystem, IgnoredByGit, Metadata};

/// The time and the size of a file or a folder, if it exists.
type TimeAndSize = Option<(Option<SystemTime>, u64)>;

#[derive(Default)]
pub(super) struct Watched(Mutex<HashMap<PathBuf, TimeAndSize>>);

impl Watched {
    /// Whether anything that was looked at has changed. It is true before the first look too.
    pub fn has_changed(&self) -> bool {
        let seen = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        seen.is_empty() || seen.iter().any(|(path, was)| time_and_size(path) != *was)
    }

    /// The disk, once `path` is noted. Noting comes first, so an edit during the read is seen later.
    fn noting(&self, path: &Path) -> Disk {
        let mut seen = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        seen.entry(path.into()).or_insert_with(|| time_and_size(path));
        Disk
    }
}

fn time_and_size(path: &Path) -> TimeAndSize {
    fs::metadata(path).ok().map(|found| (found.modified().ok(), found.len()))
}

impl FileSystem for Watched {
    fn entries(&self, dir: &Path) -> io::Result<Vec<(OsString, EntryKind)>> {
        self.noting(dir).entries(dir)
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.noting(path).metadata(path)
    }

    fn link_text(&self, path: &Path) -> Option<PathBuf> {
        Disk.link_text(path)
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        self.noting(path).resolve(path)
    }

    fn ignored_by_git(&self, top: &Path, dir: &Path) -> IgnoredByGit {
        Disk.ignored_by_git(top, dir)
    }

    fn read(&self, path: &Path, length: u64) -> io::Result<Bytes> {
        self.noting(path).read(path, length)
    }
}
