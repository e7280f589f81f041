//! Where a Markdown link leads.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;
use skills_core::path::{self, encode, split_variable};

use super::index::{NearPath, PathIndex};

const SAMPLE_FOLDERS: [&str; 5] = ["assets", "templates", "template", "examples", "example"];

/// What a link names, as far as its own skill shows.
#[derive(Debug)]
pub enum LinkTarget {
    /// A file or a folder of the skill.
    Bundled,
    /// No file at all: a web page, an anchor or a placeholder.
    Unrelated,
    /// Nothing, but nearly this file of the skill.
    Mistyped(NearPath),
    /// Nothing in the skill. It may be in another.
    Elsewhere,
}

impl LinkTarget {
    /// The target of a link to `written` from a file in `folder`.
    pub fn of(written: &str, folder: &str, index: &PathIndex) -> Self {
        if written.is_empty() || written.starts_with(['/', '~']) {
            return Self::Unrelated;
        }
        let path = decode(written);
        let with_variable = split_variable(&path);
        let is_bundled = index.finds(folder, &path)
            || with_variable.is_some_and(|(_, rest)| index.finds("", rest));
        if is_bundled {
            return Self::Bundled;
        }
        if has_scheme(written) {
            return Self::Unrelated;
        }

        if let Some((variable, rest)) = with_variable {
            return match index.near("", rest) {
                Some(near) => Self::mistyped(variable, near),
                None if is_placeholder(rest) => Self::Unrelated,
                None => Self::Elsewhere,
            };
        }
        match index.near(folder, &path).or_else(|| index.near("", &path)) {
            Some(near) => Self::mistyped("", near),
            None if is_placeholder(&path) || is_web_page(&path, index) => Self::Unrelated,
            None => Self::Elsewhere,
        }
    }

    /// A link that should be to `near`, after `variable`.
    fn mistyped(variable: &str, near: NearPath) -> Self {
        Self::Mistyped(NearPath { path: format!("{variable}{}", encode(&near.path)), ..near })
    }
}

/// Whether the Markdown `text`, in `folder`, may have a link that is neither to the web nor plainly
/// to a bundled file. It is far quicker than parsing, and errs only towards `true`.
pub(crate) fn may_have_loose_link(text: &str, folder: &str, index: &PathIndex) -> bool {
    text.match_indices(']').any(|(at, _)| {
        let after = &text[at + 1..];
        let is_link =
            after.starts_with('(') || (after.starts_with(':') && may_define_link(&text[..at]));
        if !is_link {
            return false;
        }
        let destination = after[1..].trim_start_matches([' ', '\t', '\n']);
        if ["https://", "http://", "#"].iter().any(|start| destination.starts_with(start)) {
            return false;
        }
        let is_plain = |c| matches!(c, 'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | '-' | '.' | '/');
        let rest = destination.trim_start_matches(is_plain);
        let path = &destination[..destination.len() - rest.len()];
        let is_whole = rest.starts_with([')', '#', ' ', '\n']);
        !is_whole || !index.finds(folder, path)
    })
}

/// Whether the `]:` after `before` may be that of `[label]: path`, and not of `def f() -> list[int]:`.
fn may_define_link(before: &str) -> bool {
    let before_label = before.trim_end_matches(|c| !matches!(c, '[' | ']' | '\n'));
    match before_label.strip_suffix('[') {
        Some(before_bracket) => !before_bracket.ends_with(|c: char| c.is_ascii_alphanumeric()),
        // The label may have a line break or a `\]` in it.
        None => true,
    }
}

/// Whether the files in `folder` are samples of output, whose links belong to the user's project.
pub fn has_samples(folder: &str) -> bool {
    folder.split('/').any(|part| SAMPLE_FOLDERS.contains(&part))
}

/// The path that a link's destination stands for.
pub fn decode(written: &str) -> Cow<'_, str> {
    percent_decode_str(written).decode_utf8().unwrap_or(written.into())
}

/// Whether `path` reads as a page of some site, such as `wiki/runbook`: it has no extension, and
/// starts in no folder that a skill has or usually has.
fn is_web_page(path: &str, index: &PathIndex) -> bool {
    let Some((top, rest)) = path.split_once('/') else { return false };
    !path.contains('.') && !rest.is_empty() && !is_usual_folder(top) && !index.has(top)
}

/// Whether the specification suggests a folder of this name for a skill's files.
pub fn is_usual_folder(name: &str) -> bool {
    matches!(name, "references" | "scripts" | "assets")
}

fn has_scheme(path: &str) -> bool {
    let first = path.split('/').next().unwrap_or_default();
    let is_host = first.starts_with("www.")
        || [".com", ".org", ".net", ".edu", ".gov", ".io", ".dev", ".ai", ".app", ".co", ".cn"]
            .iter()
            .any(|end| first.ends_with(end));
    first.contains([':', '@']) || is_host
}

/// Whether `path` is written as a pattern, or as a gap to fill.
pub fn is_placeholder(path: &str) -> bool {
    // As in `[title](url)`.
    let is_bare_word = !path.contains(['.', '/']) && !matches!(path, "LICENSE" | "LICENCE");
    is_bare_word
        || path.contains(['{', '}', '<', '>', '$', '*', '[', '|', '…', ',', '='])
        || path.contains("...")
        || path.contains("path/to/")
        || path.split(['/', '.', '-', '_']).any(is_filler)
}

/// As in `xxx.md` and `YYYY-MM-DD.md`.
fn is_filler(word: &str) -> bool {
    let repeats = |letter: u8| word.bytes().all(|byte| byte.to_ascii_lowercase() == letter);
    word.len() > 2 && (repeats(b'x') || repeats(b'y') || repeats(b'n'))
}

/// What follows `skills/…/NAME/` in a path to an installed skill or into its repository, if `NAME`
/// is one of `names`.
pub fn installed_path<'a>(written: &'a str, names: &[&str]) -> Option<&'a str> {
    if written.starts_with("../") || has_scheme(written) {
        return None;
    }
    let skills = path::folders(written).find(|folder| path::split(folder).1 == "skills")?;
    let own = path::folders(written)
        .find(|folder| folder.len() > skills.len() && names.contains(&path::split(folder).1))?;
    path::inside(own, written)
}
