//! What the rules about paths share.

use std::collections::HashSet;
use std::hash::Hash;
use std::ops::Range;

use skills_core::text::quoted;

use super::left_out::{glob_of, include_or_exclude};
use crate::diagnostic::{Edit, FixAction, Safety};
use crate::load::{
    LeftOut, LeftOutMention, LeftOutReason, LoadedSkill, NearPath, PathForm, PathReference,
    SkillDocument,
};
use crate::rules::report::{MAX_FINDINGS, RuleFinding, RuleReport};

/// Suggests `near`, and offers to write it at `span`.
pub fn correct_path(
    finding: &mut RuleFinding,
    document: &SkillDocument,
    span: Option<Range<usize>>,
    near: &NearPath,
) {
    let span = if document.is_linked { None } else { span };
    offer(finding, span, &near.path, Safety::unsafe_if(!near.is_certain));
}

/// Reports a path that leads nowhere, with its correction if it has one, and else with `help`.
pub fn report_dead_end(
    reference: &PathReference,
    message: String,
    help: &str,
    report: &mut RuleReport,
) {
    let PathReference { document, path, .. } = reference;
    let finding = report.at(&document.file, path.span.clone(), message);
    let Some(correction) = reference.correction() else {
        finding.help(help);
        return;
    };
    let span =
        if path.is_replaceable && !document.is_linked { Some(path.span.clone()) } else { None };
    offer(finding, span, &correction.path, Safety::unsafe_if(!correction.is_certain));
}

/// The `references` in `form` that lead nowhere. One `target` that is wrong in many places is
/// one mistake, unless each place can be fixed.
pub(crate) fn dead_ends<'r, 'a, T: Eq + Hash>(
    references: &'r [PathReference<'a>],
    form: PathForm,
    target: impl Fn(&'r PathReference<'a>) -> T,
) -> Vec<&'r PathReference<'a>> {
    let mut seen = HashSet::new();
    let mut found = Vec::new();
    let mut counted = 0;
    for reference in references {
        if reference.path.form != form || !reference.leads_nowhere() {
            continue;
        }
        if reference.has_allow_comment() {
            found.push(reference);
            continue;
        }
        if counted == MAX_FINDINGS {
            break;
        }
        if reference.correction().is_none() {
            let is_repeat = !seen.insert(target(reference));
            if is_repeat {
                continue;
            }
        }
        found.push(reference);
        counted += 1;
    }
    found
}

/// There is no `span` in a linked file, since the edit could be wrong for another skill that has it.
pub fn offer(finding: &mut RuleFinding, span: Option<Range<usize>>, path: &str, safety: Safety) {
    finding.help(format!("write {}", quoted(path)));
    if let Some(span) = span {
        finding.fix(safety, FixAction::Body(vec![Edit::new(span, path)]));
    }
}

/// Reports the first mention that `is_wanted` of each file that does not ship.
pub fn report_left_out(
    skill: &LoadedSkill,
    report: &mut RuleReport,
    is_wanted: impl Fn(&LeftOutMention) -> bool,
) {
    let mut seen = HashSet::new();
    for document in skill.documents() {
        for mention in document.left_out_mentions.iter().filter(|mention| is_wanted(mention)) {
            let LeftOutMention { span, path, left_out, .. } = mention;
            let is_reported = left_out.is_always_reported() || mention.is_of_leftover();
            if !is_reported && seen.len() < MAX_FINDINGS && seen.insert(path) {
                let message =
                    format!("{} is left out of the skill, because {left_out}", quoted(path));
                let help = left_out_help(skill, path, left_out, report);
                report.at(&document.file, span.clone(), message).help(help);
            }
        }
    }
}

fn left_out_help(
    skill: &LoadedSkill,
    path: &str,
    left_out: &LeftOut,
    report: &RuleReport,
) -> String {
    if left_out.reason.yields_to_globs() {
        include_or_exclude(&glob_of(skill, path, report), report)
    } else if left_out.reason == LeftOutReason::Excluded {
        "take it out of `exclude`, or out of the text".into()
    } else {
        "take it out of the text, or name another file".into()
    }
}
