//! The cache that skills are [extracted](crate::Skill::extract) to, so that their scripts can run.
//!
//! A skill's folder is named `NAME-HASH` by its content, so any number of processes and versions
//! of a program can share one cache. Nothing is removed from it except by [`prune`].

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use skills_core::{name, path};
use skills_write::{Digest, WantedFiles, disposable};

use super::files::{own_files, served_files};
use crate::skill::Skill;

/// A folder that was written to this recently may belong to a process that is still writing.
const WRITER_GRACE: Duration = Duration::from_secs(3600);
const HASH_DIGITS: usize = 24;
/// A checksum of the rest of the name follows the hash.
const CHECKSUM_DIGITS: usize = 8;
/// A step fails when another process makes the same repair, or prunes, at that moment.
const ATTEMPTS: usize = 4;
const MAX_LABEL_LENGTH: usize = 64;
/// A skill is written wherever a path expects it. If `a` links to `../x/b` and `b` to `../x/a`, each
/// copy asks for a deeper one, so there must be a limit.
const MAX_COPIES: usize = 4;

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
    let entries = match fs_err::read_dir(cache_dir.as_ref()) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut removed = Vec::new();
    for entry in entries {
        let entry = entry?;
        let min_age = match entry.file_name().to_str() {
            Some(name) if disposable::is_unfinished(name) => WRITER_GRACE,
            Some(name) if is_folder_name(name) && !keep.contains(name) => unused_for,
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
        names.insert(folder_name(skill, &own_files(skill)?));
        let (files, _) = tree(skill, |name| offered.get(name).copied())?;
        names.insert(folder_name(skill, &files));
    }
    Ok(names)
}

fn is_unused_folder(path: &Path, min_age: Duration) -> io::Result<bool> {
    // Another prune may have got there first.
    let Some(found) = skills_write::metadata(path)? else { return Ok(false) };
    Ok(found.is_dir() && found.modified()?.elapsed().unwrap_or_default() >= min_age)
}

impl Skill {
    /// Writes the skill to a folder under `cache_dir`, if it is not there already, and returns the
    /// folder's absolute path. Scripts get their execute bits. Nothing is run. The skills that it
    /// [requires](Self::requires) are not written; `load_skill` puts them beside it.
    ///
    /// Each call compares every file, and repairs one that was deleted or altered. Files that
    /// scripts left behind stay. Many processes may call it at once, and one that is killed or
    /// fills the disk leaves no folder that another would use.
    ///
    /// ```
    /// # static SKILLS: skills_runtime::Skills = skills_runtime::include_skills!("skills");
    /// # let scratch = tempfile::tempdir()?;
    /// # let cache_dir = scratch.path();
    /// let folder = SKILLS.get("code-review").unwrap().extract(&cache_dir)?;
    /// assert!(folder.join("references/checklist.md").is_file());
    /// # Ok::<(), std::io::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the cache cannot be written, or cannot hold these files under their names.
    pub fn extract(&self, cache_dir: impl AsRef<Path>) -> io::Result<PathBuf> {
        write(cache_dir.as_ref(), self, &own_files(self)?)
    }
}

/// Writes `files` to a folder that is named after `skill` and after them.
fn write(cache_dir: &Path, skill: &Skill, files: &WantedFiles) -> io::Result<PathBuf> {
    let cache_dir = std::path::absolute(cache_dir)?;
    let folder = cache_dir.join(folder_name(skill, files));
    if !disposable::is_intact(&folder, files)? {
        repair(&cache_dir, &folder, files)?;
    }
    mark_used(&folder);
    Ok(folder)
}

fn repair(cache_dir: &Path, folder: &Path, files: &WantedFiles) -> io::Result<()> {
    let mut last_attempt = Ok(());
    for _ in 0..ATTEMPTS {
        last_attempt = make_cache(cache_dir).and_then(|()| disposable::repair(folder, files));
        // After a failure too, since another process may have done the work.
        if disposable::is_intact(folder, files)? {
            return Ok(());
        }
    }
    last_attempt?;
    let cause = "the files do not stay as written; two names may differ only in case";
    Err(io::Error::other(format!("{}: {cause}", folder.display())))
}

fn make_cache(cache_dir: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    // Whoever can write here can change the scripts that this user runs.
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    // fs-err has no builder to name the path for us.
    builder.recursive(true).create(cache_dir).map_err(|error| {
        io::Error::new(
            error.kind(),
            format!("failed to create directory `{}`: {error}", cache_dir.display()),
        )
    })
}

/// Sets the folder's time, by which `prune` goes. A read-only cache is still usable.
fn mark_used(folder: &Path) {
    let mut options = fs::File::options();
    #[cfg(windows)]
    {
        use std::os::windows::fs::OpenOptionsExt;
        const FILE_WRITE_ATTRIBUTES: u32 = 0x100;
        const FILE_FLAG_BACKUP_SEMANTICS: u32 = 0x0200_0000;
        options.access_mode(FILE_WRITE_ATTRIBUTES).custom_flags(FILE_FLAG_BACKUP_SEMANTICS);
    }
    if let Ok(folder) = options.read(true).open(folder) {
        let _ = folder.set_modified(SystemTime::now());
    }
}

