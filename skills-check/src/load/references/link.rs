//! Where a Markdown link leads.

use percent_encoding::{percent_decode_str, percent_encode_byte};
use skills_core::path::resolve;

use super::index::{Index, Near};

/// Ways to write the skill's own folder.
pub(super) const ROOT_VARIABLES: [&str; 7] = [
    "<skill-dir>/",
    "<skill_dir>/",
    "{skill_dir}/",
    "{baseDir}/",
    "${CLAUDE_SKILL_DIR}/",
    "${SKILL_DIR}/",
    "$SKILL_DIR/",
];
/// Files in these folders are samples of output, whose links belong to the user's project.
const SAMPLE_FOLDERS: [&str; 5] = ["assets", "templates", "template", "examples", "example"];

/// What a link names.
#[derive(Debug)]
pub(crate) enum Target {
    /// A file or a folder of the skill.
    Bundled,
    /// No file at all: a web page, an anchor, a placeholder or a sample.
    Unrelated,
    /// A path in the skill at which there is nothing, with the file that it may have meant.
    Missing(Option<Near>),
    /// A path above the skill's folder.
    Outside,
}

impl Target {
    /// The target of a link to `written` from a file in `folder`.
    pub fn of(written: &str, folder: &str, index: &Index) -> Self {
        if written.is_empty() || written.starts_with(['/', '~']) || written.contains("://") {
            return Self::Unrelated;
        }
        let path = percent_decode_str(written).decode_utf8().unwrap_or(written.into());
        let mut variables = ROOT_VARIABLES.iter();
        let rooted = variables.find_map(|variable| Some((variable, path.strip_prefix(variable)?)));
        if index.finds(folder, &path) || rooted.is_some_and(|(_, rest)| index.finds("", rest)) {
            return Self::Bundled;
        }
        if has_scheme(written) {
            return Self::Unrelated;
        }
        if let Some((variable, rest)) = rooted {
            let near = index.near("", rest).map(|near| Self::near(variable, near));
            return near.unwrap_or(Self::Unrelated);
        }
        if let Some(near) = index.near(folder, &path).or_else(|| index.near("", &path)) {
            return Self::near("", near);
        }
        let is_sample = folder.split('/').any(|part| SAMPLE_FOLDERS.contains(&part));
        if is_sample || is_placeholder(&path) || is_page(&path, index) {
            return Self::Unrelated;
        }
        resolve(folder, &path).map_or(Self::Outside, |_| Self::Missing(None))
    }

    /// A miss whose correction, after `prefix`, is written so that it can stand in a link.
    fn near(prefix: &str, near: Near) -> Self {
        let mut path = prefix.to_owned();
        // Letters outside ASCII stay readable.
        for c in near.path.chars() {
            match c {
                '%' | ' ' | '(' | ')' | '#' | '?' => path.push_str(percent_encode_byte(c as u8)),
                _ => path.push(c),
            }
        }
        Self::Missing(Some(Near { path, ..near }))
    }
}

/// Whether `path` reads as a page of some site, such as `wiki/runbook`: it has no extension, and
/// starts in no folder that a skill has or usually has.
fn is_page(path: &str, index: &Index) -> bool {
    let Some((top, rest)) = path.split_once('/') else { return false };
    let is_usual = matches!(top, "references" | "scripts" | "assets");
    !path.contains('.') && !rest.is_empty() && !is_usual && !index.has(top)
}

fn has_scheme(path: &str) -> bool {
    let first = path.split('/').next().unwrap_or_default();
    let is_host = first.starts_with("www.")
        || [".com", ".org", ".net", ".edu", ".gov", ".io", ".dev", ".ai", ".app", ".co", ".cn"]
            .iter()
            .any(|end| first.ends_with(end));
    first.contains([':', '@']) || is_host
}

fn is_placeholder(path: &str) -> bool {
    let lower = path.to_lowercase();
    let name = path.rsplit('/').next().unwrap_or_default();
    // A bare word, as in `[title](url)`.
    lower.starts_with("your")
        || (!path.contains(['.', '/']) && !name.starts_with("LICEN"))
        || path.contains(['{', '}', '<', '>', '$', '*', '[', '|', '…', ',', '='])
        || ["...", "path/to", "path-to", "link-to", "link/to", "xxx", "yyyy"]
            .iter()
            .any(|mark| lower.contains(mark))
}
