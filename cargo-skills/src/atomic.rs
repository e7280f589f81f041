//! Writes files and folders so that an interruption never leaves half of one.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use skills_core::path;

/// Replaces an existing file's contents. It keeps its mode, and a link to it stays a link.
pub fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    let replace = || -> io::Result<()> {
        let real = fs::canonicalize(path)?;
        let old = fs::metadata(&real)?;
        let new = staged(&real, contents)?;
        // Only root can give a file away, and only root needs to.
        #[cfg(unix)]
        let _ = {
            use std::os::unix::fs::{MetadataExt, fchown};
            fchown(new.as_file(), Some(old.uid()), Some(old.gid()))
        };
        new.as_file().set_permissions(old.permissions())?;
        new.persist(real)?;
        Ok(())
    };
    replace().with_context(|| format!("cannot write {}", path::display(path)))
}

/// Writes a new file, and fails if there is one already.
pub fn create(path: &Path, contents: &[u8]) -> Result<()> {
    let create = || -> io::Result<_> { Ok(staged(path, contents)?.persist_noclobber(path)?) };
    create().map(drop).with_context(|| format!("cannot create {}", path::display(path)))
}

/// Writes a file and the folders above it, in place of any that is there.
pub fn write(path: &Path, contents: &[u8]) -> Result<()> {
    let write = || -> io::Result<_> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        Ok(staged(path, contents)?.persist(path)?)
    };
    write().map(drop).with_context(|| format!("cannot write {}", path::display(path)))
}

/// Folders that are written in full before any of them takes its place.
pub struct Staging {
    scratch: tempfile::TempDir,
    destinations: Vec<PathBuf>,
}

impl Staging {
    /// Works beside `parent`, where nothing takes what a kill leaves for a skill.
    pub fn beside(parent: &Path) -> Result<Self> {
        fs_err::create_dir_all(parent)?;
        let parent = fs_err::canonicalize(parent)?;
        let scratch =
            tempfile::Builder::new().suffix("~").tempdir_in(parent.parent().unwrap_or(&parent))?;
        Ok(Self { scratch, destinations: Vec::new() })
    }

    /// An empty folder that will become `destination`.
    pub fn folder_for(&mut self, destination: &Path) -> Result<PathBuf> {
        let folder = self.scratch.path().join(self.destinations.len().to_string());
        fs_err::create_dir(&folder)?;
        self.destinations.push(destination.into());
        Ok(folder)
    }

    /// Puts each folder in its place, and removes what was there.
    pub fn commit(self) -> Result<()> {
        for (index, destination) in self.destinations.iter().enumerate() {
            let [new, old] =
                ["", ".old"].map(|end| self.scratch.path().join(format!("{index}{end}")));
            destination.parent().map_or(Ok(()), fs_err::create_dir_all)?;
            if destination.symlink_metadata().is_ok() {
                fs_err::rename(destination, &old)?;
            }
            fs_err::rename(new, destination).inspect_err(|_| _ = fs::rename(old, destination))?;
        }
        Ok(())
    }
}

fn staged(path: &Path, contents: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    // Named like an editor's backup, so that one left by a kill is never bundled.
    let mut file = builder.suffix("~").tempfile_in(path.parent().unwrap_or(Path::new(".")))?;
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    Ok(file)
}
