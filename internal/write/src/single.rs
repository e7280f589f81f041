//! Writes one file in one step. A link to it stays a link, and it keeps its mode.

use std::io::{self, ErrorKind};
use std::path::Path;

use fs_err as fs;

use crate::contents::WantedFile;
use crate::inspect::{changed_error, metadata};
use crate::partial::Partial;
use crate::place::real_path;

/// Makes a new file, and fails if anything has its name.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    written_beside(&std::path::absolute(path)?, bytes, Readers::Usual)?.create(path)
}

/// As [`create`], for a file that only the user may read.
pub fn create_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    written_beside(&std::path::absolute(path)?, bytes, Readers::OnlyUser)?.create(path)
}

/// Makes the file at `path` contain `after`, unless it no longer contains `before`, or is read-only.
/// `before` is `None` for a file that did not exist.
pub fn replace(path: &Path, before: Option<&[u8]>, after: &[u8]) -> io::Result<()> {
    if before == Some(after) {
        return Ok(());
    }
    let real = real_path(path);
    // The old file may be private, and the new one takes its mode only at the end.
    let readers = if before.is_some() { Readers::OnlyUser } else { Readers::Usual };
    let partial = written_beside(&real, after, readers)?;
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

enum Readers {
    /// Those that the umask allows.
    Usual,
    OnlyUser,
}

/// A partial file with `bytes`, safely on the disk in the folder of `path`.
fn written_beside(path: &Path, bytes: &[u8], readers: Readers) -> io::Result<Partial> {
    let dir = path.parent().unwrap_or(path);
    fs::create_dir_all(dir)?;
    let partial = match readers {
        Readers::Usual => Partial::write(dir, &WantedFile::plain(bytes), path)?,
        Readers::OnlyUser => Partial::write_private(dir, bytes, path)?,
    };
    partial.sync()?;
    Ok(partial)
}
