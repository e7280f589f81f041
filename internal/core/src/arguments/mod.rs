//! Tells a placeholder for an argument, such as `$1`, from text that only looks like one.

mod code;
mod numbers;

pub use numbers::lookalikes;

/// The keys of a frontmatter which say that the skill expects arguments.
pub const KEYS: [&str; 2] = ["arguments", "argument-hint"];

/// Whether the text `before` a placeholder escapes it. Claude Code needs exactly one backslash.
pub fn ends_in_escape(before: &str) -> bool {
    before.ends_with('\\') && !before.ends_with("\\\\")
}
