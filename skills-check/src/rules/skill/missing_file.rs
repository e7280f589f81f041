use std::collections::HashSet;

use skills_core::spec::SKILL_MD;
use skills_core::text::quoted;

use super::support::paths::{correct_path, correct_reference, report_left_out};
use crate::load::{Destination, Form, LoadedSkill, Reference};
use crate::rules::define::rule;
use crate::rules::report::{MAX_FINDINGS, Report};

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

fn check_left_out(skill: &LoadedSkill, report: &mut Report) {
    report_left_out(skill, report, |mention| !mention.is_link);
}

fn check_siblings(references: &[Reference], report: &mut Report) {
    // Any other path in backticks may be in the user's project.
    let names_skill = |reading: &String| matches!(reading.split('/').collect::<Vec<_>>()[..], ["..", name, SKILL_MD] if name != "..");
    let quoted_paths = references.iter().filter(|own| {
        own.path.form == Form::Backticks && own.path.readings.iter().any(names_skill)
    });
    let missing = quoted_paths.filter_map(|reference| match &reference.destination {
        Destination::Nowhere { correction } => Some((reference, correction)),
        _ => None,
    });
    for (reference @ Reference { page, path, .. }, correction) in missing.take(MAX_FINDINGS) {
        let finding = report.at(
            &page.source,
            path.span.clone(),
            format!("there is no skill at {}", quoted(&path.written)),
        );
        match correction {
            Some(correction) => correct_reference(finding, reference, correction),
            None => _ = finding.help("add the skill, or remove the path"),
        }
    }
}

fn check_own(references: &[Reference], report: &mut Report) {
    let mut seen = HashSet::new();
    let own = references.iter().filter(|own| matches!(own.path.form, Form::Own | Form::Unplaced));
    let missing = own.filter_map(|reference| match &reference.destination {
        Destination::Nowhere { correction }
            if correction.is_some() || seen.insert(&reference.path.readings) =>
        {
            Some((reference, correction))
        }
        _ => None,
    });
    for (reference @ Reference { page, path, .. }, correction) in missing.take(MAX_FINDINGS) {
        let other = if correction.is_some() { ", but another skill has" } else { "" };
        let finding = report.at(
            &page.source,
            path.span.clone(),
            format!("the skill has no {}{other}", quoted(&path.written)),
        );
        match correction {
            Some(correction) => correct_reference(finding, reference, correction),
            None => _ = finding.help("add the file, or remove the path"),
        }
    }
}
