//! Writes one skill to the cache.
//!
//! There is no lock for a killed process to hold. A new folder appears by one rename, a damaged
//! file is replaced by one rename, and every racer writes the same bytes.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use super::files::{self, Entry};
use crate::skill::Skill;

const HASH_DIGITS: usize = 24;
/// These follow the hash, and are made from the name before them.
const CHECK_DIGITS: usize = 8;
/// A step fails when another process makes the same repair, or prunes, at that moment.
const ATTEMPTS: usize = 4;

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
        write(cache_dir.as_ref(), self, &files::entries(self)?)
    }
}

/// Writes `entries` to a folder that is named after `skill` and after them.
pub(super) fn write(cache_dir: &Path, skill: &Skill, entries: &[Entry]) -> io::Result<PathBuf> {
    let cache_dir = std::path::absolute(cache_dir)?;
    let folder = cache_dir.join(folder_name(skill, entries));
    let mut failure = None;
    for _ in 0..ATTEMPTS {
        match damaged(&folder, entries)? {
            Some(damaged) if damaged.is_empty() => {
                mark_used(&folder);
                return Ok(folder);
            }
            Some(damaged) => {
                failure =
                    damaged.into_iter().try_for_each(|entry| files::write(&folder, entry)).err()
            }
            None => failure = create(&cache_dir, &folder, entries).err(),
        }
    }
    let unsettled = "the files do not stay as written; two names may differ only in case";
    Err(failure.unwrap_or_else(|| io::Error::other(format!("{}: {unsettled}", folder.display()))))
}

/// The entries that are not intact, or `None` if there is no real folder.
fn damaged<'a, 'e>(
    folder: &Path,
    entries: &'a [Entry<'e>],
) -> io::Result<Option<Vec<&'a Entry<'e>>>> {
    let is_folder = files::inspect(folder)?.is_some_and(|found| found.is_dir());
    Ok(is_folder.then(|| entries.iter().filter(|entry| !files::is_intact(folder, entry)).collect()))
}

fn create(cache_dir: &Path, folder: &Path, entries: &[Entry]) -> io::Result<()> {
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
    })?;
    if files::inspect(folder)?.is_some_and(|found| !found.is_dir()) {
        files::remove_file(folder)?;
    }
    files::write_folder(cache_dir, folder, entries)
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
    let _ =
        options.read(true).open(folder).and_then(|folder| folder.set_modified(SystemTime::now()));
}

/// The name is only for people. One that breaks the rules can contain anything, so little of it is kept.
pub(super) fn folder_name(skill: &Skill, entries: &[Entry]) -> String {
    let safe = skill
        .name()
        .chars()
        .map(|c| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '-' });
    let label: String = safe.take(64).collect();
    let label = Some(label.trim_matches('-')).filter(|label| !label.is_empty()).unwrap_or("skill");
    let headers: Vec<_> = entries
        .iter()
        .map(|entry| format!("{}\0{}\0{}\0", entry.path, entry.executable, entry.bytes.len()))
        .collect();
    let parts =
        headers.iter().zip(entries).flat_map(|(header, entry)| [header.as_bytes(), &entry.bytes]);
    with_check(&format!("{label}-{}", &files::sha256(parts)[..HASH_DIGITS]))
}

/// Whether [`folder_name`] made `name`. Other programs also end names with a hash.
pub(super) fn is_folder_name(name: &str) -> bool {
    let start = name.len().checked_sub(CHECK_DIGITS).and_then(|end| name.get(..end));
    start.is_some_and(|start| with_check(start) == name)
}

fn with_check(start: &str) -> String {
    format!("{start}{}", &files::sha256(["skills-runtime", start])[..CHECK_DIGITS])
}
