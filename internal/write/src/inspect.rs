//! Looks at what is in a folder, without following a link below it.

use std::fs::Metadata;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use fs_err as fs;
use skills_core::path;

/// What is at `path` itself, if anything is.
pub fn metadata(path: &Path) -> io::Result<Option<Metadata>> {
    match fs::symlink_metadata(path) {
        Ok(found) => Ok(Some(found)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

/// What stands where a file belongs.
pub(crate) enum Occupant<'a> {
    Nothing,
    File(Metadata),
    Folder,
    /// A link, a pipe or the like is at this path, which is the file's or that of a folder above it.
    Link(&'a str),
    /// A file is at this path, in place of a folder above it.
    FileAbove(&'a str),
}

/// What is at `path` in `folder`, or in the way of it.
pub(crate) fn occupant<'a>(folder: &Path, path: &'a str) -> io::Result<Occupant<'a>> {
    for above in path::folders(path) {
        match metadata(&path::join(folder, above))? {
            None => return Ok(Occupant::Nothing),
            Some(found) if found.is_dir() => {}
            Some(found) if found.is_file() => return Ok(Occupant::FileAbove(above)),
            Some(_) => return Ok(Occupant::Link(above)),
        }
    }
    Ok(match metadata(&path::join(folder, path))? {
        None => Occupant::Nothing,
        Some(found) if found.is_dir() => Occupant::Folder,
        Some(found) if found.is_file() => Occupant::File(found),
        Some(_) => Occupant::Link(path),
    })
}

/// The error for a file that is no longer as it was when it was compared.
pub(crate) fn changed_error(file: &Path) -> io::Error {
    io::Error::other(format!("`{}` changed while this was running; run it again", file.display()))
}

/// `dir`, or the nearest folder above it that exists.
pub(crate) fn nearest_folder(dir: &Path) -> PathBuf {
    dir.ancestors().find(|above| above.is_dir()).unwrap_or(Path::new(".")).into()
}

/// The names in `dir`, of which there are none if it does not exist.
pub(crate) fn names_in(dir: &Path) -> io::Result<Vec<String>> {
    let entries = match fs::read_dir(dir) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut names = Vec::new();
    for entry in entries {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    Ok(names)
}

/// Whether `dir` is a real folder with nothing but what running a Python script leaves beside it.
pub(crate) fn is_bytecode(dir: &Path) -> bool {
    let is_compiled = |name: &String| name.ends_with(".pyc") && dir.join(name).is_file();
    dir.ends_with("__pycache__")
        && !dir.is_symlink()
        && names_in(dir).is_ok_and(|names| names.iter().all(is_compiled))
}

/// Whether a file has its execute bit, on a system that has such bits.
#[cfg(unix)]
pub(crate) fn execute_bit(file: &Metadata) -> Option<bool> {
    Some(std::os::unix::fs::MetadataExt::mode(file) & 0o100 != 0)
}

#[cfg(not(unix))]
pub(crate) fn execute_bit(_: &Metadata) -> Option<bool> {
    None
}
