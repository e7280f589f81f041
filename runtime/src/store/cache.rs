//! The cache that skills are [extracted](crate::Skill::extract) to, so that their scripts can run.
//!
//! A skill's folder is named `NAME-HASH` by its content, so any number of processes and versions
//! of a program can share one cache. Nothing is removed from it except by [`prune`].

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use fs_err as fs;
use skills_write::disposable;

use super::bundle::Bundle;
use super::{extract, files};
use crate::skill::Skill;

/// A folder that was written to this recently may belong to a process that is still writing.
const WRITER_GRACE: Duration = Duration::from_secs(3600);

/// The current user's cache directory for the skills of the program called `application`.
///
/// That is `APPLICATION/skills` under `$XDG_CACHE_HOME` or `~/.cache` on Linux, `~/Library/Caches`
/// on macOS, and `%LOCALAPPDATA%` on Windows. It is `None` if the user has no such place.
#[must_use]
pub fn user_dir(application: &str) -> Option<PathBuf> {
    Some(of_all_programs()?.join(application).join("skills"))
}

/// The folder in which each of the user's programs has its cache.
pub(crate) fn of_all_programs() -> Option<PathBuf> {
    let dir = choose_native_strategy().ok()?.cache_dir();
    dir.is_absolute().then_some(dir)
}

/// Removes the extracted skills that are not among `keep` and have not been used for `unused_for`,
/// and whatever killed processes left half written. Returns what it removed.
///
/// Each extraction counts as a use. Choose a time longer than a session lasts, since another
/// version of the program may still be using its own folders. Anything else in `cache_dir` stays.
///
/// # Errors
///
/// If the cache cannot be listed, or something in it cannot be removed.
pub fn prune<'a>(
    cache_dir: impl AsRef<Path>,
    keep: impl IntoIterator<Item = &'a Skill>,
    unused_for: Duration,
) -> io::Result<Vec<PathBuf>> {
    let keep = folders_of(keep.into_iter().collect())?;
    let entries = match fs::read_dir(cache_dir.as_ref()) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut removed = Vec::new();
    for entry in entries {
        let entry = entry?;
        let min_age = match entry.file_name().to_str() {
            Some(name) if disposable::is_unfinished(name) => WRITER_GRACE,
            Some(name) if extract::is_folder_name(name) && !keep.contains(name) => unused_for,
            _ => continue,
        };
        let path = entry.path();
        if is_unused_folder(&path, min_age)? && disposable::remove(&path)? {
            removed.push(path);
        }
    }
    removed.sort();
    Ok(removed)
}

/// The names that `skills` have in the cache, both alone and together with what they require.
fn folders_of(skills: Vec<&Skill>) -> io::Result<BTreeSet<String>> {
    let offered = skills.iter().filter(|skill| skill.is_model_invocable());
    let offered: HashMap<_, _> = offered.map(|&skill| (skill.name(), skill)).collect();
    let mut names = BTreeSet::new();
    for skill in skills {
        names.insert(extract::folder_name(skill, &files::own_files(skill)?));
        names.insert(Bundle::new(skill, |name| offered.get(name).copied())?.folder_name());
    }
    Ok(names)
}

fn is_unused_folder(path: &Path, min_age: Duration) -> io::Result<bool> {
    // Another prune may have got there first.
    let Some(found) = skills_write::metadata(path)? else { return Ok(false) };
    Ok(found.is_dir() && found.modified()?.elapsed().unwrap_or_default() >= min_age)
}
