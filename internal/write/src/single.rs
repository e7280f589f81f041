//! Writes one file in one step. A link to it stays a link, and it keeps its mode.

use std::fs::{Metadata, Permissions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use fs_err as fs;
use tempfile::TempPath;

use crate::contents::WantedFile;
use crate::paths::{changed_error, metadata, real_path};

/// Makes a new file, and fails if anything has its name.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    written_beside(&std::path::absolute(path)?, bytes, MODE_PLAIN)?.create(path)
}

/// As [`create`], for a file that only the user may read.
pub fn create_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    written_beside(&std::path::absolute(path)?, bytes, MODE_PRIVATE)?.create(path)
}

/// Makes the file at `path` contain `after`, unless it no longer contains `before`, or is read-only.
/// `before` is `None` for a file that did not exist.
pub fn replace(path: &Path, before: Option<&[u8]>, after: &[u8]) -> io::Result<()> {
    if before == Some(after) {
        return Ok(());
    }
    let real = real_path(path);
    // The old file may be private, and the new one takes its mode only at the end.
    let mode = if before.is_some() { MODE_PRIVATE } else { MODE_PLAIN };
    let partial = written_beside(&real, after, mode)?;
    if read(&real)?.as_deref() != before {
        return Err(changed_error(path));
    }
    let Some(old) = metadata(&real)? else { return partial.create(&real) };
    if old.permissions().readonly() {
        let message = format!("`{}` is read-only", path.display());
        return Err(io::Error::new(ErrorKind::PermissionDenied, message));
    }
    partial.inherit(&old, old.permissions())?;
    partial.replace(&real)
}

/// Removes the file at `path`, unless it no longer contains `before`. A link to it stays.
pub fn remove(path: &Path, before: &[u8]) -> io::Result<()> {
    let real = real_path(path);
    if read(&real)?.as_deref() != Some(before) {
        return Err(changed_error(path));
    }
    fs::remove_file(real)
}

/// Gives a file another name, unless another file has it.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    // Where case does not count, the new name leads to this very file.
    if metadata(to)?.is_some() && fs::canonicalize(from)? != fs::canonicalize(to)? {
        return Err(io::Error::new(ErrorKind::AlreadyExists, format!("`{}` exists", to.display())));
    }
    fs::rename(from, to)
}

/// The bytes of the file at `path`, if there is one.
pub fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
        Ok(found) if found.is_file() => fs::read(path).map(Some),
        // Opening a pipe would wait for a writer.
        Ok(_) => Err(io::Error::other(format!("`{}` is not a file", path.display()))),
    }
}

/// A partial file with `bytes`, safely on the disk in the folder of `path`.
fn written_beside(path: &Path, bytes: &[u8], mode: u32) -> io::Result<Partial> {
    let dir = path.parent().unwrap_or(path);
    fs::create_dir_all(dir)?;
    let partial = Partial::write_with_mode(dir, bytes, mode, path)?;
    // Wait until the bytes are on the disk, so that they outlast a power cut.
    fs::OpenOptions::new().write(true).open(&*partial.0)?.sync_all()?;
    Ok(partial)
}

pub(crate) const PREFIX: &str = ".partial-";
/// It ends like an editor's backup, so that one which a kill leaves is never part of a skill.
const SUFFIX: &str = "~";
const RANDOM_LETTERS: usize = 6;

/// Unix modes of a new file, before the umask is applied.
const MODE_PLAIN: u32 = 0o666;
const MODE_EXECUTABLE: u32 = 0o777;
const MODE_PRIVATE: u32 = 0o600;

/// A file that is written in full under a name such as `.partial-a1B2c3~`, and then takes its place
/// by a rename. It is removed if it is dropped before that.
pub(crate) struct Partial(TempPath);

impl Partial {
    /// Writes `file` in `dir`. An error names `destination`.
    pub fn write(dir: &Path, file: &WantedFile, destination: &Path) -> io::Result<Self> {
        let mode = if file.is_executable { MODE_EXECUTABLE } else { MODE_PLAIN };
        Self::write_with_mode(dir, &file.bytes, mode, destination)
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
    name.strip_suffix(SUFFIX).is_some_and(is_unfinished)
}

/// Whether `name` is like `.partial-a1B2c3`, as that of a disposable folder is while it is written
/// or removed, and after a kill.
pub fn is_unfinished(name: &str) -> bool {
    name.strip_prefix(PREFIX).is_some_and(|rest| {
        rest.len() == RANDOM_LETTERS && rest.chars().all(|c| c.is_ascii_alphanumeric())
    })
}
