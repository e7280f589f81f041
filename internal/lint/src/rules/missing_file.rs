use std::collections::HashSet;

use skills_core::text::quoted;
use skills_read::diagnostic::Safety;
use skills_read::load::{LeftOutReason, LoadedSkill, Outline, PathForm, PathReference};
use skills_read::rules::define::rule;
use skills_read::rules::report::{MAX_FINDINGS, RuleReport};
use skills_read::rules::support::paths::{offer, report_dead_end, report_left_out};
use skills_read::syntax::allow_comment::allowed_at;

use crate::absent_paths::{AbsentPath, FileOwners, NearMiss, is_page_or_script};

rule! {
    /// A path outside a link was meant to name a file of the skill, or another skill, and names
    /// nothing that ships.
    ///
    /// The model will use it as written, and fail. These paths count:
    ///
    /// - One that nearly matches a bundled file, as `FORMS.md` does `forms.md`.
    /// - A page or a script under `{baseDir}` or `${CLAUDE_SKILL_DIR}`.
    /// - In the `SKILL.md`, outside code blocks: a page in `references/`, or a page or a script in a
    ///   folder where the skill has such files.
    /// - `../NAME/SKILL.md` in backticks.
    ///
    /// A path in an HTML comment does not, nor one that is in another skill which the text names.
    /// [`maybe-missing-file`](#maybe-missing-file) has the less certain ones. The fix corrects the
    /// case of a page or a script. It never changes a command's argument, which may be a file in the
    /// user's own folder.
    ///
    /// This is reported:
    ///
    /// ```markdown
    /// Run `scripts/fill` on the form.
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```markdown
    /// Run `scripts/fill.py` on the form.
    /// ```
    "missing-file", Warn;
    Skill(check_left_out), References(check_siblings)
}

/// How many of a skill's paths are looked for elsewhere.
const MAX_PATHS: usize = 1000;

pub(crate) fn report_near_misses(misses: &[NearMiss], report: &mut RuleReport) {
    for NearMiss { file, span, near, can_be_replaced } in misses {
        let written = quoted(&file.text[span.clone()]);
        let message = format!("the skill has no {written}, but it has {}", quoted(&near.path));
        let finding = report.at(file, span.clone(), message);
        offer(
            finding,
            can_be_replaced.then(|| span.clone()),
            &near.path,
            Safety::unsafe_if(!near.is_certain),
        );
    }
}

/// One file that is missing in many places is one mistake.
pub(crate) fn report_absent(
    skill: &Outline,
    paths: &[AbsentPath],
    owners: &FileOwners,
    report: &mut RuleReport,
) {
    let mut seen = HashSet::new();
    for path in paths.iter().take(MAX_PATHS) {
        let AbsentPath { file, span, in_skill } = path;
        if seen.len() == MAX_FINDINGS || seen.contains(in_skill) || owners.is_in_reach(skill, path)
        {
            continue;
        }
        if allowed_at(file, span.start).is_empty() {
            seen.insert(in_skill);
        }
        let help = match owners.find_above(skill, in_skill) {
            // A script there is one of the project that the skill is about.
            Some(_) if !in_skill.starts_with("references/") => continue,
            Some(outside) => format!(
                "{} is not embedded; move it into the skill",
                quoted(&report.shown(&outside))
            ),
            None => "add the file, or remove the path".into(),
        };
        report
            .at(
                file,
                span.clone(),
                format!("the skill has no {}", quoted(&file.text[span.clone()])),
            )
            .help(help);
    }
}

/// `broken-link` reports a file that a link leads to as well.
fn check_left_out(skill: &LoadedSkill, report: &mut RuleReport) {
    let mentions = skill.documents().flat_map(|document| &document.left_out_mentions);
    let linked: HashSet<_> =
        mentions.filter(|mention| mention.is_link).map(|mention| &mention.path).collect();
    report_left_out(skill, report, |mention| {
        // In plain text, `.env` is the user's own, and `out/a.json` is what a script makes.
        let is_by_choice =
            matches!(mention.left_out.reason, LeftOutReason::Ignored | LeftOutReason::Excluded);
        is_by_choice && is_page_or_script(&mention.path) && !linked.contains(&mention.path)
    });
}

fn check_siblings(references: &[PathReference], report: &mut RuleReport) {
    let missing = references.iter().filter(|reference| {
        let path = reference.path;
        path.form == PathForm::Backticks && path.is_reported_if_dead() && reference.leads_nowhere()
    });
    for reference in missing.take(MAX_FINDINGS) {
        let message = format!("there is no skill at {}", quoted(&reference.path.written));
        report_dead_end(reference, message, "add the skill, or remove the path", report);
    }
}
