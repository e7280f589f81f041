use skills_core::path;
use skills_core::spec::{SKILL_MD, is_eval};
use skills_read::load::LoadedSkill;
use skills_read::rules::define::{MAX_FINDINGS, Report, rule};

rule! {
    /// The skill has more than 200 files, or a second `SKILL.md`.
    ///
    /// claude.ai is reported to refuse both, though Anthropic's Skills API takes them.
    ///
    /// This is reported:
    ///
    /// ```text
    /// skills/notes/SKILL.md
    /// skills/notes/agenda/SKILL.md
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```text
    /// skills/notes/SKILL.md
    /// skills/notes/references/agenda.md
    /// ```
    "upload-limit", Allow, Anthropic => Warn;
    Skill(check)
}

const MAX_FILES: usize = 200;

fn check(skill: &LoadedSkill, report: &mut Report) {
    let Some(skill_md) = &skill.skill_md else { return };
    let has = |path: &str| skill.index.has(path);
    let packed: Vec<_> = skill.files.iter().filter(|file| !is_eval(&file.path, has)).collect();
    if packed.len() >= MAX_FILES {
        let with_skill_md = packed.len() + 1;
        let message =
            format!("this skill has {with_skill_md} files, and claude.ai takes {MAX_FILES}");
        report
            .at_path(&skill_md.path, message)
            .help("join some files, or leave them out with `exclude`");
    }
    let nested =
        packed.iter().filter(|file| path::split(&file.path).1.eq_ignore_ascii_case(SKILL_MD));
    for file in nested.take(MAX_FINDINGS) {
        let path = skill.place.dir.join(&file.path);
        report
            .at_path(&path, "claude.ai takes only one SKILL.md in a skill")
            .help("rename this one");
    }
}
