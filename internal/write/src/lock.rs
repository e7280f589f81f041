//! Keeps two writers out of one folder, without leaving a file there for git to see.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs::TryLockError;
use std::io;
use std::path::{Path, PathBuf};

use fs_err as fs;

use crate::partial::remove_partials;

/// It lasts until it is dropped, or the process ends.
#[derive(Debug)]
pub struct Lock {
    pub(crate) dir: PathBuf,
    /// The folders that have no half-written files left.
    cleaned: RefCell<BTreeSet<PathBuf>>,
    _handle: fs::File,
}

impl Lock {
    /// Waits for the lock of `dir`, which must exist.
    pub fn wait(dir: &Path) -> io::Result<Self> {
        let handle = handle(dir)?;
        handle.lock()?;
        Ok(Self::holding(dir, handle))
    }

    /// Takes the lock of `dir`, unless another writer has it.
    pub fn if_free(dir: &Path) -> io::Result<Option<Self>> {
        let handle = handle(dir)?;
        match handle.file().try_lock() {
            Ok(()) => Ok(Some(Self::holding(dir, handle))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// Removes the half-written files that a killed run left in `dir`. No other run can leave more
    /// while this lock is held, so a folder is listed once, however many skills are written there.
    pub fn clean(&self, dir: &Path) -> io::Result<()> {
        if !self.cleaned.borrow().contains(dir) {
            remove_partials(dir)?;
            self.cleaned.borrow_mut().insert(dir.into());
        }
        Ok(())
    }

    fn holding(dir: &Path, handle: fs::File) -> Self {
        Self { dir: dir.into(), cleaned: RefCell::default(), _handle: handle }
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
