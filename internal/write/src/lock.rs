//! Keeps two writers out of one folder, without leaving a file there for git to see.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use fs_err as fs;

use crate::paths::names_in;
use crate::single::is_partial;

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
        Ok(Self::holding(dir, system::wait(dir)?))
    }

    /// Takes the lock of `dir`, unless another writer has it.
    pub fn if_free(dir: &Path) -> io::Result<Option<Self>> {
        Ok(system::if_free(dir)?.map(|handle| Self::holding(dir, handle)))
    }

    /// Removes the half-written files that a killed run left in `dir`. No other run can leave more
    /// while this lock is held, so a folder is listed once, however many skills are written there.
    pub fn clean(&self, dir: &Path) -> io::Result<()> {
        if !self.cleaned.borrow().contains(dir) {
            for name in names_in(dir)?.iter().filter(|name| is_partial(name)) {
                fs::remove_file(dir.join(name))?;
            }
            self.cleaned.borrow_mut().insert(dir.into());
        }
        Ok(())
    }

    fn holding(dir: &Path, handle: fs::File) -> Self {
        Self { dir: dir.into(), cleaned: RefCell::default(), _handle: handle }
    }
}

#[cfg(not(windows))]
mod system {
    use std::fs::TryLockError;

    use super::{Path, fs, io};

    pub fn wait(dir: &Path) -> io::Result<fs::File> {
        let handle = fs::File::open(dir)?;
        handle.lock()?;
        Ok(handle)
    }

    pub fn if_free(dir: &Path) -> io::Result<Option<fs::File>> {
        let handle = fs::File::open(dir)?;
        match handle.file().try_lock() {
            Ok(()) => Ok(Some(handle)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }
}

/// Windows cannot lock a folder. So the lock is a file in it that only one process can have open, and
/// that Windows deletes when it is closed, also after a kill.
#[cfg(windows)]
mod system {
    use std::os::windows::fs::OpenOptionsExt;
    use std::thread::sleep;
    use std::time::Duration;

    use super::{Path, fs, io};
    use crate::single::cannot_write;

    /// It ends like an editor's backup, so that it is never part of a skill.
    const LOCK_FILE: &str = ".skills-lock~";
    const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    const MAX_RETRIES: usize = 10;
    const PAUSE: Duration = Duration::from_millis(20);

    pub fn wait(dir: &Path) -> io::Result<fs::File> {
        loop {
            match if_free(dir)? {
                Some(handle) => return Ok(handle),
                None => sleep(PAUSE),
            }
        }
    }

    pub fn if_free(dir: &Path) -> io::Result<Option<fs::File>> {
        let path = dir.join(LOCK_FILE);
        let mut options = std::fs::OpenOptions::new();
        options.create(true).write(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
        let mut opened = options.open(&path);
        // Access is also denied for the moment in which the last writer's file is being deleted.
        for _ in 0..MAX_RETRIES {
            if opened.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied) {
                sleep(PAUSE);
                opened = options.open(&path);
            }
        }
        match opened {
            Ok(handle) => Ok(Some(fs::File::from_parts(handle, path))),
            Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
            Err(error) => Err(cannot_write(&path, &error)),
        }
    }
}
