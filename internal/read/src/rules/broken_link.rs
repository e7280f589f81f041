use skills_core::text::quoted;

use super::define::rule;
use super::support::paths::{correct_path, dead_ends, report_dead_end, report_left_out};
use crate::load::{LinkTarget, LoadedSkill, PathForm, PathReference};
use crate::rules::report::{MAX_FINDINGS, RuleReport};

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

fn check_mistyped(skill: &LoadedSkill, report: &mut RuleReport) {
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
            correct_path(finding, document, link.path_span.clone(), near);
        }
    }
}

fn check_left_out(skill: &LoadedSkill, report: &mut RuleReport) {
    report_left_out(skill, report, |mention| mention.is_link);
}

fn check_missing(references: &[PathReference], report: &mut RuleReport) {
    for in_file in references.chunk_by(|a, b| std::ptr::eq(a.document, b.document)) {
        let broken = dead_ends(in_file, PathForm::Link, |reference| &reference.path.written);
        for reference in broken {
            let message = message(&reference.path.written);
            report_dead_end(reference, message, "add the file, or remove the link", report);
        }
    }
}

fn message(written: &str) -> String {
    let place = if written.starts_with("../") { "" } else { " in the skill" };
    format!("the link to {} names no file{place}", quoted(written))
}
