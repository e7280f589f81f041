//! The globs of the `exclude` and `include` keys.

use std::path::Path;

use glob::{MatchOptions, Pattern, PatternError};

/// As in a `.gitignore`: a glob with a `/` before its end starts at the top, and any other matches
/// at every depth.
#[derive(Clone, Debug, Default)]
pub struct Globs(Vec<Pattern>);

impl Globs {
    pub(crate) fn add(&mut self, glob: &str) -> Result<(), PatternError> {
        let glob = glob.trim_end_matches('/');
        let anywhere = if glob.contains('/') || glob == "**" { "" } else { "**/" };
        let glob = glob.trim_start_matches("./").trim_start_matches('/');
        // A folder that matches is not entered, so `drafts/**` comes to the folder itself.
        let glob = glob.strip_suffix("/**").unwrap_or(glob);
        self.0.push(Pattern::new(&format!("{anywhere}{glob}"))?);
        Ok(())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a glob matches `path`, taken relative to any of `bases`.
    pub(crate) fn matches(&self, path: &Path, bases: &[&Path]) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let mut relative_paths = bases.iter().filter_map(|base| path.strip_prefix(base).ok());
        relative_paths.any(|path| self.0.iter().any(|glob| glob.matches_path_with(path, options)))
    }
}
