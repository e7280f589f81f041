//! The paths that a skill's text names. They decide whether a hidden file or a backup ships.

use std::collections::BTreeSet;

use skills_core::path;

use super::references::named_paths;

#[derive(Default)]
pub(super) struct NamedPaths(BTreeSet<String>);

impl NamedPaths {
    /// Adds the paths in `text`, without any `./` or `../` at their start.
    pub fn add_from(&mut self, text: &str) {
        for (_, written) in named_paths(text, 0) {
            let plain = path::normalize("", &written);
            self.0.insert(plain.trim_start_matches("../").into());
        }
    }

    /// Whether the text names the file at `path`, by its name or with some of its folders.
    pub fn has_file(&self, path: &str) -> bool {
        tails(path).any(|tail| self.0.contains(tail))
    }

    /// Whether the text names `path` or a folder above it, with each part that starts with a dot.
    /// So `.cfg`, `a/.cfg` and `.cfg/x.md` name `a/.cfg/x.md`, and `a` and `x.md` do not.
    pub fn has_hidden(&self, path: &str) -> bool {
        let parts: Vec<_> = path.split('/').collect();
        let is_hidden_part = |part: &&str| part.starts_with('.');
        let Some(first_hidden) = parts.iter().position(is_hidden_part) else { return false };
        let last_hidden = parts.iter().rposition(is_hidden_part).unwrap_or(first_hidden);
        // Each stretch of the path that covers both.
        for start in 0..=first_hidden {
            for end in last_hidden..parts.len() {
                if self.0.contains(&parts[start..=end].join("/")) {
                    return true;
                }
            }
        }
        false
    }

    /// Whether the text names something in the folder `path`.
    pub fn has_inside(&self, path: &str) -> bool {
        tails_with_hidden_parts(path).any(|tail| {
            let folder = format!("{tail}/");
            self.0.range(folder.clone()..).next().is_some_and(|named| named.starts_with(&folder))
        })
    }
}

/// Whether some part of `path` starts with a dot.
pub(super) fn is_hidden(path: &str) -> bool {
    path.starts_with('.') || path.contains("/.")
}

/// `path`, and what is left of it without its first folders.
fn tails(path: &str) -> impl Iterator<Item = &str> {
    [path].into_iter().chain(path::folders(path).map(|folder| &path[folder.len() + 1..]))
}

/// The tails of `path` that leave out no hidden folder.
fn tails_with_hidden_parts(path: &str) -> impl Iterator<Item = &str> {
    tails(path).filter(move |tail| {
        let dropped_folders = &path[..path.len() - tail.len()];
        !is_hidden(dropped_folders)
    })
}
