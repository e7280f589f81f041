//! The globs of the `exclude` and `include` keys.

use std::path::Path;

use glob::{MatchOptions, Pattern, PatternError};
use skills_core::path;

/// As in a `.gitignore`: a glob with a `/` before its end starts at the top, and any other matches
/// at every depth. Globs and paths are compared in their [composed](path::composed) form.
#[derive(Clone, Debug, Default)]
pub struct Globs {
    patterns: Vec<Pattern>,
    pub written: Vec<String>,
}

impl Globs {
    pub fn add(&mut self, glob: &str) -> Result<(), PatternError> {
        self.written.push(glob.into());
        let anywhere = if starts_at_top(glob) || glob == "**" { "" } else { "**/" };
        let glob = &*path::composed(trimmed(glob));
        // `drafts/**` stands for the folder itself too, so that it is not entered.
        for pattern in glob.strip_suffix("/**").into_iter().chain([glob]) {
            self.patterns.push(Pattern::new(&format!("{anywhere}{pattern}"))?);
        }
        Ok(())
    }

    /// Whether one of them is exactly `path`, taken relative to any of `bases`.
    pub(crate) fn has_path(&self, path: &Path, bases: &[&Path]) -> bool {
        spellings(path, bases).any(|spelling| {
            self.written.iter().any(|glob| path::composed(trimmed(glob)) == spelling)
        })
    }

    /// Whether one of them starts with the path of `folder`.
    pub(crate) fn has_path_in(&self, folder: &Path, bases: &[&Path]) -> bool {
        spellings(folder, bases).any(|spelling| {
            self.written
                .iter()
                .any(|glob| path::inside(&spelling, &path::composed(trimmed(glob))).is_some())
        })
    }

    /// Whether each of them is one path from the top.
    pub(crate) fn are_all_paths(&self) -> bool {
        self.written.iter().all(|glob| starts_at_top(glob) && !glob.contains(['*', '?', '[']))
    }

    /// Whether a glob matches `path`, taken relative to any of `bases`.
    pub fn matches(&self, path: &Path, bases: &[&Path]) -> bool {
        if self.patterns.is_empty() {
            return false;
        }
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        relative_paths(path, bases)
            .any(|path| self.patterns.iter().any(|glob| glob.matches_with(&path, options)))
    }
}

fn starts_at_top(glob: &str) -> bool {
    glob.trim_end_matches('/').contains('/')
}

fn trimmed(glob: &str) -> &str {
    glob.trim_start_matches("./").trim_matches('/')
}

/// The glob that matches only `path`. Without a `/`, `notes` would match `a/notes` too.
pub(crate) fn exact_glob(path: &str) -> String {
    let start = if starts_at_top(path) { "" } else { "/" };
    format!("{start}{}", Pattern::escape(path))
}

/// The ways to write `path` as a glob that matches nothing else.
fn spellings(path: &Path, bases: &[&Path]) -> impl Iterator<Item = String> {
    relative_paths(path, bases).flat_map(|path| [Pattern::escape(&path), path])
}

fn relative_paths(path: &Path, bases: &[&Path]) -> impl Iterator<Item = String> {
    let relative = bases.iter().filter_map(|base| path.strip_prefix(base).ok());
    relative.map(|path| path::composed(&path::display(path)).into_owned())
}
