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
    follow(&std::path::absolute(path).unwrap_or(path.into()), &mut 0)
}

fn follow(path: &Path, links: &mut usize) -> PathBuf {
    if let Ok(real) = path.canonicalize() {
        return real;
    }
    let (Some(parent), Some(last)) = (path.parent(), path.components().next_back()) else {
        return path.into();
    };
    let mut parent = follow(parent, links);
    if last == Component::ParentDir {
        parent.pop();
        return parent;
    }
    let own = parent.join(last);
    match own.read_link() {
        Ok(target) if *links < MAX_LINKS => {
            *links += 1;
            follow(&parent.join(target), links)
        }
        _ => own,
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
