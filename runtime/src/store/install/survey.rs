//! Compares an installed folder with its record, and with the skill that would replace it.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use fs_err as fs;
use skills_core::path;

use super::record::{Digests, Record};
use crate::store::files::{self, Entry, Occupant};

/// Whether `folder` holds every one of `entries`, whatever git did to their line endings.
pub(super) fn holds(folder: &Path, entries: &[Entry]) -> bool {
    entries.iter().all(|entry| {
        let Ok(Occupant::File(_)) = files::occupant(folder, entry.path) else { return false };
        let bytes = fs::read(path::join(folder, entry.path));
        bytes.is_ok_and(|bytes| spellings(bytes).any(|bytes| bytes == *entry.bytes))
    })
}

/// Whether nothing in `folder` has to change for it to hold `entries` and no more of `record`.
pub(super) fn is_current(folder: &Path, record: &Record, entries: &[Entry]) -> bool {
    let wanted: BTreeSet<_> = entries.iter().map(|entry| entry.path).collect();
    let mut scripts = entries.iter().filter(|entry| entry.executable);
    record.paths().all(|path| wanted.contains(path))
        && holds(folder, entries)
        && scripts.all(|script| {
            fs::metadata(path::join(folder, script.path)).is_ok_and(|found| files::can_run(&found))
        })
}

/// The digests of what `folder` has now at the paths of `entries`.
pub(super) fn digests_in(folder: &Path, entries: &[Entry]) -> io::Result<Digests> {
    let mut digests = Digests::new();
    for Entry { path, .. } in entries {
        if let Occupant::File(_) = files::occupant(folder, path)? {
            digests.insert((*path).into(), files::sha256([fs::read(path::join(folder, path))?]));
        }
    }
    Ok(digests)
}

/// The paths that hold neither a version that `record` knows nor what is `wanted`.
pub(super) fn edited(folder: &Path, record: &Record, wanted: &Digests) -> io::Result<Vec<String>> {
    let versions: Vec<_> = record.versions().chain([wanted]).collect();
    let mut edited = Vec::new();
    for path in versions.iter().flat_map(|version| version.keys()).collect::<BTreeSet<_>>() {
        let known: Vec<_> = versions.iter().filter_map(|version| version.get(path)).collect();
        let is_edit = match files::occupant(folder, path)? {
            Occupant::Nothing => known.len() == versions.len(),
            Occupant::File(_) => !spellings(fs::read(path::join(folder, path))?)
                .any(|bytes| known.contains(&&files::sha256([bytes]))),
            Occupant::Other => !is_reshaped(folder, path, &versions)?,
        };
        edited.extend(is_edit.then(|| path.clone()));
    }
    Ok(edited)
}

/// `bytes`, and if they are text, what they may have been before `core.autocrlf` converted them.
fn spellings(bytes: Vec<u8>) -> impl Iterator<Item = Vec<u8>> {
    let is_text = !bytes.contains(&0);
    let lines = bytes.split(|&byte| byte == b'\n');
    let lines: Vec<_> = lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line)).collect();
    let converted = is_text.then(|| [lines.join(&b"\n"[..]), lines.join(&b"\r\n"[..])]);
    [bytes].into_iter().chain(converted.into_iter().flatten())
}

/// Whether what is in the way of `path` is only a version's own file or folder, as when a file
/// becomes a folder between two versions. Those files are judged under their own paths.
fn is_reshaped(folder: &Path, path: &str, versions: &[&Digests]) -> io::Result<bool> {
    let is_known = |path: &str| versions.iter().any(|version| version.contains_key(path));
    if !files::is_real_dir(folder, path)? {
        return Ok(path::folders(path).any(|parent| {
            is_known(parent) && matches!(files::occupant(folder, parent), Ok(Occupant::File(_)))
        }));
    }
    for entry in fs::read_dir(path::join(folder, path))? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let inner = format!("{path}/{name}");
        if !files::is_partial(&name) && !is_known(&inner) && !is_reshaped(folder, &inner, versions)?
        {
            return Ok(false);
        }
    }
    let mut known = versions.iter().flat_map(|version| version.keys());
    Ok(known.any(|known| path::folders(known).any(|parent| parent == path)))
}
