//! Changes the files of an installed skill, and leaves the user's own beside them.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use fs_err as fs;
use skills_core::path;

use super::record::Record;
use crate::store::files::{self, Entry, Occupant};

/// Makes `folder` hold `entries`, in place of the files of `record`.
pub(super) fn update(folder: &Path, record: &Record, entries: &[Entry]) -> io::Result<()> {
    remove_partials(folder, record)?;
    let wanted: BTreeSet<_> = entries.iter().map(|entry| entry.path).collect();
    for path in record.paths().filter(|path| !wanted.contains(path)) {
        if let Occupant::File(_) = files::occupant(folder, path)? {
            files::remove_file(&path::join(folder, path))?;
        }
        for dir in path::folders(path).rev() {
            if files::is_real_dir(folder, dir)? {
                remove_empty(&path::join(folder, dir));
            }
        }
    }
    entries
        .iter()
        .filter(|entry| !files::is_intact(folder, entry))
        .try_for_each(|entry| files::write(folder, entry))
}

/// Removes the files of `record`, and `folder` itself if that empties it.
pub(super) fn remove(folder: &Path, record: &Record) -> io::Result<()> {
    update(folder, record, &[])?;
    remove_empty(folder);
    Ok(())
}

/// Whether [`remove`] would leave something in `folder`.
pub(super) fn has_additions(folder: &Path, record: &Record) -> io::Result<bool> {
    let ours: BTreeSet<_> = record.paths().collect();
    let our_folders = folders(record);
    for dir in &our_folders {
        for name in names_in(folder, dir)? {
            let path = path::normalize(dir, &name);
            let is_ours = ours.contains(path.as_str()) || our_folders.contains(path.as_str());
            if !is_ours && name != BYTECODE && !files::is_partial(&name) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// Removes the half-written files that a killed installer left beside those of `record`.
pub(super) fn remove_partials(folder: &Path, record: &Record) -> io::Result<()> {
    for dir in folders(record) {
        for name in names_in(folder, dir)?.iter().filter(|name| files::is_partial(name)) {
            files::remove_all(&path::join(folder, dir).join(name))?;
        }
    }
    Ok(())
}

/// The skill's folders, with its own as `""`.
fn folders(record: &Record) -> BTreeSet<&str> {
    record.paths().flat_map(path::folders).chain([""]).collect()
}

fn names_in(folder: &Path, dir: &str) -> io::Result<Vec<String>> {
    if !files::is_real_dir(folder, dir)? {
        return Ok(Vec::new());
    }
    let entries = fs::read_dir(path::join(folder, dir))?;
    entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
}

/// What running a Python script leaves beside it.
const BYTECODE: &str = "__pycache__";

/// Removes `dir` if it holds nothing, or only bytecode.
fn remove_empty(dir: &Path) {
    let is_bytecode =
        |entry: io::Result<fs::DirEntry>| entry.is_ok_and(|entry| entry.file_name() == BYTECODE);
    if fs::read_dir(dir).is_ok_and(|mut entries| entries.all(is_bytecode)) {
        let _ = files::remove_all(&dir.join(BYTECODE));
        let _ = fs::remove_dir(dir);
    }
}
