//! Proves that a fix changed only what it was meant to.

use crate::syntax::fence::Fence;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::invocation::{FROM_MODEL, FROM_USER};

/// What an edit is meant to change.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope<'a> {
    /// Nothing that is read. The YAML must need fewer repairs.
    Repair,
    /// The values of these keys.
    Keys(&'a [String]),
    /// Text outside the frontmatter.
    Body,
}

/// Whether a skill that is kept from the model or the user in `before` still is in `after`.
pub(super) fn stays_hidden(before: &str, after: &str) -> bool {
    let restrictions = |text| {
        let frontmatter = Frontmatter::read(text, Fence::find(text).ok()?).ok()?;
        Some([FROM_MODEL, FROM_USER].map(|restriction| restriction.applies(text, &frontmatter)))
    };
    restrictions(before)
        .zip(restrictions(after))
        .is_none_or(|(old, new)| old.iter().zip(new).all(|(old, new)| new || !old))
}

/// Whether `after` reads as `before` does, outside `scope`.
pub(super) fn keeps_the_rest(before: &str, after: &str, scope: Scope) -> bool {
    let (old, new) = match (Fence::find(before), Fence::find(after)) {
        (Ok(old), Ok(new)) => (old, new),
        (old, new) => return scope == Scope::Body && old.is_err() && new.is_err(),
    };
    if scope == Scope::Body {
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
    let is_meant = |key: &String| matches!(scope, Scope::Keys(keys) if keys.contains(key));
    let others = |frontmatter: &Frontmatter| {
        let others = frontmatter.fields().filter(|field| !is_meant(&field.key.text));
        others
            .map(|field| (field.key.text.clone(), field.value.kind, field.value.pack()))
            .collect::<Vec<_>>()
    };
    let repairs_made = usize::from(scope == Scope::Repair);
    others(&old) == others(&new)
        && new.root.kind == old.root.kind
        && new.repairs.len() + repairs_made <= old.repairs.len()
        && new.duplicates.len() == old.duplicates.len()
}
