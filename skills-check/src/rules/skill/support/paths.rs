//! What the rules about paths share.

use std::ops::Range;

use skills_core::text::quoted;

use crate::diagnostic::{Change, Edit, Safety};
use crate::load::{Document, Near};
use crate::rules::report::Finding;

/// Suggests `near`, and offers to write it at `span`.
pub(crate) fn correct_path(
    finding: &mut Finding,
    document: &Document,
    span: Option<Range<usize>>,
    near: &Near,
) {
    finding.help(format!("write {}", quoted(&near.path)));
    // For another skill that links to this file, the edit could be wrong.
    if let Some(span) = span.filter(|_| !document.is_linked) {
        finding.fix(
            Safety::unsafe_if(!near.is_certain),
            Change::Body(vec![Edit::new(span, &near.path)]),
        );
    }
}
