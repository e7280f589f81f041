//! The `[package.metadata.skills]` table.

mod levels;
mod limits;
mod manifest;

use std::path::{Component, Path, PathBuf};

use glob::{MatchOptions, Pattern};

use crate::diagnostic::Position;
pub use levels::{Level, Levels, Profile};
pub use limits::{Limits, MAX_DEPTH, MAX_FILES, MAX_SKILLS, MAX_YAML_NODES, SizeLimit, show_size};
pub use manifest::SettingsError;

/// The skills directory of a package that names none.
pub const DEFAULT_DIR: &str = "skills";

/// A package's settings.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The package's `Cargo.toml`. Empty outside a package.
    pub manifest: PathBuf,
    /// The `dirs` key, where it is given.
    pub dirs: Option<Vec<String>>,
    /// Files and folders to leave out.
    pub exclude: Exclude,
    /// Whether release builds compress resources.
    pub compress: bool,
    /// The most estimated tokens that the XML catalog may take, and where that is set.
    pub catalog_budget: Option<(usize, Position)>,
    /// The level of each rule.
    pub levels: Levels,
    /// The size limits.
    pub limits: Limits,
}

impl Settings {
    /// The skills directories, relative to the package.
    pub fn dirs(&self) -> Vec<&str> {
        match &self.dirs {
            Some(dirs) => dirs.iter().map(String::as_str).collect(),
            None => vec![DEFAULT_DIR],
        }
    }

    /// The package's folder.
    pub fn package_dir(&self) -> &Path {
        self.manifest.parent().unwrap_or(Path::new(""))
    }
}

/// The globs of the `exclude` key.
#[derive(Clone, Debug, Default)]
pub struct Exclude {
    patterns: Vec<Pattern>,
}

impl Exclude {
    fn add(&mut self, glob: &str) -> Result<(), glob::PatternError> {
        // A folder that matches is not entered, so `evals/**` and `evals/` both come to `evals`.
        let glob = glob.strip_suffix("/**").unwrap_or(glob).trim_end_matches('/');
        let anywhere = if glob.contains('/') || glob == "**" { "" } else { "**/" };
        let glob = glob.trim_start_matches("./").trim_start_matches('/');
        self.patterns.push(Pattern::new(&format!("{anywhere}{glob}"))?);
        Ok(())
    }

    /// Whether a glob matches `path`, taken relative to any of `bases`.
    pub(crate) fn matches(&self, path: &Path, bases: &[&Path]) -> bool {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        self.patterns.iter().any(|pattern| {
            let mut relative = bases.iter().filter_map(|base| path.strip_prefix(base).ok());
            relative.any(|path| pattern.matches_path_with(path, options))
        })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }
}

/// Joins a `/`-separated `dir` to `base`, without the `.` parts and doubled separators.
pub fn join(base: &Path, dir: &str) -> PathBuf {
    base.join(dir).components().filter(|part| *part != Component::CurDir).collect()
}
