//! Proves that a fix changed only what it was meant to.

use crate::frontmatter::{Fence, Frontmatter};
use crate::text::Text;

/// Whether a frontmatter that could be read in `before` still can in `after`.
pub(super) fn stays_readable(before: &[u8], after: &[u8]) -> bool {
    let is_readable = |bytes: &[u8]| {
        let text = Text::decode(bytes.to_vec()).content;
        let frontmatter =
            Fence::find(&text).ok().and_then(|fence| Frontmatter::read(&text, fence).ok());
        frontmatter.is_some_and(|frontmatter| frontmatter.text("description").is_some())
    };
    is_readable(after) || !is_readable(before)
}

/// Whether `after` reads as `before` does, apart from `keys`, or the body if that `may_differ`.
pub(super) fn keeps_the_rest(
    before: &str,
    after: &str,
    keys: &[&str],
    body_may_differ: bool,
) -> bool {
    let (old, new) = match (Fence::find(before), Fence::find(after)) {
        (Ok(old), Ok(new)) => (old, new),
        (old, new) => return body_may_differ && old.is_err() && new.is_err(),
    };
    if body_may_differ {
        return before[old.yaml] == after[new.yaml];
    }
    if before[..old.yaml.start] != after[..new.yaml.start]
        || before[old.yaml.end..] != after[new.yaml.end..]
    {
        return false;
    }
    let (Ok(old), Ok(new)) = (Frontmatter::read(before, old), Frontmatter::read(after, new)) else {
        return false;
    };
    let others = |frontmatter: &Frontmatter| {
        let others = frontmatter.fields().filter(|field| !keys.contains(&field.key.text.as_str()));
        others
            .map(|field| (field.key.text.clone(), field.value.kind, field.value.pack()))
            .collect::<Vec<_>>()
    };
    // A fix that is about no key is a repair, and must leave one fewer to make.
    let repairs_made = usize::from(keys.is_empty());
    others(&old) == others(&new)
        && new.root.kind == old.root.kind
        && new.repairs.len() + repairs_made <= old.repairs.len()
        && new.duplicates.len() == old.duplicates.len()
}
