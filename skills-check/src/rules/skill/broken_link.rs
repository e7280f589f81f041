use std::collections::HashSet;

use skills_core::text::quoted;

use super::support::paths::correct_path;
use crate::load::{LoadedSkill, Target};
use crate::rules::define::rule;
use crate::rules::report::{MAX_FINDINGS, Report};

rule! {
    /// A Markdown link or image names a file that is not in the skill. Case counts on every system.
    ///
    /// The model will ask for the file and get an error. Links in code, placeholders, and links in
    /// files under `assets/`, `templates/` or `examples/` are taken for samples unless they nearly
    /// match a file. The fix corrects case and slashes. Other guesses are unsafe.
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
    Skill(check)
}

fn check(skill: &LoadedSkill, report: &mut Report) {
    for document in skill.documents() {
        // One target that is wrong in many places is one mistake, unless each can be fixed.
        let mut seen = HashSet::new();
        let broken = document.links.iter().filter_map(|(link, target)| match target {
            Target::Missing(near) if near.is_some() || seen.insert(&link.path) => {
                Some((link, near))
            }
            _ => None,
        });
        for (link, near) in broken.take(MAX_FINDINGS) {
            let message = format!("the link to {} names no file in the skill", quoted(&link.path));
            let finding = report.at(&document.source, link.marked(), message);
            match near {
                Some(near) => correct_path(finding, document, link.path_span.clone(), near),
                None => _ = finding.help("add the file, or remove the link"),
            }
        }
    }
}
