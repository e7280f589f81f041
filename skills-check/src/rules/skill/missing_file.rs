use skills_core::spec::SKILL_MD;
use skills_core::text::quoted;

use super::support::paths::{correct_path, dead_ends, report_dead_end, report_left_out};
use crate::load::{LoadedSkill, PathForm, PathReference};
use crate::rules::define::rule;
use crate::rules::report::{MAX_FINDINGS, RuleReport};

rule! {
    /// A path outside a link was meant to name a file of the skill, or another skill, and names
    /// nothing that ships.
    ///
    /// The model will use it as written, and fail. That is a path which nearly matches a bundled
    /// file (`FORMS.md` for `forms.md`), is under `{baseDir}` or `${CLAUDE_SKILL_DIR}`, is in a
    /// folder where the skill has such files, is a page in `references/`, or is only in another skill
    /// that the text does not name. `../NAME/SKILL.md` in backticks counts too. Any other path is
    /// taken to be the user's own. So are logs and other data, a file that the text says to write or
    /// gives as an example, and a path in an HTML comment. The fix corrects the case of a Markdown
    /// file, a reference or a script. Other guesses are unsafe.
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
            correct_path(finding, document, Some(miss.span.clone()), &miss.near);
        }
    }
}

fn check_left_out(skill: &LoadedSkill, report: &mut RuleReport) {
    report_left_out(skill, report, |mention| !mention.is_link);
}

fn check_siblings(references: &[PathReference], report: &mut RuleReport) {
    // Any other path in backticks may be in the user's project.
    let missing = references.iter().filter(|reference| {
        reference.path.form == PathForm::Backticks
            && reference.leads_nowhere()
            && reference.path.candidates.iter().any(|path| is_sibling_skill_md(path))
    });
    for reference in missing.take(MAX_FINDINGS) {
        let message = format!("there is no skill at {}", quoted(&reference.path.written));
        report_dead_end(reference, message, "add the skill, or remove the path", report);
    }
}

/// Whether `path` is `../NAME/SKILL.md`.
fn is_sibling_skill_md(path: &str) -> bool {
    let parts: Vec<_> = path.split('/').collect();
    matches!(parts[..], ["..", name, SKILL_MD] if name != "..")
}

fn check_own(references: &[PathReference], report: &mut RuleReport) {
    let forms = [PathForm::Own, PathForm::Unplaced];
    for reference in dead_ends(references, &forms, |reference| &reference.path.candidates) {
        let other = if reference.correction().is_some() { ", but another skill has" } else { "" };
        let message = format!("the skill has no {}{other}", quoted(&reference.path.written));
        report_dead_end(reference, message, "add the file, or remove the path", report);
    }
}
