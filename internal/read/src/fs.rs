//! Where files are read from. Nothing else in this crate touches the disk.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::{self, File, FileType};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use skills_core::{git, path};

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

/// The real file system. Its errors name no path, because each finding does.
pub struct Disk;

impl FileSystem for Disk {
    fn entries(&self, dir: &Path) -> io::Result<Vec<(OsString, EntryKind)>> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(dir)? {
            let entry = entry?;
            entries.push((entry.file_name(), kind(entry.file_type()?)));
        }
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(entries)
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let found = fs::metadata(path)?;
        #[cfg(unix)]
        let is_executable = std::os::unix::fs::MetadataExt::mode(&found) & 0o111 != 0;
        #[cfg(not(unix))]
        let is_executable = false;
        Ok(Metadata { kind: kind(found.file_type()), size: found.len(), is_executable })
    }

    fn link_text(&self, path: &Path) -> Option<PathBuf> {
        fs::read_link(path).ok()
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        fs::canonicalize(path)
    }

    fn ignored_by_git(&self, top: &Path, dir: &Path) -> IgnoredByGit {
        let mut ignored = IgnoredByGit::default();
        let Ok(output) = list_ignored_command(top, dir).output() else { return ignored };
        for line in String::from_utf8_lossy(&output.stdout).split_terminator('\0') {
            let Some((status, path)) = line.split_once(' ') else { continue };
            let paths = if status == "?" { &mut ignored.untracked } else { &mut ignored.tracked };
            // Going through the components drops the slash after a folder.
            paths.insert(top.join(path).components().collect());
        }
        ignored
    }

    fn read(&self, path: &Path, length: u64) -> io::Result<Bytes> {
        let mut contents = vec![0; usize::try_from(length).map_err(io::Error::other)?];
        File::open(path)?.read_exact(&mut contents)?;
        Ok(contents.into())
    }
}

/// The command that lists what git ignores in `dir`, in the repository at `top`.
fn list_ignored_command(top: &Path, dir: &Path) -> Command {
    let mut git = git::command(top);
    // Naming the repository spares git its test of the owner, which fails in many containers.
    git.args(["--git-dir=.git", "--work-tree=.", "--literal-pathspecs"]);
    git.args(["ls-files", "-z", "-t", "--cached", "--others", "--directory"]);
    git.args(["--ignored", "--exclude-standard"]);
    git.arg("--").arg(path::display(dir.strip_prefix(top).unwrap_or(dir)));
    git.env("GIT_NO_LAZY_FETCH", "1");
    git
}

fn kind(file_type: FileType) -> EntryKind {
    if file_type.is_file() {
        EntryKind::File
    } else if file_type.is_dir() {
        EntryKind::Folder
    } else if file_type.is_symlink() {
        EntryKind::Link
    } else {
        EntryKind::Special
    }
}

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
