//! The real file system.

use std::ffi::OsString;
use std::fs::{self, File, FileType};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use skills_core::{git, path};

use super::system::{Bytes, EntryKind, FileSystem, IgnoredByGit, Metadata};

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
