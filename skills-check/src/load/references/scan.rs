//! Finds the paths in a Markdown file that name none of its skill's files.

use std::collections::HashSet;

use skills_core::path;

use super::absent::{AbsentPath, MAX_PATH};
use super::near_miss::{NearMiss, near_miss};
use super::outward::{OutwardPath, outward_paths};
use super::own_file::as_own_file;
use super::prose::path_words;
use super::scanned::ScannedDocument;
use crate::syntax::markdown::is_within;

/// After this many, a file's near misses are no longer looked for.
const MAX_NEAR_MISSES: usize = 100;

#[derive(Default)]
pub(crate) struct UnresolvedPaths {
    /// The paths that nearly name a bundled file.
    pub near_misses: Vec<NearMiss>,
    /// The paths that only the whole set can resolve.
    pub outward: Vec<OutwardPath>,
}

pub(crate) fn unresolved_paths(document: &ScannedDocument) -> UnresolvedPaths {
    let mut absent = Vec::new();
    let mut placed_elsewhere = HashSet::new();
    for word in path_words(document.text, document.start) {
        if word.len() > MAX_PATH {
            continue;
        }
        let written = &document.text[word.clone()];
        if let Some(tail) = tail_outside_skill(written) {
            placed_elsewhere.insert(tail);
        }
        let (folder, name) = path::split(written);
        let may_be_path = !folder.is_empty() || document.index.may_resemble(name);
        // A comment is a note to the skill's authors, about their own repository.
        if may_be_path && !is_within(document.comments, word.start) {
            absent.extend(AbsentPath::at(document, word));
        }
    }
    // A file that the text makes in one place may be read in any other.
    let made: HashSet<_> =
        absent.iter().filter(|path| path.is_made).map(|path| path.written).collect();
    absent.retain(|path| !made.contains(path.written));

    let mut near_misses = Vec::new();
    let mut outward = outward_paths(document);
    for path in absent {
        if let Some(near) = near_miss(document, &path) {
            near_misses.push(NearMiss { span: path.span, near });
            if near_misses.len() == MAX_NEAR_MISSES {
                break;
            }
        } else if path.has_folder_variable || !placed_elsewhere.contains(path.written) {
            outward.extend(as_own_file(document, &path));
        }
    }
    UnresolvedPaths { near_misses, outward }
}

/// The last folder and the name of a long path, unless it goes through an installed skill's folder
/// straight to them. A page that has `/opt/tool/scripts/a.sh` may call that file `scripts/a.sh`.
fn tail_outside_skill(path: &str) -> Option<&str> {
    let mut parts_backwards = path.rsplit('/');
    let name = parts_backwards.next()?;
    let folder = parts_backwards.next()?;
    let _skill = parts_backwards.next()?;
    let above_skill = parts_backwards.next()?;
    // As in `skills/pdf/scripts/a.sh` and `../pdf/scripts/a.sh`.
    if matches!(above_skill, "skills" | "." | "..") {
        return None;
    }
    let tail_length = folder.len() + "/".len() + name.len();
    Some(&path[path.len() - tail_length..])
}
