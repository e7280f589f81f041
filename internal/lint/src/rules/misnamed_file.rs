use skills_core::spec::SKILL_MD;
use skills_read::diagnostic::{FixAction, Safety};
use skills_read::load::{LoadedSkill, PlaceKind};
use skills_read::rules::define::{Report, rule};

rule! {
    /// A skill's file is named `skill.md`, `SKILL.md.txt` or the like.
    ///
    /// It is read here, but most clients look for exactly `SKILL.md`. The fix renames it.
    ///
    /// This is reported:
    ///
    /// ```text
    /// skills/notes/Skill.md
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```text
    /// skills/notes/SKILL.md
    /// ```
    "misnamed-file", Warn, Anthropic => Deny;
    Skill(check)
}

fn check(skill: &LoadedSkill, report: &mut Report) {
    let Some(file) = &skill.skill_md else { return };
    if skill.place.kind == PlaceKind::File {
        return;
    }
    if let Some(name) = file.path.file_name().filter(|name| *name != SKILL_MD) {
        let message =
            format!("this file is named `{}`, which most clients do not look for", name.display());
        report
            .at_path(&file.path, message)
            .help("rename it to `SKILL.md`")
            .fix(Safety::Safe, FixAction::Rename(SKILL_MD));
    }
}
