//! Recognises what tools and editors leave behind.

use std::ffi::OsString;
use std::path::Path;

use crate::fs::{EntryKind, FileSystem};

/// Whether the file or folder at `path` is no part of a skill, and has none in it.
pub(crate) fn is_leftover(fs: &dyn FileSystem, path: &Path) -> bool {
    const NAMES: [&str; 13] = [
        ".git",
        ".hg",
        ".svn",
        ".jj",
        ".cargo-ok",
        "node_modules",
        "__pycache__",
        "__MACOSX",
        ".DS_Store",
        "Thumbs.db",
        "desktop.ini",
        ".ipynb_checkpoints",
        ".tox",
    ];
    let name = &*path.file_name().unwrap_or_default().to_string_lossy();
    let is_editors = name.ends_with('~')
        || name.starts_with(".#")
        || (name.len() > 1 && name.starts_with('#') && name.ends_with('#'));
    is_editors
        || NAMES.contains(&name)
        || name.starts_with("._")
        || is_trash(name)
        || matches!(name.rsplit_once('.'), Some((_, "swp" | "swo" | "pyc" | "pyo" | "egg-info")))
        || (is_backup(name) && fs.metadata(&path.with_extension("")).is_ok())
}

/// Whether git keeps a file of this name for itself.
pub(crate) fn is_gits_own(name: &str) -> bool {
    matches!(name, ".git" | ".gitignore" | ".gitattributes" | ".gitmodules" | ".mailmap")
}

/// Whether a name is that of a backup. `x.md.bak` is a leftover if `x.md` is beside it.
pub(crate) fn is_backup(name: &str) -> bool {
    matches!(name.rsplit_once('.'), Some((_, "bak" | "orig" | "rej")))
}

/// Other hidden folders, such as `.system` and `.web-archive`, may be categories of skills.
fn is_trash(name: &str) -> bool {
    const NAMES: [&str; 14] = [
        "trash",
        "trashes",
        "archive",
        "archives",
        "archived",
        "backup",
        "backups",
        "disabled",
        "deleted",
        "old",
        "history",
        "snapshot",
        "snapshots",
        "stversions",
    ];
    name.strip_prefix('.')
        .is_some_and(|rest| NAMES.iter().any(|known| rest.eq_ignore_ascii_case(known)))
}

/// Whether a folder with these entries is build output or a Python environment.
pub(crate) fn is_made_by_tool(entries: &[(OsString, EntryKind)]) -> bool {
    entries.iter().any(|(name, _)| {
        matches!(
            name.to_str(),
            Some("CACHEDIR.TAG" | "pyvenv.cfg" | "conda-meta" | ".rustc_info.json")
        )
    })
}
