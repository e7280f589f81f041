use skills_core::text::quoted;

use super::support::paths::{correct_path, report_dead_end, report_left_out, report_missing_files};
use crate::load::{LoadedSkill, PathForm, PathReference};
use crate::rules::define::rule;
use crate::rules::report::{MAX_FINDINGS, RuleReport};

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
    Skill(check), Skill(check_left_out), References(check_own), References(check_siblings)
}

fn check(skill: &LoadedSkill, report: &mut RuleReport) {
    for document in skill.documents() {
        for miss in &document.near_misses {
            let written = quoted(&document.file.text[miss.span.clone()]);
            let message =
                format!("the skill has no {written}, but it has {}", quoted(&miss.near.path));
            let finding = report.at(&document.file, miss.span.clone(), message);
            let span = if miss.can_be_replaced { Some(miss.span.clone()) } else { None };
            correct_path(finding, document, span, &miss.near);
        }
    }
}

fn check_left_out(skill: &LoadedSkill, report: &mut RuleReport) {
    report_left_out(skill, report, |mention| !mention.is_link);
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

fn check_own(references: &[PathReference], report: &mut RuleReport) {
    report_missing_files(references, PathForm::Own, report);
}
