//! Finds the bundled file that a wrong path outside a link was meant to name.

use std::ops::Range;

use skills_core::path;
use skills_core::spec::SKILL_MD;

use super::absent::AbsentPath;
use super::index::NearPath;
use super::prose::is_anothers;
use super::scanned::ScannedDocument;
use crate::syntax::markdown::is_within;

/// Where a wrong path is written, and what it was meant to be.
#[derive(Debug)]
pub(crate) struct NearMiss {
    pub span: Range<usize>,
    pub near: NearPath,
}

/// What `path` was meant to be, unless it is likely to be right as it is.
pub(super) fn near_miss(document: &ScannedDocument, path: &AbsentPath) -> Option<NearPath> {
    let (folder, name) = path::split(path.written);
    if !document.index.may_resemble(name) {
        return None;
    }
    let mut near =
        if folder.is_empty() { near_name(document, name)? } else { near_path(document, path)? };

    // A program or a module often has a page of its own name.
    let is_in_block = is_within(document.blocks, path.span.start);
    let adds_markdown = path::is_markdown(&near.path) && !name.contains('.');
    if adds_markdown && (is_in_block || !path.written.contains("references/")) {
        return None;
    }
    // A README's commands are run in the reader's project, on copies of the files.
    if is_in_block && document.name == "README.md" && !near.is_certain {
        return None;
    }
    if may_be_another_file(document, path, &near.path) {
        near.is_certain = false;
    }
    Some(near)
}

/// A bare name is looked for only at the top of the skill: beside a reference, `DESIGN.md` is seldom
/// its sibling.
fn near_name(document: &ScannedDocument, name: &str) -> Option<NearPath> {
    // `Node.js` is a product.
    if name.ends_with(".js") {
        return None;
    }
    let near = document.index.near("", name)?;
    (near.path != SKILL_MD && !document.index.has_name(name)).then_some(near)
}

fn near_path(document: &ScannedDocument, path: &AbsentPath) -> Option<NearPath> {
    let index = document.index;
    let folder = if path.has_folder_variable { "" } else { document.folder };
    index
        .near("", path.written)
        .or_else(|| index.near(folder, path.written))
        .or_else(|| index.moved(path.written))
}

/// Whether `path` may be a file outside the skill that only looks like the bundled one at `near`.
fn may_be_another_file(document: &ScannedDocument, path: &AbsentPath, near: &str) -> bool {
    // `./App.tsx` or `Assets/Icon.png` may be the user's own, in the case that their project has.
    let is_typical_of_skills =
        near.ends_with(".md") || near.contains("scripts/") || near.contains("references/");
    // A command runs in the user's folder, so a relative path in one may be a file there.
    let at = path.span.start;
    let is_argument = is_within(document.blocks, at)
        || (is_within(document.code, at) && !path.before.ends_with('`'));
    !is_typical_of_skills
        || (is_argument && !path.has_folder_variable)
        || is_anothers(path.before, path.after)
}
