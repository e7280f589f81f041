use std::collections::HashSet;

use skills_core::text::quoted;

use super::define::{LeftOutPath, MAX_FINDINGS, Report, rule};
use super::git_mismatch;
use super::support::{include_or_exclude, why};
use crate::diagnostic::Overlap;
use crate::load::{LeftOutReason, LoadedSkill, RecordedIn};

rule! {
    /// A file, a folder or a whole skill does not ship, and nothing shows that you meant that.
    ///
    /// A name that starts with a dot is left out, and so is what a `.gitignore` matches. Put it in
    /// `include` to ship it, or in `exclude` to say that it should stay out. Nothing is reported if
    /// the skill's own `.gitignore` matches it. What a tool left behind is reported only if the text
    /// names it. For a file that `skills.lock` records, this is an error at every level.
    ///
    /// This is reported:
    ///
    /// ```text
    /// skills/lint/.eslintrc.json
    /// ```
    ///
    /// Under `assets/`, `templates/` or `examples/`, it ships:
    ///
    /// ```text
    /// skills/lint/assets/.eslintrc.json
    /// ```
    "left-out-file", Warn;
    LeftOut(check), Skill(check_named_leftovers)
}

fn check(LeftOutPath { left_out, path, glob }: &LeftOutPath, report: &mut Report) {
    let is_locked = left_out.recorded_in == Some(RecordedIn::LockFile);
    if left_out.reason == LeftOutReason::Secret && !is_locked {
        return;
    }
    let start = if is_locked { "skills.lock records this, but it" } else { "this" };
    let message = format!("{start} {}", why(left_out, report));
    let help = if left_out.path.ends_with('/') && !left_out.reason.yields_to_globs() {
        format!(
            "give `include` the exact path of each file in it, or add {}",
            report.exclusion(path)
        )
    } else {
        include_or_exclude(glob, report)
    };
    let finding = report.at_path(path, message).help(help).fatal_if(is_locked);
    if left_out.recorded_in == Some(RecordedIn::Git) {
        finding.overlaps.push(Overlap::Any(&git_mismatch::RULE));
    }
}

fn check_named_leftovers(skill: &LoadedSkill, report: &mut Report) {
    let mut seen = HashSet::new();
    for document in skill.documents() {
        for mention in document.left_out_mentions.iter().filter(|mention| mention.is_of_leftover())
        {
            if seen.len() < MAX_FINDINGS && seen.insert(&mention.path) {
                let message =
                    format!("{} is left out, because {}", quoted(&mention.path), mention.left_out);
                let help = include_or_exclude(&report.glob_of(skill, &mention.path), report);
                report.at(&document.file, mention.span.clone(), message).help(help);
            }
        }
    }
}
