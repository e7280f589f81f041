//! Writes a folder that has nothing of the user's, such as one in the cache.
//!
//! Whatever is in the way is removed, and no link is followed. There is no record and no lock: a
//! new folder appears by one rename, so does a repaired file, and every racer writes the same bytes.

use std::io::{self, ErrorKind};
use std::path::Path;

use fs_err as fs;
use skills_core::path;
use tempfile::TempDir;

use crate::contents::{WantedFile, WantedFiles};
use crate::paths::{Existing, execute_bit, existing, metadata, remove_file};
use crate::single::{PREFIX, Partial};

pub use crate::single::is_unfinished;

/// Whether `folder` is a real folder, with each of `files` just as it should be.
pub fn is_intact(folder: &Path, files: &WantedFiles) -> io::Result<bool> {
    Ok(is_real_folder(folder)?
        && files.iter().all(|(path, file)| has_intact_file(folder, path, file)))
}

/// Makes `folder` have each of `files`. Other files in it stay. The folder above it must exist.
pub fn repair(folder: &Path, files: &WantedFiles) -> io::Result<()> {
    if is_real_folder(folder)? {
        for (path, file) in files {
            if !has_intact_file(folder, path, file) {
                write(folder, path, file)?;
            }
        }
        return Ok(());
    }
    remove_file(folder)?;
    let mut unfinished = unfinished_beside(folder)?;
    for (path, file) in files {
        write(unfinished.path(), path, file)?;
    }
    fs::rename(unfinished.path(), folder)?;
    unfinished.disable_cleanup(true);
    Ok(())
}

/// Removes `folder`, and returns whether it was still there. No process sees half of it.
pub fn remove(folder: &Path) -> io::Result<bool> {
    let trash = unfinished_beside(folder)?;
    match fs::rename(folder, trash.path().join("old")) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(false),
        moved => moved?,
    }
    trash.close()?;
    Ok(true)
}

fn unfinished_beside(folder: &Path) -> io::Result<TempDir> {
    tempfile::Builder::new().prefix(PREFIX).tempdir_in(folder.parent().unwrap_or(folder))
}

fn is_real_folder(path: &Path) -> io::Result<bool> {
    Ok(metadata(path)?.is_some_and(|found| found.is_dir()))
}

fn has_intact_file(folder: &Path, path: &str, file: &WantedFile) -> bool {
    let Ok(Existing::File(found)) = existing(folder, path) else { return false };
    let lacks_execute_bit = file.is_executable && execute_bit(&found) == Some(false);
    !lacks_execute_bit
        && found.len() == file.bytes.len() as u64
        && fs::read(path::join(folder, path)).is_ok_and(|bytes| bytes == *file.bytes)
}

fn write(folder: &Path, path: &str, file: &WantedFile) -> io::Result<()> {
    for above in path::folders(path) {
        make_folder(&path::join(folder, above))?;
    }
    let destination = path::join(folder, path);
    let partial = Partial::write(folder, file, &destination)?;
    if is_real_folder(&destination)? {
        fs::remove_dir_all(&destination)?;
    }
    partial.replace(&destination)
}

/// Makes `path` a real folder, in place of any file or link.
fn make_folder(path: &Path) -> io::Result<()> {
    if is_real_folder(path)? {
        return Ok(());
    }
    match remove_file(path).and_then(|()| fs::create_dir(path)) {
        // A racer got there first.
        Err(_) if is_real_folder(path)? => Ok(()),
        result => result,
    }
}
