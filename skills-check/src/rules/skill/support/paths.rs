//! What the rules about paths share.

use std::ops::Range;

use skills_core::text::quoted;

use crate::diagnostic::{Change, Edit, Safety};
use crate::load::{Correction, Document, Near, Reference};
use crate::rules::report::Finding;

/// Suggests `near`, and offers to write it at `span`.
pub(crate) fn correct_path(
    finding: &mut Finding,
    document: &Document,
    span: Option<Range<usize>>,
    near: &Near,
) {
    offer(
        finding,
        span.filter(|_| !document.is_linked),
        &near.path,
        Safety::unsafe_if(!near.is_certain),
    );
}

/// Suggests the `correction` of a path to another skill, and offers to write it.
pub(crate) fn correct_reference(
    finding: &mut Finding,
    Reference { page, path, .. }: &Reference,
    correction: &Correction,
) {
    offer(
        finding,
        (path.is_replaceable && !page.is_linked).then(|| path.span.clone()),
        &correction.path,
        Safety::unsafe_if(!correction.is_certain),
    );
}

/// There is no `span` in a linked file, since the edit could be wrong for another skill that has it.
fn offer(finding: &mut Finding, span: Option<Range<usize>>, path: &str, safety: Safety) {
    finding.help(format!("write {}", quoted(path)));
    if let Some(span) = span {
        finding.fix(safety, Change::Body(vec![Edit::new(span, path)]));
    }
}
