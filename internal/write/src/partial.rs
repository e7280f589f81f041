//! A file that is written in full under another name, and then takes its place in one step.

use std::fs::{Metadata, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use fs_err as fs;
use tempfile::TempPath;

use crate::contents::WantedFile;
use crate::inspect::names_in;
use crate::place::real_path;

pub(crate) const PREFIX: &str = ".partial-";
/// It ends like an editor's backup, so that one which a kill leaves is never part of a skill.
const SUFFIX: &str = "~";
const RANDOM_LETTERS: usize = 6;

/// It is removed when it is dropped.
pub(crate) struct Partial(TempPath);

impl Partial {
    /// Writes `file` in `dir`. An error names `destination`.
    pub fn write(dir: &Path, file: &WantedFile, destination: &Path) -> io::Result<Self> {
        let mode = if file.is_executable { 0o777 } else { 0o666 };
        Self::write_with_mode(dir, &file.bytes, mode, destination)
    }

    /// Writes `bytes` in `dir`, for the user alone to read.
    pub fn write_private(dir: &Path, bytes: &[u8], destination: &Path) -> io::Result<Self> {
        Self::write_with_mode(dir, bytes, 0o600, destination)
    }

    #[cfg_attr(not(unix), allow(unused_variables))]
    fn write_with_mode(
        dir: &Path,
        bytes: &[u8],
        mode: u32,
        destination: &Path,
    ) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(PREFIX).rand_bytes(RANDOM_LETTERS).suffix(SUFFIX);
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
        let (handle, path) = builder.tempfile_in(long(dir))?.into_parts();
        // Closed before it is renamed: a file that is open for writing cannot be run.
        fs::File::from_parts(handle, destination).write_all(bytes)?;
        Ok(Self(path))
    }

    /// Waits until the bytes are on the disk, so that they outlast a power cut.
    pub fn sync(&self) -> io::Result<()> {
        fs::OpenOptions::new().write(true).open(&*self.0)?.sync_all()
    }

    /// Takes the owner of the file that it is to replace, and `permissions`.
    #[cfg_attr(not(unix), allow(unused_variables))]
    pub fn inherit(&self, old: &Metadata, permissions: Permissions) -> io::Result<()> {
        // Only root can give a file away, and only root needs to.
        #[cfg(unix)]
        let _ = {
            use std::os::unix::fs::{MetadataExt, chown};
            chown(&self.0, Some(old.uid()), Some(old.gid()))
        };
        fs::set_permissions(&self.0, permissions)
    }

    /// Takes the place of the file or link at `path`, if there is one.
    pub fn replace(self, path: &Path) -> io::Result<()> {
        self.0.persist(long(path)).map_err(|failure| cannot_write(path, &failure.error))
    }

    /// Becomes `path`, unless something is there.
    pub fn create(self, path: &Path) -> io::Result<()> {
        self.0.persist_noclobber(long(path)).map_err(|failure| cannot_write(path, &failure.error))
    }
}

/// `path` in the form in which Windows takes more than 260 characters. `tempfile` does not see to that.
fn long(path: &Path) -> PathBuf {
    match (path.parent(), path.file_name()) {
        (Some(dir), Some(name)) if cfg!(windows) => real_path(dir).join(name),
        _ => path.into(),
    }
}

pub(crate) fn cannot_write(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write `{}`: {error}", path.display()))
}

pub(crate) fn is_partial(name: &str) -> bool {
    name.strip_suffix(SUFFIX).is_some_and(is_bare_partial)
}

/// Whether `name` is that of a partial file, without the suffix. The cache's folders have such names.
pub(crate) fn is_bare_partial(name: &str) -> bool {
    name.strip_prefix(PREFIX).is_some_and(|rest| {
        rest.len() == RANDOM_LETTERS && rest.chars().all(|c| c.is_ascii_alphanumeric())
    })
}

/// Removes the half-written files that a killed run left in `dir`. Hold a [`Lock`](crate::Lock).
pub fn remove_partials(dir: &Path) -> io::Result<()> {
    for name in names_in(dir)?.iter().filter(|name| is_partial(name)) {
        fs::remove_file(dir.join(name))?;
    }
    Ok(())
}
