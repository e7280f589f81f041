//! The real file system.

use std::ffi::OsString;
use std::fs::{self, DirEntry, File, FileType};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::system::{Bytes, FileSystem, Kind, Metadata};

/// The real file system. Its errors name no path, because each finding does.
pub struct Disk;

impl FileSystem for Disk {
    fn entries(&self, dir: &Path) -> io::Result<Vec<(OsString, Kind)>> {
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

    fn read(&self, path: &Path, length: u64) -> io::Result<Bytes> {
        let mut contents = vec![0; usize::try_from(length).map_err(io::Error::other)?];
        File::open(path)?.read_exact(&mut contents)?;
        Ok(contents.into())
    }
}

fn kind(file_type: FileType) -> Kind {
    if file_type.is_file() {
        Kind::File
    } else if file_type.is_dir() {
        Kind::Folder
    } else if file_type.is_symlink() {
        Kind::Link
    } else {
        Kind::Special
    }
}
