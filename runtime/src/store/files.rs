//! Writes a skill's files under a folder, atomically, and never through a link.

use std::borrow::Cow;
use std::fs::Metadata;
use std::io::{self, Write};
use std::path::Path;

use fs_err as fs;
use sha2::{Digest, Sha256};
use skills_core::path;
use skills_core::spec::SKILL_MD;

use crate::skill::{Resource, Skill};

/// What starts the name of anything that is still being written.
pub(crate) const PARTIAL_PREFIX: &str = ".partial-";

/// Whether `name` is one that [`write()`] or [`write_folder`] gives to what it is still writing.
pub(crate) fn is_partial(name: &str) -> bool {
    let is_random = |rest: &str| rest.len() == 6 && rest.chars().all(|c| c.is_ascii_alphanumeric());
    name.strip_prefix(PARTIAL_PREFIX).is_some_and(is_random)
}

/// One file of a skill, its `SKILL.md` included.
pub(crate) struct Entry<'a> {
    pub path: &'a str,
    pub bytes: Cow<'a, [u8]>,
    pub executable: bool,
}

impl<'a> Entry<'a> {
    pub fn of(file: Resource<'a>) -> io::Result<Self> {
        Ok(Self { path: file.path(), bytes: file.read()?, executable: file.is_executable() })
    }
}

/// Every file of `skill`. The `SKILL.md` is last, so that no client sees a skill before its files.
pub(crate) fn entries(skill: &Skill) -> io::Result<Vec<Entry<'_>>> {
    let resources = skill.resources().map(|file| {
        if !path::is_writable(file.path()) {
            return Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                format!("{:?} is no path on this system", file.path()),
            ));
        }
        Entry::of(file)
    });
    resources
        .chain([Ok(Entry { path: SKILL_MD, bytes: skill.skill_md().into(), executable: false })])
        .collect()
}

/// What is at a path, without following a link.
pub(crate) fn inspect(path: &Path) -> io::Result<Option<Metadata>> {
    match fs::symlink_metadata(path) {
        Ok(metadata) => Ok(Some(metadata)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

/// What stands where a skill's file belongs.
pub(crate) enum Occupant {
    Nothing,
    File(Metadata),
    /// A link or a folder, or a link or a file in place of one of its folders.
    Other,
}

pub(crate) fn occupant(root: &Path, path: &str) -> io::Result<Occupant> {
    let mut current = root.to_owned();
    let mut parts = path.split('/').peekable();
    while let Some(part) = parts.next() {
        current.push(part);
        match inspect(&current)? {
            None => return Ok(Occupant::Nothing),
            Some(found) if found.is_dir() && parts.peek().is_some() => {}
            Some(found) if found.is_file() && parts.peek().is_none() => {
                return Ok(Occupant::File(found));
            }
            Some(_) => break,
        }
    }
    Ok(Occupant::Other)
}

/// Whether `dir` is a folder under `root`, with no link on the way.
pub(crate) fn is_real_dir(root: &Path, dir: &str) -> io::Result<bool> {
    for dir in path::folders(dir).chain([dir]) {
        if !inspect(&path::join(root, dir))?.is_some_and(|found| found.is_dir()) {
            return Ok(false);
        }
    }
    Ok(true)
}

#[cfg(unix)]
pub(crate) fn can_run(file: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(file) & 0o100 != 0
}

#[cfg(not(unix))]
pub(crate) fn can_run(_: &Metadata) -> bool {
    true
}

/// Whether `entry` is under `root` just as it should be.
pub(crate) fn is_intact(root: &Path, entry: &Entry) -> bool {
    let Ok(Occupant::File(found)) = occupant(root, entry.path) else { return false };
    (!entry.executable || can_run(&found))
        && found.len() == entry.bytes.len() as u64
        && fs::read(path::join(root, entry.path)).is_ok_and(|bytes| bytes == *entry.bytes)
}

/// Puts `entry` under `root` in one step, removing whatever is in its way.
pub(crate) fn write(root: &Path, entry: &Entry) -> io::Result<()> {
    let mut dir = root.to_owned();
    let (folders, name) = entry.path.rsplit_once('/').unwrap_or(("", entry.path));
    for folder in folders.split_terminator('/') {
        dir.push(folder);
        make_dir(&dir)?;
    }
    let path = dir.join(name);
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if entry.executable {
        0o777
    } else {
        0o666
    }));
    let (file, partial) = builder.prefix(PARTIAL_PREFIX).tempfile_in(&dir)?.into_parts();
    // Closed before it is renamed: a file that is open for writing cannot be run.
    fs::File::from_parts(file, &path).write_all(&entry.bytes)?;
    if inspect(&path)?.is_some_and(|found| found.is_dir()) {
        fs::remove_dir_all(&path)?;
    }
    fs::rename(&partial, &path)
}

/// Makes `path` a real folder, in place of any file or link.
fn make_dir(path: &Path) -> io::Result<()> {
    match inspect(path)? {
        Some(found) if found.is_dir() => return Ok(()),
        Some(_) => remove_file(path)?,
        None => {}
    }
    match fs::create_dir(path) {
        Err(_) if inspect(path)?.is_some_and(|found| found.is_dir()) => Ok(()),
        result => result,
    }
}

/// Removes a file or a link, never what the link points at.
pub(crate) fn remove_file(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        // Windows removes a link to a folder as a folder.
        Err(_) if cfg!(windows) && path.is_symlink() => fs::remove_dir(path),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

/// Removes whatever is at `path`, with all that it holds.
pub(crate) fn remove_all(path: &Path) -> io::Result<()> {
    match inspect(path)? {
        Some(found) if found.is_dir() => fs::remove_dir_all(path),
        _ => remove_file(path),
    }
}

/// Writes `entries` to a new folder in `staging`, which is then renamed to `folder`.
pub(crate) fn write_folder(staging: &Path, folder: &Path, entries: &[Entry]) -> io::Result<()> {
    let mut partial = tempfile::Builder::new().prefix(PARTIAL_PREFIX).tempdir_in(staging)?;
    entries.iter().try_for_each(|entry| write(partial.path(), entry))?;
    fs::rename(partial.path(), folder)?;
    partial.disable_cleanup(true);
    Ok(())
}

/// The SHA-256 of `parts`, one after another, in hexadecimal.
pub(crate) fn sha256(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let digest = parts.into_iter().fold(Sha256::new(), Sha256::chain_update).finalize();
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}
