//! Finds the sources that a glob such as `builtins/*.md` names.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};
use skills_core::path;
use skills_core::spec::{MAX_DEPTH, SKILL_MD};

use crate::config::Settings;
use crate::fs::{EntryKind, FileSystem};
use crate::load::ship::leftovers::is_leftover;

/// As in a shell, `*` does not match the dot of a hidden name.
const OPTIONS: MatchOptions = MatchOptions {
    case_sensitive: true,
    require_literal_separator: true,
    require_literal_leading_dot: true,
};

/// Each folder and Markdown file under `top` that `glob` matches, sorted. A malformed one matches none.
pub(crate) fn matches(
    fs: &dyn FileSystem,
    settings: &Settings,
    top: &Path,
    glob: &str,
) -> io::Result<BTreeSet<PathBuf>> {
    let glob = path::composed(glob);
    let parts = glob.split('/').filter(|part| !part.is_empty()).map(Pattern::new);
    let Ok(parts) = parts.collect::<Result<Vec<_>, _>>() else { return Ok(BTreeSet::new()) };
    let mut search = GlobSearch { fs, settings, top, found: BTreeSet::new() };
    search.visit(top, &parts, 0)?;
    Ok(search.found)
}

struct GlobSearch<'a> {
    fs: &'a dyn FileSystem,
    settings: &'a Settings,
    top: &'a Path,
    found: BTreeSet<PathBuf>,
}

impl GlobSearch<'_> {
    /// Finds what `parts` match from `place`.
    fn visit(&mut self, place: &Path, parts: &[Pattern], depth: usize) -> io::Result<()> {
        let is_folder = self.fs.is(EntryKind::Folder, place);
        let Some((first, rest)) = parts.split_first() else {
            if is_folder || path::is_markdown(&place.to_string_lossy()) {
                self.found.insert(place.into());
            }
            return Ok(());
        };
        if !is_folder || depth > MAX_DEPTH {
            return Ok(());
        }
        if first.as_str() == "**" {
            return self.visit_any_depth(place, parts, depth);
        }
        for (name, _) in self.fs.entries(place)? {
            let child = place.join(&name);
            let name = name.to_string_lossy();
            if !self.is_skipped(&child) && first.matches_with(&path::composed(&name), OPTIONS) {
                self.visit(&child, rest, depth + 1)?;
            }
        }
        Ok(())
    }

    /// `parts` start with `**`, which matches no folder at all, or one more.
    fn visit_any_depth(
        &mut self,
        folder: &Path,
        parts: &[Pattern],
        depth: usize,
    ) -> io::Result<()> {
        self.visit(folder, &parts[1..], depth)?;
        let entries = self.fs.entries(folder)?;
        // What is inside a skill, such as a fixture of its evals, is no skill of its own.
        if entries.iter().any(|(name, _)| name == SKILL_MD) {
            return Ok(());
        }
        for (name, kind) in entries {
            let child = folder.join(&name);
            let name = name.to_string_lossy();
            // It follows no link, so it meets no cycle.
            if kind == EntryKind::Folder && !name.starts_with('.') && !self.is_skipped(&child) {
                self.visit(&child, parts, depth + 1)?;
            }
        }
        Ok(())
    }

    fn is_skipped(&self, path: &Path) -> bool {
        is_leftover(self.fs, path) || self.settings.excludes(path, self.top)
    }
}
