use skills_core::path;
use skills_core::spec::SKILL_MD;

use crate::load::LoadedSkill;
use crate::rules::define::rule;
use crate::rules::report::Report;

rule! {
    /// A skill has another `SKILL.md` in a subfolder.
    ///
    /// That one is bundled as a resource, and is not offered as a skill.
    ///
    /// This is reported:
    ///
    /// ```text
    /// skills/notes/SKILL.md
    /// skills/notes/agenda/SKILL.md
    /// ```
    ///
    /// Move it beside its parent:
    ///
    /// ```text
    /// skills/notes/SKILL.md
    /// skills/agenda/SKILL.md
    /// ```
    "nested-skill", Warn;
    Skill(check)
}

fn check(skill: &LoadedSkill, report: &mut Report) {
    for file in skill.files.iter().filter(|file| path::split(&file.path).1 == SKILL_MD) {
        let message = "this skill is inside another, so it is only bundled as a resource";
        report
            .at_path(&skill.place.dir.join(&file.path), message)
            .help("move its folder beside the outer skill");
    }
}
