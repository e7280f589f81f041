//! What a skill declares under `metadata`.

use crate::value::{Value, ValueKind};

/// The key for the names that a skill had before.
pub const RENAMED_FROM: &str = "renamed-from";

/// The names in `text`, which stand apart by spaces or commas.
pub fn split_names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c == ',' || c.is_whitespace()).filter(|name| !name.is_empty())
}

/// The old names that a skill with this `frontmatter` declares.
pub fn old_names(frontmatter: Value<'_>) -> Vec<&str> {
    let Some(value) = frontmatter.get("metadata").and_then(|map| map.get(RENAMED_FROM)) else {
        return Vec::new();
    };
    let scalars = [value].into_iter().chain(value.items());
    let written = scalars.filter(|scalar| scalar.kind() != ValueKind::Null);
    written.filter_map(Value::as_str).flat_map(split_names).collect()
}