/// The skill's name, a hash of `files`, and a checksum of those two.
fn folder_name(skill: &Skill, files: &WantedFiles) -> String {
    let mut parts = Vec::<Cow<[u8]>>::new();
    for (path, file) in files {
        let header = format!("{path}\0{}\0{}\0", file.is_executable, file.bytes.len());
        parts.push(Cow::Owned(header.into_bytes()));
        parts.push(Cow::Borrowed(&file.bytes));
    }
    let hash = Digest::of_parts(parts);
    with_checksum(&format!("{}-{}", label(skill.name()), &hash.as_str()[..HASH_DIGITS]))
}

/// The start of a folder's name. A name that breaks the rules can contain anything, so little of it
/// is kept.
pub(crate) fn label(name: &str) -> String {
    let safe = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '-' };
    let label: String = name.chars().map(safe).take(MAX_LABEL_LENGTH).collect();
    match label.trim_matches('-') {
        "" => "skill".into(),
        trimmed => trimmed.into(),
    }
}

/// Whether [`folder_name`] made `name`. Other programs also end names with a hash.
fn is_folder_name(name: &str) -> bool {
    let Some(checksum_start) = name.len().checked_sub(CHECKSUM_DIGITS) else { return false };
    name.get(..checksum_start).is_some_and(|start| with_checksum(start) == name)
}

fn with_checksum(start: &str) -> String {
    let checksum = Digest::of_parts(["skills-runtime", start]);
    format!("{start}{}", &checksum.as_str()[..CHECKSUM_DIGITS])
}

/// Writes `skill` under `cache_dir`, with its shared files and the skills that it requires and that
/// `find` gives. Returns the skill's own folder.
///
/// The whole tree is one folder of the cache, so it appears and is repaired as a lone skill is.
pub(crate) fn extract_with_required<'a>(
    skill: &'a Skill,
    cache_dir: &Path,
    find: impl Fn(&str) -> Option<&'a Skill>,
) -> io::Result<PathBuf> {
    let (files, own_folder) = tree(skill, find)?;
    let root = write(cache_dir, skill, &files)?;
    Ok(if own_folder.is_empty() { root } else { path::join(&root, &own_folder) })
}

/// Every file of that tree, and the folder of `skill` in it, which is empty if the skill is alone.
fn tree<'a>(
    skill: &'a Skill,
    find: impl Fn(&str) -> Option<&'a Skill>,
) -> io::Result<(WantedFiles<'a>, String)> {
    let own_folder = path::normalize(skill.category().unwrap_or_default(), folder_for(skill));
    let places = places(skill, &own_folder, find);
    let is_alone = places.len() == 1 && skill.shared().is_empty();
    if is_alone {
        return Ok((served_files(skill)?, String::new()));
    }
    let unrooted = files_at(places)?;

    // A shared file such as `../../style.md` is above the skills, so they start that many folders down.
    let depth = unrooted.keys().map(|path| path::climbs(path)).max().unwrap_or(0);
    let skills_root = format!("{}/", path::ANY_FOLDER).repeat(depth);
    let mut files = WantedFiles::new();
    for (path, file) in unrooted {
        let path = path::normalize(&skills_root, &path);
        if path::is_writable(&path) {
            files.insert(path, file);
        }
    }
    Ok((files, path::normalize(&skills_root, &own_folder)))
}

/// Where each skill goes: beside `first` under its name, and wherever a path leads to it.
fn places<'a>(
    first: &'a Skill,
    first_folder: &str,
    find: impl Fn(&str) -> Option<&'a Skill>,
) -> BTreeMap<String, &'a Skill> {
    let mut pending = VecDeque::new();
    for skill in first.with_required(&find) {
        let beside_first = path::normalize(first_folder, &format!("../{}", folder_for(skill)));
        pending.push_back((beside_first, skill));
    }

    let mut places = BTreeMap::new();
    let mut copies = HashMap::<&str, usize>::new();
    while let Some((place, skill)) = pending.pop_front() {
        let count = copies.entry(skill.name()).or_default();
        if *count == MAX_COPIES || places.contains_key(&place) {
            continue;
        }
        *count += 1;
        for link in skill.links().filter(|link| path::climbs(link.path) > 0) {
            let target = if link.skill == first.name() { Some(first) } else { find(link.skill) };
            if let Some(target) = target {
                pending.push_back((path::normalize(&place, link.path), target));
            }
        }
        places.insert(place, skill);
    }
    places
}

/// The own and the shared files of each skill, under its place. Of two at one path, the first stays.
fn files_at(places: BTreeMap<String, &Skill>) -> io::Result<WantedFiles<'_>> {
    let mut files = WantedFiles::new();
    for (place, skill) in places {
        for (path, file) in served_files(skill)? {
            files.entry(path::normalize(&place, &path)).or_insert(file);
        }
        for shared in skill.shared() {
            files.entry(path::normalize(&place, shared.path())).or_insert(shared.to_file()?);
        }
    }
    Ok(files)
}

fn folder_for(skill: &Skill) -> &str {
    skills_write::folder_name(name::without_namespace(skill.name())).unwrap_or("skill")
}
