//! Writes a skill's files under a folder, atomically, and never through a link.

use std::borrow::Cow;
use std::fs::{self, Metadata};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use sha2::{Digest, Sha256};
use skills_core::spec::SKILL_MD;

use crate::Skill;

/// What starts the name of anything that is still being written.
pub(crate) const PARTIAL_PREFIX: &str = ".partial-";

/// One file of a skill, its `SKILL.md` included.
pub(crate) struct Entry<'a> {
    pub path: &'a str,
    pub bytes: Cow<'a, [u8]>,
    pub executable: bool,
}

/// Every file of `skill`. The `SKILL.md` is last, so that no client sees a skill before its files.
pub(crate) fn entries(skill: &Skill) -> io::Result<Vec<Entry<'_>>> {
    let resources = skill.resources().map(|file| {
        if !is_plain_path(file.path()) {
            return Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                format!("{:?} is no path on this system", file.path()),
            ));
        }
        Ok(Entry { path: file.path(), bytes: file.read()?, executable: file.is_executable() })
    });
    resources
        .chain([Ok(Entry { path: SKILL_MD, bytes: skill.skill_md().into(), executable: false })])
        .collect()
}

/// Whether a `/`-separated path stays under the folder that it is joined to.
pub(crate) fn is_plain_path(path: &str) -> bool {
    path.split('/').all(|part| {
        let is_one_name = Path::new(part).components().eq([Component::Normal(part.as_ref())]);
        is_one_name && !part.contains('\0') && !(cfg!(windows) && is_special_on_windows(part))
    })
}

/// Names that Windows takes for a stream or a device, or silently shortens.
fn is_special_on_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let is_device = matches!(
        stem.as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'1'..=b'9']
            | [b'l', b'p', b't', b'1'..=b'9']
    );
    is_device || name.contains(':') || name.ends_with(['.', ' '])
}

pub(crate) fn join(root: &Path, path: &str) -> PathBuf {
    path.split('/').fold(root.into(), |dir: PathBuf, part| dir.join(part))
}

/// What is at a path, without following a link.
pub(crate) fn inspect(path: &Path) -> io::Result<Option<Metadata>> {
    match fs::symlink_metadata(path) {
        Ok(metadata) => Ok(Some(metadata)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(at(path, error)),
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

/// Whether `entry` is under `root` just as it should be.
pub(crate) fn is_intact(root: &Path, entry: &Entry) -> bool {
    let Ok(Occupant::File(found)) = occupant(root, entry.path) else { return false };
    #[cfg(unix)]
    if entry.executable && std::os::unix::fs::MetadataExt::mode(&found) & 0o100 == 0 {
        return false;
    }
    found.len() == entry.bytes.len() as u64
        && fs::read(join(root, entry.path)).is_ok_and(|bytes| bytes == *entry.bytes)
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
    let mut write = || {
        let mut file = builder.prefix(PARTIAL_PREFIX).tempfile_in(&dir)?;
        file.as_file_mut().write_all(&entry.bytes)?;
        // Closed first: a file that is open for writing cannot be run.
        let partial = file.into_temp_path();
        if inspect(&path)?.is_some_and(|found| found.is_dir()) {
            fs::remove_dir_all(&path)?;
        }
        partial.persist(&path).map_err(|error| error.error)
    };
    write().map_err(|error| at(&path, error))
}

/// Makes `path` a real folder, in place of any file or link.
pub(crate) fn make_dir(path: &Path) -> io::Result<()> {
    match inspect(path)? {
        Some(found) if found.is_dir() => return Ok(()),
        Some(_) => remove_file(path)?,
        None => {}
    }
    match fs::create_dir(path) {
        Err(_) if inspect(path)?.is_some_and(|found| found.is_dir()) => Ok(()),
        result => result.map_err(|error| at(path, error)),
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
    .map_err(|error| at(path, error))
}

/// Removes whatever is at `path`, with all that it holds.
pub(crate) fn remove_all(path: &Path) -> io::Result<()> {
    match inspect(path)? {
        Some(found) if found.is_dir() => fs::remove_dir_all(path).map_err(|error| at(path, error)),
        _ => remove_file(path),
    }
}

/// Writes `entries` to a new folder in `staging`, which is then renamed to `folder`.
pub(crate) fn write_folder(staging: &Path, folder: &Path, entries: &[Entry]) -> io::Result<()> {
    let mut partial = tempfile::Builder::new()
        .prefix(PARTIAL_PREFIX)
        .tempdir_in(staging)
        .map_err(|error| at(staging, error))?;
    entries.iter().try_for_each(|entry| write(partial.path(), entry))?;
    fs::rename(partial.path(), folder).map_err(|error| at(folder, error))?;
    partial.disable_cleanup(true);
    Ok(())
}

/// The SHA-256 of `parts`, one after another, in hexadecimal.
pub(crate) fn sha256(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let digest = parts.into_iter().fold(Sha256::new(), Sha256::chain_update).finalize();
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Names the path in an error, which `std` does not.
pub(crate) fn at(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}
