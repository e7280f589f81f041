//! The real file system.

use std::ffi::OsString;
use std::fs::{self, DirEntry, File, FileType};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use skills_core::path;

use super::system::{Bytes, EntryKind, FileSystem, Metadata};

/// The real file system. Its errors name no path, because each finding does.
pub struct Disk;

impl FileSystem for Disk {
    fn entries(&self, dir: &Path) -> io::Result<Vec<(OsString, EntryKind)>> {
        let describe = |entry: DirEntry| Ok((entry.file_name(), kind(entry.file_type()?)));
        let entries = fs::read_dir(dir)?.map(|entry| describe(entry?));
        let mut entries = entries.collect::<io::Result<Vec<_>>>()?;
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

    fn ignored_by_git(&self, top: &Path, dir: &Path) -> io::Result<Option<Vec<PathBuf>>> {
        let inside = path::display(dir.strip_prefix(top).unwrap_or(dir));
        let mut git = Command::new("git");
        // Naming the repository spares git its test of the owner, which fails in many containers.
        // This command runs no hook or filter, and only the monitor could start a program.
        git.args([
            "--git-dir=.git",
            "--work-tree=.",
            "--literal-pathspecs",
            "-c",
            "core.fsmonitor=false",
        ]);
        git.args([
            "ls-files",
            "-z",
            "--others",
            "--ignored",
            "--exclude-standard",
            "--directory",
            "--",
            &inside,
        ]);
        // In a hook, these are about the commit that is being made.
        git.env_remove("GIT_INDEX_FILE").env_remove("GIT_COMMON_DIR");
        let output =
            git.env("LC_ALL", "C").env("GIT_NO_LAZY_FETCH", "1").current_dir(top).output()?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        if output.status.success() {
            let paths = String::from_utf8_lossy(&output.stdout);
            Ok(Some(
                paths
                    .split_terminator('\0')
                    .map(|own| top.join(own).components().collect())
                    .collect(),
            ))
        } else if complaint.contains("not a git repository") {
            Ok(None)
        } else if complaint.contains("directory entry not superset of prefix") {
            // Git fails in this way when all of a folder above `dir` is ignored.
            Ok(Some(vec![dir.into()]))
        } else {
            Err(io::Error::other(complaint.trim().to_owned()))
        }
    }

    fn read(&self, path: &Path, length: u64) -> io::Result<Bytes> {
        let mut contents = vec![0; usize::try_from(length).map_err(io::Error::other)?];
        File::open(path)?.read_exact(&mut contents)?;
        Ok(contents.into())
    }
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
