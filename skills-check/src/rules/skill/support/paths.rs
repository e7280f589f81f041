//! What the rules about paths share.

use std::collections::HashSet;
use std::ops::Range;

use skills_core::path;
use skills_core::text::quoted;

use crate::diagnostic::{Edit, FixAction, Safety};
use crate::load::{
    Correction, Document, LeftOutMention, LeftOutReason, LoadedSkill, Near, Reference,
};
use crate::rules::report::{Finding, MAX_FINDINGS, Report};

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
        finding.fix(safety, FixAction::Body(vec![Edit::new(span, path)]));
    }
}

/// Reports each file that does not ship, where the text first names it in a way that `is_wanted`.
pub(crate) fn report_left_out(
    skill: &LoadedSkill,
    report: &mut Report,
    is_wanted: fn(&LeftOutMention) -> bool,
) {
    let mut seen = HashSet::new();
    let all = skill
        .documents()
        .flat_map(|document| document.left_out_mentions.iter().map(move |own| (document, own)));
    let first = all.filter(|(_, mention)| seen.insert(&mention.path) && is_wanted(mention));
    for (document, LeftOutMention { span, path, left_out, .. }) in first.take(MAX_FINDINGS) {
        let help = if left_out.reason.yields_to_include() {
            let glob = glob::Pattern::escape(&path::normalize(&skill.place.path_in_source, path));
            format!(
                "if it is meant to ship, add `include = [{glob:?}]` under `[package.metadata.skills]`"
            )
        } else if left_out.reason == LeftOutReason::Excluded {
            "take it out of `exclude`, or out of the text".into()
        } else {
            "take it out of the text, or name another file".into()
        };
        let message = format!("{} is left out of the skill, because {left_out}", quoted(path));
        report.at(&document.source, span.clone(), message).help(help);
    }
}
