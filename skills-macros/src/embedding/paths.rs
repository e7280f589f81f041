//! The paths that can be given to rustc.

use std::path::Path;

use skills_core::path;

/// `path` as the text of a string literal.
pub(super) fn path_text(path: &Path) -> Result<String, String> {
    match path.to_str() {
        Some(text) => Ok(text.into()),
        None => Err(format!("the path {} is not UTF-8", path::display(path))),
    }
}

/// Whether `path` may be given to `include_bytes!`. Only the build script watches any other.
pub(super) fn is_watchable(path: &Path) -> bool {
    // `path_text` refuses such a path, with a message.
    let Some(text) = path.to_str() else { return true };
    // The first test only saves time.
    text.is_ascii() || !text.contains(path::is_odd_space)
}
