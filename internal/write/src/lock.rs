//! Keeps two writers out of one folder, without leaving a file there for git to see.

use std::fs::TryLockError;
use std::io;
use std::path::{Path, PathBuf};

use fs_err as fs;

/// It lasts until it is dropped, or the process ends.
#[derive(Debug)]
pub struct Lock {
    pub(crate) dir: PathBuf,
    _handle: fs::File,
}

impl Lock {
    /// Waits for the lock of `dir`, which must exist.
    pub fn wait(dir: &Path) -> io::Result<Self> {
        let handle = handle(dir)?;
        handle.lock()?;
        Ok(Self { dir: dir.into(), _handle: handle })
    }

    /// Takes the lock of `dir`, unless another writer has it.
    pub fn if_free(dir: &Path) -> io::Result<Option<Self>> {
        let handle = handle(dir)?;
        match handle.file().try_lock() {
            Ok(()) => Ok(Some(Self { dir: dir.into(), _handle: handle })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }
}

#[cfg(unix)]
fn handle(dir: &Path) -> io::Result<fs::File> {
    fs::File::open(dir)
}

/// Windows cannot lock a directory, so a file in the user's temporary folder stands for it.
#[cfg(not(unix))]
fn handle(dir: &Path) -> io::Result<fs::File> {
    let id = crate::digest::Digest::of(fs::canonicalize(dir)?.as_os_str().as_encoded_bytes());
    let path = std::env::temp_dir().join(format!("skills-install-{id}.lock"));
    fs::OpenOptions::new().create(true).write(true).truncate(false).open(path)
}
