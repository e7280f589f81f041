//! Paths inside a skill, which are relative and have `/` on every system.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

/// Ways to write the skill's own folder.
pub const FOLDER_VARIABLES: [&str; 8] = [
    "<skill-dir>/",
    "<skill_dir>/",
    "{skill_dir}/",
    "{baseDir}/",
    "${CLAUDE_SKILL_DIR}/",
    "$CLAUDE_SKILL_DIR/",
    "${SKILL_DIR}/",
    "$SKILL_DIR/",
];
/// Stands for a folder whose name does not matter, because paths only climb out of it.
pub const ANY_FOLDER: &str = "_";

/// A path's folder, with its slash, and its name.
pub fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

/// The NFC form. macOS may store `é` as `e` and an accent, where a keyboard types one character.
pub fn composed(path: &str) -> Cow<'_, str> {
    if path.is_ascii() { path.into() } else { path.nfc().collect() }
}

/// Each folder above `path`, the outermost first.
pub fn folders(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices('/').map(|(slash, _)| &path[..slash])
}

/// Each folder above `path`, the outermost first, and then `path` itself.
pub fn prefixes(path: &str) -> impl Iterator<Item = &str> {
    folders(path).chain([path])
}

/// The path that `written` names when it is read from `folder`. It starts with `..` parts if it
/// climbs above the folder that both are relative to, and has none anywhere else.
pub fn normalize(folder: &str, written: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(written.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// As [`normalize`], unless the path climbs out.
pub fn resolve(folder: &str, written: &str) -> Option<String> {
    let path = normalize(folder, written);
    if climbs(&path) == 0 { Some(path) } else { None }
}

/// How many `..` parts `path` starts with.
pub fn climbs(path: &str) -> usize {
    path.split('/').take_while(|part| *part == "..").count()
}

/// What follows `folder` in `path`, which is empty if they are the same.
pub fn inside<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if rest.is_empty() { Some("") } else { rest.strip_prefix('/') }
}

/// The variable for the skill's folder that `written` starts with, and the rest.
pub fn split_variable(written: &str) -> Option<(&'static str, &str)> {
    FOLDER_VARIABLES.iter().find_map(|&variable| Some((variable, written.strip_prefix(variable)?)))
}

/// Whether `c` can be in a path that stands in prose or in code.
pub fn is_path_character(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | '/')
}

/// Whether `c` next to a path makes it a longer one. Prose in Chinese leaves no space around a path.
pub fn continues_path(c: char) -> bool {
    c.is_ascii() && is_path_character(c)
}

/// What leads up to a path that follows `before` in a text: a variable for the skill's folder, or `""`.
/// A `./` between the two is passed over. It is `None` in the middle of a path, as after `a/`.
pub fn variable_before(before: &str) -> Option<&'static str> {
    let before = before.strip_suffix("./").unwrap_or(before);
    if !before.ends_with(continues_path) {
        return Some("");
    }
    FOLDER_VARIABLES.into_iter().find(|variable| before.ends_with(variable))
}

/// `path`, written so that it can stand in a link. Letters outside ASCII stay readable.
pub fn encode(path: &str) -> String {
    let mut written = String::new();
    for c in path.chars() {
        match c {
            '%' | ' ' | '(' | ')' | '#' | '?' => written += &format!("%{:02X}", c as u8),
            _ => written.push(c),
        }
    }
    written
}

/// Whether a file of this name is Markdown.
pub fn is_markdown(name: &str) -> bool {
    const EXTENSIONS: [&str; 7] = ["md", "markdown", "mdx", "mdc", "mdown", "mkd", "mkdn"];
    let Some((_, extension)) = name.rsplit_once('.') else { return false };
    EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// A path of this system without its `..` parts, found without looking at the disk.
pub fn lexical(path: &Path) -> PathBuf {
    let mut out = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if out.file_name().is_some() => {
                out.pop();
            }
            _ => out.push(part),
        }
    }
    out
}

/// The way from the folder `from` to `to`, with `/`. Both are [`lexical`].
/// No way leads from `C:\` to `D:\`, so there it is all of `to`.
pub fn between(from: &Path, to: &Path) -> String {
    let (from, to) = (&*ordinary(from), &*ordinary(to));
    let common = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    if common == 0 && to.is_absolute() {
        return display(to);
    }
    let steps_up = from.iter().count() - common;
    let mut parts = vec![Cow::from(".."); steps_up];
    parts.extend(to.iter().skip(common).map(|part| part.to_string_lossy()));
    parts.join("/")
}

/// Whether `path` is made of names only: no part is empty, `.` or `..`.
pub fn is_plain(path: &str) -> bool {
    !path.contains('\0') && path.split('/').all(|part| !matches!(part, "" | "." | ".."))
}

/// Whether a file can be written at `path` on this system, and stays under its folder.
pub fn is_writable(path: &str) -> bool {
    is_plain(path) && !(cfg!(windows) && path.split('/').any(is_special_on_windows))
}

/// Whether Windows refuses a name, shortens it, or takes it for a path, a stream or a device.
pub fn is_special_on_windows(name: &str) -> bool {
    let is_forbidden =
        |c: char| c < ' ' || matches!(c, '<' | '>' | ':' | '"' | '|' | '?' | '*' | '\\');
    is_windows_device(name) || name.contains(is_forbidden) || name.ends_with(['.', ' '])
}

fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    match stem.strip_prefix("com").or_else(|| stem.strip_prefix("lpt")) {
        Some(port) => matches!(port.as_bytes(), [b'1'..=b'9']),
        None => matches!(stem.as_str(), "con" | "prn" | "aux" | "nul"),
    }
}

/// Whether a character is white space other than a plain space. Cargo splits the paths that rustc
/// reports at these, finds no such files, and so builds again every time.
pub fn is_odd_space(c: char) -> bool {
    c != ' ' && c.is_whitespace()
}

/// `path` under `root`, with this system's separators.
pub fn join(root: &Path, path: &str) -> PathBuf {
    let mut joined = root.to_owned();
    joined.extend(path.split('/'));
    joined
}

/// A path of this system as messages show it: with `/` everywhere.
pub fn display(path: &Path) -> String {
    let path = ordinary(path);
    match &*path.to_string_lossy() {
        "" => ".".into(),
        shown if cfg!(windows) => shown.replace('\\', "/"),
        shown => shown.into(),
    }
}

/// `path` without the prefix that `canonicalize` gives it on Windows, so that it can be compared with
/// a typed one: `\\?\C:\a` becomes `C:\a`, and `\\?\UNC\server\a` becomes `\\server\a`.
pub fn ordinary(path: &Path) -> Cow<'_, Path> {
    if cfg!(windows)
        && let Some(rest) = path.to_str().and_then(|text| text.strip_prefix(r"\\?\"))
    {
        return match rest.strip_prefix(r"UNC\") {
            Some(on_server) => PathBuf::from(format!(r"\\{on_server}")).into(),
            None => Path::new(rest).into(),
        };
    }
    path.into()
}

#[cfg(all(test, windows))]
mod tests {
    use super::*;

    #[test]
    fn a_verbatim_path_keeps_its_server() {
        assert_eq!(display(Path::new(r"\\?\UNC\server\a")), "//server/a");
        assert_eq!(display(Path::new(r"\\?\C:\a")), "C:/a");
    }

    #[test]
    fn a_way_leads_only_within_a_drive() {
        let from = Path::new(r"c:\app");
        assert_eq!(between(from, Path::new(r"\\?\C:\skills\pdf")), "../skills/pdf");
        assert_eq!(between(from, Path::new(r"D:\skills")), "D:/skills");
    }
}
