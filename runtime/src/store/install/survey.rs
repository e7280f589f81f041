//! Compares an installed folder with its record, and with the skill that would replace it.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use fs_err as fs;
use skills_core::path;

use super::record::{self, Digests};
use super::status::{Conflict, Status};
use crate::store::files::{self, Entry, Occupant};

pub(super) fn status(
    folder: &Path,
    recorded: Option<&Digests>,
    entries: &[Entry],
) -> io::Result<Status> {
    let Some(found) = files::inspect(folder)? else { return Ok(Status::NotInstalled) };
    let Some(recorded) = recorded.filter(|_| found.is_dir()) else {
        return Ok(Status::Conflict(Conflict::Foreign));
    };
    let wanted = record::digests(entries);
    let edited = edited(folder, recorded, &wanted)?;
    if !edited.is_empty() {
        return Ok(Status::Conflict(Conflict::Edited(edited)));
    }
    let is_current = recorded.keys().all(|path| wanted.contains_key(path))
        && entries.iter().all(|entry| files::is_intact(folder, entry));
    Ok(if is_current { Status::Current } else { Status::Outdated })
}

pub(super) fn removal_conflict(folder: &Path, recorded: &Digests) -> io::Result<Option<Conflict>> {
    if !files::inspect(folder)?.is_some_and(|found| found.is_dir()) {
        return Ok(Some(Conflict::Foreign));
    }
    let edited = edited(folder, recorded, &BTreeMap::new())?;
    Ok((!edited.is_empty()).then_some(Conflict::Edited(edited)))
}

/// The paths that hold neither what was installed nor what is wanted. An interrupted update leaves
/// a mix of those two, which is no edit.
fn edited(folder: &Path, recorded: &Digests, wanted: &Digests) -> io::Result<Vec<String>> {
    let mut edited = Vec::new();
    for path in recorded.keys().chain(wanted.keys()).collect::<BTreeSet<_>>() {
        let known = [recorded.get(path), wanted.get(path)];
        let is_edit = match files::occupant(folder, path)? {
            Occupant::Nothing => known.iter().all(Option::is_some),
            Occupant::File(_) => {
                let bytes = fs::read(path::join(folder, path))?;
                !known.contains(&Some(&files::sha256([bytes])))
            }
            Occupant::Other => !is_reshaped(folder, path, [recorded, wanted])?,
        };
        edited.extend(is_edit.then(|| path.clone()));
    }
    Ok(edited)
}

/// Whether what is in the way of `path` is only a version's own file or folder, as when a file
/// becomes a folder between two versions. Those files are judged under their own paths.
fn is_reshaped(folder: &Path, path: &str, versions: [&Digests; 2]) -> io::Result<bool> {
    let is_known = |path: &str| versions.iter().any(|version| version.contains_key(path));
    if !is_real_dir(folder, path)? {
        return Ok(path::folders(path).any(|parent| {
            is_known(parent) && matches!(files::occupant(folder, parent), Ok(Occupant::File(_)))
        }));
    }
    let mut holds_any = false;
    for entry in fs::read_dir(path::join(folder, path))? {
        let inner = format!("{path}/{}", entry?.file_name().to_string_lossy());
        if !is_known(&inner) && !is_reshaped(folder, &inner, versions)? {
            return Ok(false);
        }
        holds_any = true;
    }
    Ok(holds_any)
}

fn is_real_dir(folder: &Path, path: &str) -> io::Result<bool> {
    for dir in path::folders(path).chain([path]) {
        if !files::inspect(&path::join(folder, dir))?.is_some_and(|found| found.is_dir()) {
            return Ok(false);
        }
    }
    Ok(true)
}
