//! Recognises what tools and editors leave behind.

use std::ffi::OsString;

use crate::fs::EntryKind;

/// Whether a file or folder of this name is never part of a skill.
pub(super) fn is_leftover(name: &str) -> bool {
    const NAMES: [&str; 13] = [
        KEPT_DIR,
        ".git",
        ".hg",
        ".svn",
        ".jj",
        "node_modules",
        "__pycache__",
        "__MACOSX",
        ".DS_Store",
        "Thumbs.db",
        "desktop.ini",
        ".ipynb_checkpoints",
        ".tox",
    ];
    let is_editors = name.ends_with('~')
        || name.starts_with(".#")
        || (name.len() > 1 && name.starts_with('#') && name.ends_with('#'));
    is_editors
        || NAMES.contains(&name)
        || name.starts_with("._")
        || matches!(name.rsplit_once('.'), Some((_, "swp" | "swo" | "pyc" | "pyo" | "egg-info")))
}

/// Whether a name is that of a backup. Such a file belongs to a skill only if its text names it.
pub(super) fn is_backup(name: &str) -> bool {
    matches!(name.rsplit_once('.'), Some((_, "bak" | "orig" | "rej")))
}

/// Whether a folder of this name has skills that were put away. Other hidden folders, such as
/// `.system` and `.curated`, are categories.
pub(super) fn is_put_away(name: &str) -> bool {
    const WORDS: [&str; 5] = ["trash", "archive", "backup", "disabled", "deleted"];
    // These are also topics, as in `.snapshot-testing`.
    const NAMES: [&str; 5] = ["old", "history", "snapshot", "snapshots", "stversions"];
    if is_backup(name) {
        return true;
    }
    let Some(hidden_name) = name.strip_prefix('.') else { return false };
    let name = hidden_name.to_lowercase();
    NAMES.contains(&name.as_str()) || WORDS.iter().any(|word| name.contains(word))
}

/// Whether a folder with these entries is build output or a Python environment.
pub(super) fn is_made_by_tool(entries: &[(OsString, EntryKind)]) -> bool {
    entries.iter().any(|(name, _)| {
        matches!(
            name.to_str(),
            Some("CACHEDIR.TAG" | "pyvenv.cfg" | "conda-meta" | ".rustc_info.json")
        )
    })
}

/// The folder in `OUT_DIR` where the macro keeps its last results. A source may be `OUT_DIR` itself.
pub const KEPT_DIR: &str = ".skills-kept";
