use std::collections::HashSet;
use std::sync::Arc;

use skills_core::text::quoted;

use super::define::{MAX_FINDINGS, Report, rule};
use super::support::{offer, report_dead_end, report_left_out};
use crate::load::{LinkTarget, LoadedSkill, PathForm, Reference};

rule! {
    /// A Markdown link or image names a file that does not exist, or does not ship. Case counts on every system.
    ///
    /// The model will ask for the file and get an error. Links in code, placeholders, and links in
    /// files under `assets/`, `templates/` or `examples/` are taken for samples unless they nearly
    /// match a file. The fix corrects case, slashes, and
    /// the number of `../` before another skill. Other guesses, such as the one bundled file with
    /// the same name, are unsafe.
    ///
    /// This is reported:
    ///
    /// ```markdown
    /// Read [the guide](references/Guide.md).
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```markdown
    /// Read [the guide](references/guide.md).
    /// ```
    "broken-link", Warn;
    Skill(check_mistyped), Skill(check_left_out), References(check_missing)
}

fn check_mistyped(skill: &LoadedSkill, report: &mut Report) {
    // A shared file has no skill of its own for its links to be in.
    if skill.skill_md.is_none() {
        return;
    }
    for document in skill.documents() {
        let mistyped = document.links.iter().filter_map(|(link, target)| match target {
            LinkTarget::Mistyped(near) => Some((link, near)),
            _ => None,
        });
        for (link, near) in mistyped.take(MAX_FINDINGS) {
            let finding = report.at(&document.file, link.marked(), message(&link.path));
            offer(finding, if document.is_linked { None } else { link.path_span.clone() }, near);
        }
    }
}

fn check_left_out(skill: &LoadedSkill, report: &mut Report) {
    report_left_out(skill, report, |mention| mention.is_link);
}

fn check_missing(references: &[Reference], report: &mut Report) {
    for in_file in references.chunk_by(|a, b| Arc::ptr_eq(&a.path.file, &b.path.file)) {
        check_missing_in_file(in_file, report);
    }
}

/// One target that is wrong in many places is one mistake, unless each place can be fixed.
fn check_missing_in_file(references: &[Reference], report: &mut Report) {
    let mut seen = HashSet::new();
    let mut counted = 0;
    for reference in references {
        let written = &reference.path.written;
        if reference.path.form != PathForm::Link || !reference.leads_nowhere() {
            continue;
        }
        if !reference.has_allow_comment() {
            if counted == MAX_FINDINGS {
                return;
            }
            if reference.correction().is_none() && !seen.insert(written) {
                continue;
            }
            counted += 1;
        }
        report_dead_end(reference, message(written), "add the file, or remove the link", report);
    }
}

fn message(written: &str) -> String {
    let place = if written.starts_with("../") { "" } else { " in the skill" };
    format!("the link to {} names no file{place}", quoted(written))
}
