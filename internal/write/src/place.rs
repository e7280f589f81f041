//! Where files may be written.

use std::collections::BTreeSet;
use std::io;
use std::path::{Component, Path, PathBuf};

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
