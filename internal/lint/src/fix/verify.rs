//! Proves that a fix changed only what it was meant to.

use skills_core::value::ValueKind;

use skills_core::delimiters::Delimiters;
use skills_read::syntax::frontmatter::Frontmatter;
use skills_read::syntax::invocation::{FROM_MODEL, FROM_USER, Restriction};

/// What an edit is meant to change.
#[derive(Clone, Copy)]
pub(super) enum EditScope<'a> {
    /// Nothing that is read. The YAML must need fewer repairs.
    Repair,
    /// The values of these keys.
    Keys(&'a [String]),
    /// Text outside the frontmatter.
    Body,
}

/// Whether a skill that is kept from the model or the user in `before` still is in `after`.
pub(super) fn stays_hidden(before: &str, after: &str) -> bool {
    let Some(old) = read_frontmatter(before) else { return true };
    let Some(new) = read_frontmatter(after) else { return true };
    let is_lifted = |restriction: Restriction| {
        restriction.applies(before, &old) && !restriction.applies(after, &new)
    };
    !is_lifted(FROM_MODEL) && !is_lifted(FROM_USER)
}

fn read_frontmatter(text: &str) -> Option<Frontmatter> {
    let delimiters = Delimiters::find(text).ok()?;
    Frontmatter::read(text, delimiters).ok()
}

/// Whether `after` reads as `before` does, outside `scope`.
pub(super) fn keeps_the_rest(before: &str, after: &str, scope: EditScope) -> bool {
    match scope {
        EditScope::Body => yaml_text(before) == yaml_text(after),
        EditScope::Keys(keys) => keeps_other_fields(before, after, keys, 0),
        EditScope::Repair => keeps_other_fields(before, after, &[], 1),
    }
}

fn yaml_text(text: &str) -> Option<&str> {
    Delimiters::find(text).ok().map(|delimiters| &text[delimiters.yaml])
}

/// Whether only the values of `edited_keys` differ, and at least `repairs_made` fewer repairs are
/// needed.
fn keeps_other_fields(
    before: &str,
    after: &str,
    edited_keys: &[String],
    repairs_made: usize,
) -> bool {
    let Some(old) = read_frontmatter(before) else { return false };
    let Some(new) = read_frontmatter(after) else { return false };
    let is_same_above = before[..old.delimiters.yaml.start] == after[..new.delimiters.yaml.start];
    let is_same_below = before[old.delimiters.yaml.end..] == after[new.delimiters.yaml.end..];
    is_same_above
        && is_same_below
        && other_fields(&old, edited_keys) == other_fields(&new, edited_keys)
        && new.root.kind == old.root.kind
        && new.repairs.len() + repairs_made <= old.repairs.len()
        && new.duplicates.len() == old.duplicates.len()
}

/// A top-level entry in a form that can be compared, without its place in the file.
#[derive(PartialEq)]
struct ComparedField<'a> {
    key: &'a str,
    kind: ValueKind,
    packed_value: String,
}

fn other_fields<'a>(
    frontmatter: &'a Frontmatter,
    edited_keys: &[String],
) -> Vec<ComparedField<'a>> {
    let mut fields = Vec::new();
    for (key, value) in frontmatter.root.entries() {
        if !edited_keys.contains(&key.text) {
            fields.push(ComparedField {
                key: &key.text,
                kind: value.kind,
                packed_value: value.pack(),
            });
        }
    }
    fields
}
