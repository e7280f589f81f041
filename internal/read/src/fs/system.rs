//! What loading needs of a file system.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

/// A file's contents. They are borrowed if they are in the program itself.
pub type Bytes = Cow<'static, [u8]>;

/// What a name in a folder stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    /// A regular file.
    File,
    /// A folder.
    Folder,
    /// A symbolic link.
    Link,
    /// A pipe, a socket or a device.
    Special,
}

/// What is at a path, once links are followed.
#[derive(Clone, Copy, Debug)]
pub struct Metadata {
    /// It is never [`EntryKind::Link`].
    pub kind: EntryKind,
    /// A file's length in bytes.
    pub size: u64,
    /// Whether it has an execute bit.
    pub is_executable: bool,
}

/// The real paths that one of git's ignore files matches, those of this machine included.
#[derive(Debug, Default)]
pub struct IgnoredByGit {
    /// Files that are committed or added all the same.
    pub tracked: BTreeSet<PathBuf>,
    /// The other files, and whole folders.
    pub untracked: BTreeSet<PathBuf>,
}

/// A tree of files that can be read.
pub trait FileSystem: Sync {
    /// The names in a folder, sorted.
    fn entries(&self, dir: &Path) -> io::Result<Vec<(OsString, EntryKind)>>;

    /// What is at `path`, or where its links lead.
    fn metadata(&self, path: &Path) -> io::Result<Metadata>;

    /// The target of a link, as it is written. It is `None` for anything else.
    fn link_text(&self, path: &Path) -> Option<PathBuf>;

    /// `path` with every link resolved.
    fn resolve(&self, path: &Path) -> io::Result<PathBuf>;

    /// The first `length` bytes of a regular file that has at least so many.
    fn read(&self, path: &Path, length: u64) -> io::Result<Bytes>;

    /// As [`read`](Self::read), for a file that does not ship. No copy of it may be stored.
    fn peek(&self, path: &Path, length: u64) -> io::Result<Bytes> {
        self.read(path, length)
    }

    /// What git ignores in `dir`, in the repository at `top`. It is nothing if git cannot say.
    fn ignored_by_git(&self, _top: &Path, _dir: &Path) -> IgnoredByGit {
        IgnoredByGit::default()
    }

    /// A whole regular file.
    fn read_all(&self, path: &Path) -> io::Result<Bytes> {
        self.read(path, self.metadata(path)?.size)
    }

    /// Whether `path` is of this kind, or is a link to something that is.
    fn is(&self, kind: EntryKind, path: &Path) -> bool {
        self.metadata(path).is_ok_and(|found| found.kind == kind)
    }
}
