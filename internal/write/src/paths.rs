//! Looks at paths: where one leads, what is there, and whether it may be written.

use std::collections::BTreeSet;
use std::fs::Metadata;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use fs_err as fs;
use skills_core::path;

/// More links on the way than this are a loop.
const MAX_LINKS: usize = 40;
/// In bytes, on the usual file systems.
const MAX_NAME: usize = 255;

/// `name`, if a skill's folder can be called that. A name that breaks the rules can contain anything.
pub fn folder_name(name: &str) -> io::Result<&str> {
    let is_usable = path::is_writable(name)
        && !name.contains(['/', '\\'])
        && !name.starts_with('.')
        && name.len() <= MAX_NAME;
    if !is_usable {
        let message = format!("{name:?} cannot be the name of a folder");
        return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
    }
    Ok(name)
}

/// Where `path` leads, or will lead once it exists: absolute, and with every link followed.
pub fn real_path(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or(path.into());
    follow_links(&absolute, &mut 0)
}

/// Resolves as much of `path` as exists, and then each further part by hand, since one may be a
/// link to something that does not exist yet.
fn follow_links(path: &Path, links_followed: &mut usize) -> PathBuf {
    if let Ok(real) = path.canonicalize() {
        return real;
    }
    let Some(parent) = path.parent() else { return path.into() };
    let Some(last_part) = path.components().next_back() else { return path.into() };
    let mut real_parent = follow_links(parent, links_followed);
    if last_part == Component::ParentDir {
        real_parent.pop();
        return real_parent;
    }
    let joined = real_parent.join(last_part);
    match joined.read_link() {
        Ok(target) if *links_followed < MAX_LINKS => {
            *links_followed += 1;
            follow_links(&real_parent.join(target), links_followed)
        }
        _ => joined,
    }
}

/// The folders and files that skills are read from.
#[derive(Clone, Debug, Default)]
pub struct SourcePaths(BTreeSet<PathBuf>);

impl SourcePaths {
    /// Whether `path` leads to one of them, or into one.
    pub fn contain(&self, path: &Path) -> bool {
        !self.0.is_empty() && real_path(path).ancestors().any(|above| self.0.contains(above))
    }
}

impl<P: AsRef<Path>> FromIterator<P> for SourcePaths {
    fn from_iter<I: IntoIterator<Item = P>>(paths: I) -> Self {
        Self(paths.into_iter().map(|path| real_path(path.as_ref())).collect())
    }
}

/// What is at `path` itself, if anything is.
pub fn metadata(path: &Path) -> io::Result<Option<Metadata>> {
    match fs::symlink_metadata(path) {
        Ok(found) => Ok(Some(found)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

/// What already exists at the path where a file belongs.
pub(crate) enum Existing<'a> {
    Nothing,
    File(Metadata),
    Folder,
    /// A link, a pipe or the like is at this path. For the file `a/b`, that is `a/b` or `a`.
    Link(&'a str),
    /// A file is at this path, where a folder is needed: at `a`, for the file `a/b`.
    FileAbove(&'a str),
}

/// What is at `path` in `folder`, or in the way of it.
pub(crate) fn existing<'a>(folder: &Path, path: &'a str) -> io::Result<Existing<'a>> {
    for above in path::folders(path) {
        match metadata(&path::join(folder, above))? {
            None => return Ok(Existing::Nothing),
            Some(found) if found.is_dir() => {}
            Some(found) if found.is_file() => return Ok(Existing::FileAbove(above)),
            Some(_) => return Ok(Existing::Link(above)),
        }
    }
    Ok(match metadata(&path::join(folder, path))? {
        None => Existing::Nothing,
        Some(found) if found.is_dir() => Existing::Folder,
        Some(found) if found.is_file() => Existing::File(found),
        Some(_) => Existing::Link(path),
    })
}

/// The error for a file that is no longer as it was when it was compared.
pub(crate) fn changed_error(file: &Path) -> io::Error {
    io::Error::other(format!("`{}` changed while this was running; run it again", file.display()))
}

/// `dir`, or the nearest folder above it that exists.
pub(crate) fn nearest_folder(dir: &Path) -> PathBuf {
    dir.ancestors().find(|above| above.is_dir()).unwrap_or(Path::new(".")).into()
}

/// The names in `dir`, of which there are none if it does not exist.
pub fn names_in(dir: &Path) -> io::Result<Vec<String>> {
    let entries = match fs::read_dir(dir) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut names = Vec::new();
    for entry in entries {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    Ok(names)
}

/// Whether `dir` is a real folder with nothing but what running a Python script leaves beside it.
pub(crate) fn is_bytecode(dir: &Path) -> bool {
    let is_compiled = |name: &String| name.ends_with(".pyc") && dir.join(name).is_file();
    dir.ends_with("__pycache__")
        && !dir.is_symlink()
        && names_in(dir).is_ok_and(|names| names.iter().all(is_compiled))
}

/// Whether a file has its execute bit, on a system that has such bits.
#[cfg(unix)]
pub(crate) fn execute_bit(file: &Metadata) -> Option<bool> {
    Some(std::os::unix::fs::MetadataExt::mode(file) & 0o100 != 0)
}

#[cfg(not(unix))]
pub(crate) fn execute_bit(_: &Metadata) -> Option<bool> {
    None
}

/// Removes a file or a link, and never what the link leads to.
pub(crate) fn remove_file(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        // Windows removes a link to a folder as a folder.
        Err(_) if cfg!(windows) && path.is_symlink() => fs::remove_dir(path),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result,
    }
}
