//! Where a Markdown link leads.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;
use skills_core::path::{self, encode, split_variable};

use super::index::{Index, Near};

const SAMPLE_FOLDERS: [&str; 5] = ["assets", "templates", "template", "examples", "example"];

/// What a link names, as far as its own skill shows.
#[derive(Debug)]
pub(crate) enum Target {
    /// A file or a folder of the skill.
    Bundled,
    /// No file at all: a web page, an anchor or a placeholder.
    Unrelated,
    /// Nothing, but nearly this file of the skill.
    Mistyped(Near),
    /// Nothing in the skill. It may be in another.
    Elsewhere,
}

impl Target {
    /// The target of a link to `written` from a file in `folder`.
    pub fn of(written: &str, folder: &str, index: &Index) -> Self {
        if written.is_empty() || written.starts_with(['/', '~']) {
            return Self::Unrelated;
        }
        let path = decode(written);
        let rooted = split_variable(&path);
        if index.finds(folder, &path) || rooted.is_some_and(|(_, rest)| index.finds("", rest)) {
            return Self::Bundled;
        }
        if has_scheme(written) {
            return Self::Unrelated;
        }
        let near = match rooted {
            Some((_, rest)) => index.near("", rest),
            None => index.near(folder, &path).or_else(|| index.near("", &path)),
        };
        match (near, rooted) {
            (Some(near), _) => Self::Mistyped(Near {
                path: [rooted.unwrap_or_default().0, &encode(&near.path)].concat(),
                ..near
            }),
            (None, Some((_, rest))) if !is_placeholder(rest) => Self::Elsewhere,
            (None, None) if !is_placeholder(&path) && !is_page(&path, index) => Self::Elsewhere,
            (None, _) => Self::Unrelated,
        }
    }
}

/// Whether the files in `folder` are samples of output, whose links belong to the user's project.
pub(crate) fn has_samples(folder: &str) -> bool {
    folder.split('/').any(|part| SAMPLE_FOLDERS.contains(&part))
}

/// The path that a link's destination stands for.
pub(crate) fn decode(written: &str) -> Cow<'_, str> {
    percent_decode_str(written).decode_utf8().unwrap_or(written.into())
}

/// Whether `path` reads as a page of some site, such as `wiki/runbook`: it has no extension, and
/// starts in no folder that a skill has or usually has.
fn is_page(path: &str, index: &Index) -> bool {
    let Some((top, rest)) = path.split_once('/') else { return false };
    !path.contains('.') && !rest.is_empty() && !is_usual_folder(top) && !index.has(top)
}

/// Whether the specification suggests a folder of this name for a skill's files.
pub(super) fn is_usual_folder(name: &str) -> bool {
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
pub(super) fn is_placeholder(path: &str) -> bool {
    // As in `[title](url)`.
    let is_bare_word = !path.contains(['.', '/']) && !matches!(path, "LICENSE" | "LICENCE");
    // As in `xxx.md` and `YYYY-MM-DD.md`.
    let is_filler = |word: &str| {
        word.len() > 2
            && [b'x', b'y', b'n']
                .iter()
                .any(|&letter| word.bytes().all(|own| own.to_ascii_lowercase() == letter))
    };
    is_bare_word
        || path.contains(['{', '}', '<', '>', '$', '*', '[', '|', '…', ',', '='])
        || path.contains("...")
        || path.replace('-', "/").contains("path/to/")
        || path.split(['/', '.', '-', '_']).any(is_filler)
}

/// What follows `skills/…/NAME/` in a path to an installed skill or into its repository, if `NAME`
/// is one of `names`.
pub(crate) fn installed_path<'a>(written: &'a str, names: &[&str]) -> Option<&'a str> {
    let skills = path::folders(written).find(|folder| path::split(folder).1 == "skills")?;
    let own = path::folders(written)
        .find(|folder| folder.len() > skills.len() && names.contains(&path::split(folder).1))?;
    path::inside(own, written).filter(|_| !written.starts_with("../") && !has_scheme(written))
}
