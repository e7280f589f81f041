//! Tells whether a path outside a link is meant as a file of the skill, though it has none like it.

use skills_core::path;
use skills_core::spec::SKILL_MD;

use super::absent::{AbsentPath, nearest_part};
use super::link::{has_samples, is_placeholder, is_usual_folder};
use super::outward::{OutwardPath, PathForm};
use super::prose::{is_anothers, is_example};
use super::scanned::ScannedDocument;
use crate::syntax::markdown::is_within;

const SCRIPT_EXTENSIONS: [&str; 11] =
    ["py", "sh", "bash", "js", "mjs", "cjs", "ts", "rb", "pl", "ps1", "rs"];

/// `path`, if it looks like that of a file which a skill would bundle.
pub(super) fn as_own_file(document: &ScannedDocument, path: &AbsentPath) -> Option<OutwardPath> {
    let in_skill = path::resolve("", path.written)?;
    let file = FilePath::of(&in_skill)?;
    let is_unfinished = path.after.starts_with(['<', '[', '…']);
    if is_unfinished || is_placeholder(&in_skill) || is_about_something_else(document, path) {
        return None;
    }

    let is_meant_as_own = is_written_by_authors(document, path, &file)
        && (path.has_folder_variable || is_in_own_folder(document, path, &file));
    let form = if is_meant_as_own {
        PathForm::Own
    } else if is_usual_folder(file.top) {
        PathForm::Unplaced
    } else {
        return None;
    };
    Some(OutwardPath {
        written: path.written.into(),
        span: path.span.clone(),
        is_replaceable: true,
        form,
        candidates: vec![in_skill],
    })
}

/// The parts of a path that ends in the name of a file.
struct FilePath<'a> {
    folder: &'a str,
    /// The first part of `folder`.
    top: &'a str,
    extension: &'a str,
    is_markdown: bool,
}

impl<'a> FilePath<'a> {
    fn of(path: &'a str) -> Option<Self> {
        let (folder, name) = path::split(path);
        let (stem, extension) = name.rsplit_once('.')?;
        if stem.len() < 2 || !extension.starts_with(char::is_alphabetic) {
            return None;
        }
        let top = folder.split('/').next().unwrap_or_default();
        Some(Self { folder, top, extension, is_markdown: path::is_markdown(name) })
    }
}

/// Whether the text around `path` makes it an example, or gives it to something else.
fn is_about_something_else(document: &ScannedDocument, path: &AbsentPath) -> bool {
    if has_samples(document.folder) || is_example(path.before) {
        return true;
    }
    !path.has_folder_variable
        && (is_anothers(path.before, path.after) || is_illustration(document, path))
}

/// Whether `path` is in a README's command, or in the plain text of a reference's table.
fn is_illustration(document: &ScannedDocument, path: &AbsentPath) -> bool {
    if is_within(document.blocks, path.span.start) {
        return document.name == "README.md";
    }
    let line = nearest_part(path.before).rsplit('\n').next().unwrap_or_default();
    let is_inside_cell = line.starts_with('|') && !line.trim_end().ends_with('|');
    is_inside_cell && document.name != SKILL_MD && !is_within(document.code, path.span.start)
}

/// Whether authors write such files. A log, a cache or a setting is made when the skill is used.
fn is_written_by_authors(document: &ScannedDocument, path: &AbsentPath, file: &FilePath) -> bool {
    if !file.folder.is_empty() && document.index.has_kind(file.folder, file.extension) {
        return true;
    }
    let is_script = SCRIPT_EXTENSIONS.contains(&file.extension);
    match file.top {
        "scripts" => is_script,
        "references" | "assets" | "templates" => {
            file.is_markdown || path.has_folder_variable || document.name == SKILL_MD
        }
        _ => path.has_folder_variable && (is_script || file.is_markdown),
    }
}

/// Whether the folder of `file` is the skill's, and not one of the user's project.
fn is_in_own_folder(document: &ScannedDocument, path: &AbsentPath, file: &FilePath) -> bool {
    // Code blocks are mostly about the user's project, whose folders have the same names.
    if is_within(document.blocks, path.span.start) {
        return false;
    }
    // Few projects have pages in `references/`, so that folder need not be there.
    let is_reference = file.top == "references" && (file.is_markdown || document.name == SKILL_MD);
    is_reference || document.index.has_folder(file.folder)
}
