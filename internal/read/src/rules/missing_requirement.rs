use skills_core::declared::REQUIRES_SKILLS;
use skills_core::text::quoted;

use super::define::{MAX_FINDINGS, Report, UNDER_TABLE, list_line, rule};
use crate::diagnostic::{Edit, FixAction, Safety};
use crate::load::{DeclaredName, Identity, SkillNames};

rule! {
    /// A name under `requires-skills` is neither that of a skill in the set, nor in `external`.
    ///
    /// `install`, `add` and `pack` bring a skill together with those that it requires, and could not
    /// bring this one. Skills that are loaded at run time are not checked, since another source may
    /// have the skill.
    ///
    /// This is reported if no skill is called `plans`:
    ///
    /// ```text
    /// metadata:
    ///   requires-skills: plans
    /// ```
    ///
    /// Correct the name, or add the skill. If it comes from somewhere else, say so in `Cargo.toml`:
    ///
    /// ```toml
    /// [package.metadata.skills]
    /// external = ["plans"]
    /// ```
    "missing-requirement", Deny;
    Requirements(check)
}

fn check(skill: &Identity, names: &SkillNames, report: &mut Report) {
    report_missing(skill, REQUIRES_SKILLS, names, report);
}

/// Reports each name that `keys` lead to under `metadata`, and that the set lacks.
pub fn report_missing(skill: &Identity, keys: &[&str], names: &SkillNames, report: &mut Report) {
    let missing = skill
        .required
        .iter()
        .filter(|required| required.keys == keys && names.lacks(&required.name));
    for DeclaredName { name, span, .. } in missing.take(MAX_FINDINGS) {
        let message = format!("this requires {}, and there is no such skill", quoted(name));
        let help = help(name, &names.near(name), report);
        let finding = report.at(&skill.file, span.clone(), message).help(help);
        if let Some(new_name) = names.renamed.get(name.as_str()) {
            finding.help(format!("it is now called {}", quoted(new_name)));
            if skill.file.text.get(span.clone()) == Some(name) {
                let edit = Edit::new(span.clone(), *new_name);
                finding.fix(Safety::Unsafe, FixAction::fields(edit, &["metadata"]));
            }
        }
    }
}

/// What to do about the missing skill that is `written` so.
pub fn help(written: &str, near: &[String], report: &Report) -> String {
    let external: Vec<_> = report.settings.external.iter().map(ToString::to_string).collect();
    let line = list_line("external", &external, written);
    let declare = format!("if it comes from elsewhere, add {line} {UNDER_TABLE}");
    if near.is_empty() {
        return declare;
    }
    let near: Vec<_> = near.iter().map(|name| quoted(name)).collect();
    format!("did you mean {}? Or, {declare}", near.join(" or "))
}
