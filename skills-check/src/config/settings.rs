//! A package's settings, and the folders that they name.

use std::path::{Component, Path, PathBuf};

use super::exclude::Exclude;
use super::levels::Levels;
use super::limits::Limits;
use crate::diagnostic::Location;

/// The skills directory of a package that names none.
pub const DEFAULT_DIR: &str = "skills";

/// A package's settings.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The package's `Cargo.toml`, if there is a package.
    pub manifest: Option<PathBuf>,
    /// The `dirs` key, where it is given.
    pub dirs: Option<Vec<String>>,
    pub(crate) exclude: Exclude,
    /// Whether release builds compress resources.
    pub compress: bool,
    /// The `catalog-budget` key.
    pub catalog_budget: Option<Budget>,
    /// The level of each rule.
    pub levels: Levels,
    /// The size limits.
    pub limits: Limits,
}

/// The most that the XML catalog may cost.
#[derive(Clone, Debug)]
pub struct Budget {
    /// In estimated tokens.
    pub tokens: usize,
    pub(crate) location: Location,
}

/// A skills directory of a package.
#[derive(Clone, Debug)]
pub struct Root {
    /// The path from the package's folder, as a build script gives it to cargo.
    pub relative: String,
    /// Where it is.
    pub path: PathBuf,
}

impl Settings {
    /// The package's folder.
    pub fn package_dir(&self) -> &Path {
        self.manifest.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// The skills directories that `dirs` names.
    pub fn roots(&self) -> Vec<Root> {
        match &self.dirs {
            Some(dirs) => dirs.iter().map(|dir| self.root(dir)).collect(),
            None => vec![self.root(DEFAULT_DIR)],
        }
    }

    /// The folder that a path in `dirs`, or in a macro call, names.
    pub fn root(&self, written: &str) -> Root {
        // People who come from `include_dir!` write this prefix.
        let relative = match written.strip_prefix("$CARGO_MANIFEST_DIR") {
            Some("" | "/") => ".",
            Some(rest) if rest.starts_with('/') => rest.trim_start_matches('/'),
            _ => written,
        };
        let joined = self.package_dir().join(relative);
        let path = joined.components().filter(|part| *part != Component::CurDir).collect();
        Root { relative: relative.into(), path }
    }

    /// Whether `exclude` leaves out `path`, which is in `skills_dir`.
    pub(crate) fn excludes(&self, path: &Path, skills_dir: &Path) -> bool {
        !self.exclude.is_empty() && self.exclude.matches(path, &[skills_dir, self.package_dir()])
    }
}
