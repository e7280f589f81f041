//! What the rules about paths share.

use std::collections::HashSet;
use std::hash::Hash;
use std::ops::Range;

use skills_core::text::quoted;

use super::left_out::{glob_of, include_or_exclude};
use crate::diagnostic::{Edit, FixAction, Safety};
use crate::load::{
    LeftOut, LeftOutMention, LeftOutReason, LoadedSkill, NearPath, PathForm, PathReference,
    SkillDocument, is_page_or_script,
};
use crate::rules::report::{MAX_FINDINGS, RuleFinding, RuleReport};

/// Suggests `near`, and offers to write it at `span`.
pub(crate) fn correct_path(
    finding: &mut RuleFinding,
    document: &SkillDocument,
    span: Option<Range<usize>>,
    near: &NearPath,
) {
    let span = if document.is_linked { None } else { span };
    offer(finding, span, &near.path, Safety::unsafe_if(!near.is_certain));
}

/// Reports a path that leads nowhere, with its correction if it has one, and else with `help`.
pub(crate) fn report_dead_end(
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

/// Reports the paths in `form` that name no file of the skill.
pub(crate) fn report_missing_files(
    references: &[PathReference],
    form: PathForm,
    report: &mut RuleReport,
) {
    for reference in dead_ends(references, form, |reference| &reference.path.candidates) {
        let message = format!("the skill has no {}", quoted(&reference.path.written));
        report_dead_end(reference, message, "add the file, or remove the path", report);
    }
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
    for reference in references {
        if reference.path.form != form || !reference.leads_nowhere() {
            continue;
        }
        if found.len() == MAX_FINDINGS {
            break;
        }
        if reference.correction().is_none() && !reference.has_allow_comment() {
            let is_repeat = !seen.insert(target(reference));
            if is_repeat {
                continue;
            }
        }
        found.push(reference);
    }
    found
}

/// There is no `span` in a linked file, since the edit could be wrong for another skill that has it.
fn offer(finding: &mut RuleFinding, span: Option<Range<usize>>, path: &str, safety: Safety) {
    finding.help(format!("write {}", quoted(path)));
    if let Some(span) = span {
        finding.fix(safety, FixAction::Body(vec![Edit::new(span, path)]));
    }
}

/// Reports each file that does not ship, if the first mention of it `is_wanted`. Another rule has the
/// other kind of mention, and so a file gets one finding.
pub(crate) fn report_left_out(
    skill: &LoadedSkill,
    report: &mut RuleReport,
    is_wanted: fn(&LeftOutMention) -> bool,
) {
    let mut seen = HashSet::new();
    let mut reported = 0;
    for document in skill.documents() {
        for mention in &document.left_out_mentions {
            let LeftOutMention { span, path, left_out, .. } = mention;
            // In plain text, `.env` is the user's own, and `out/a.json` is what a script makes.
            let is_by_choice =
                matches!(left_out.reason, LeftOutReason::Ignored | LeftOutReason::Excluded);
            let is_of_skill = mention.is_link || (is_by_choice && is_page_or_script(path));
            let is_reported = left_out.is_always_reported() || mention.is_of_leftover();
            if !is_of_skill || is_reported || !seen.insert(path) || !is_wanted(mention) {
                continue;
            }
            let message = format!("{} is left out of the skill, because {left_out}", quoted(path));
            let help = left_out_help(skill, path, left_out, report);
            report.at(&document.file, span.clone(), message).help(help);
            reported += 1;
            if reported == MAX_FINDINGS {
                return;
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
