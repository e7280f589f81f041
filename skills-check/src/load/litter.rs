//! Recognises what tools and editors leave behind.

/// Whether a file or folder of this name is never part of a skill.
pub(super) fn is_litter(name: &str) -> bool {
    let is_backup = name.ends_with('~')
        || name.starts_with(".#")
        || (name.len() > 1 && name.starts_with('#') && name.ends_with('#'))
        || matches!(name.rsplit_once('.'), Some((_, "bak" | "swp" | "swo")));
    is_backup || matches!(name, ".git" | "node_modules" | "__pycache__" | ".DS_Store")
}
