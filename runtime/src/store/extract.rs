//! Writes one skill to the cache.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use skills_write::{Digest, WantedFiles, disposable};

use super::files;
use crate::skill::Skill;

const HASH_DIGITS: usize = 24;
/// A checksum of the rest of the name follows the hash.
const CHECKSUM_DIGITS: usize = 8;
/// A step fails when another process makes the same repair, or prunes, at that moment.
const ATTEMPTS: usize = 4;
const MAX_LABEL_LENGTH: usize = 64;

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
        write(cache_dir.as_ref(), self, &files::own_files(self)?)
    }
}

/// Writes `files` to a folder that is named after `skill` and after them.
pub(super) fn write(cache_dir: &Path, skill: &Skill, files: &WantedFiles) -> io::Result<PathBuf> {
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
pub(super) fn folder_name(skill: &Skill, files: &WantedFiles) -> String {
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
pub(super) fn is_folder_name(name: &str) -> bool {
    let Some(checksum_start) = name.len().checked_sub(CHECKSUM_DIGITS) else { return false };
    name.get(..checksum_start).is_some_and(|start| with_checksum(start) == name)
}

fn with_checksum(start: &str) -> String {
    let checksum = Digest::of_parts(["skills-runtime", start]);
    format!("{start}{}", &checksum.as_str()[..CHECKSUM_DIGITS])
}
