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
    // An unoptimized macro is slow to go through each character, and most paths need no such look.
    if text.is_ascii() {
        return !b"\t\n\x0b\x0c\r".iter().any(|space| text.as_bytes().contains(space));
    }
    !text.contains(path::is_odd_space)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_plain_space_can_be_watched() {
        let paths = ["a b.txt", "a\tb.txt", "a\u{202f}b.txt"];
        assert_eq!(paths.map(|path| super::is_watchable(path.as_ref())), [true, false, false]);
    }
}
