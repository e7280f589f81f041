use std::collections::HashSet;

use skills_core::text::quoted;

use crate::load::{LoadedSkill, Target};
use crate::rules::define::rule;
use crate::rules::report::{MAX_FINDINGS, Report};

rule! {
    /// A Markdown link leads out of the skill's folder.
    ///
    /// A skill is embedded, extracted and installed alone, so the target will not be there. Bundle
    /// the file, or name the other skill in words.
    ///
    /// This is reported:
    ///
    /// ```markdown
    /// Read [the guide](../../docs/guide.md).
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```markdown
    /// Read [the guide](references/guide.md).
    /// ```
    "link-leaves-skill", Warn;
    Skill(check)
}

fn check(skill: &LoadedSkill, report: &mut Report) {
    for document in skill.documents() {
        let mut seen = HashSet::new();
        let leaving = document
            .links
            .iter()
            .filter(|(link, target)| matches!(target, Target::Outside) && seen.insert(&link.path));
        for (link, _) in leaving.take(MAX_FINDINGS) {
            let message = format!("the link to {} leads out of the skill", quoted(&link.path));
            report
                .at(&document.source, link.marked(), message)
                .help("bundle the file, or name the other skill in words");
        }
    }
}
