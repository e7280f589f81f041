use skills_core::text::quoted;

use super::support::paths::correct_path;
use crate::load::LoadedSkill;
use crate::rules::define::rule;
use crate::rules::report::Report;

rule! {
    /// A path in prose or in a command nearly matches a bundled file: `FORMS.md` for `forms.md`, or
    /// `scripts/fill` for `scripts/fill.py`.
    ///
    /// The model will use it as written, and fail. A path that is like no bundled file is taken to
    /// be the user's own. The fix corrects the case of a Markdown file, a reference or a script.
    /// Other guesses are unsafe.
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
    Skill(check)
}

fn check(skill: &LoadedSkill, report: &mut Report) {
    for document in skill.documents() {
        for mention in &document.near_misses {
            let written = quoted(&document.source.text[mention.span.clone()]);
            let message =
                format!("the skill has no {written}, but it has {}", quoted(&mention.near.path));
            let finding = report.at(&document.source, mention.span.clone(), message);
            correct_path(finding, document, Some(mention.span.clone()), &mention.near);
        }
    }
}
