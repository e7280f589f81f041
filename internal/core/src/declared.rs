//! What a skill declares under `metadata`.

use crate::value::{Value, ValueKind};

/// The key for the names that a skill had before.
pub const RENAMED_FROM: &str = "renamed-from";

/// The keys to the skills that a skill requires.
pub const REQUIRES_SKILLS: &[&str] = &["requires-skills"];
/// Where OpenClaw has the same.
pub const OPENCLAW_REQUIRES: &[&str] = &["openclaw", "requires", "skills"];

/// The names in `text`, which stand apart by spaces or commas.
pub fn split_names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c == ',' || c.is_whitespace()).filter(|name| !name.is_empty())
}

/// The names that `keys` lead to under the `metadata` of `frontmatter`.
pub fn names_at<'a>(frontmatter: Value<'a>, keys: &[&str]) -> Vec<&'a str> {
    let mut path = ["metadata"].iter().chain(keys);
    let Some(value) = path.try_fold(frontmatter, |map, key| map.get(key)) else {
        return Vec::new();
    };
    let scalars = [value].into_iter().chain(value.items());
    let written = scalars.filter(|scalar| scalar.kind() != ValueKind::Null);
    written.filter_map(Value::as_str).flat_map(split_names).collect()
}

/// The old names that a skill with this `frontmatter` declares.
pub fn old_names(frontmatter: Value<'_>) -> Vec<&str> {
    names_at(frontmatter, &[RENAMED_FROM])
}
