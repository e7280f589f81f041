use bytesize::ByteSize;
use skills_core::spec::{MAX_DEPTH, MAX_FILES, MAX_SKILLS};

use super::define::{Report, rule};
use crate::config::Size;
use crate::diagnostic::Profile;
use crate::load::{Cause, LoadedSkill, Problem};

rule! {
    /// Something is larger or deeper than the limits allow.
    ///
    /// The limits keep a stray file from stalling a build: `SKILL.md` 4 MiB, frontmatter 64 KiB, a
    /// file 64 MiB, a skill 512 MiB or 50,000 files, 50,000 skills, YAML and folders 32 deep, and
    /// 10,000 YAML nodes or 64 times the text after aliases. Raise a size in
    /// `[package.metadata.skills.limits]`. Allowing this rule does not lift a limit.
    ///
    /// This is reported:
    ///
    /// ```text
    /// skills/notes/recording.mp4     80 MiB
    /// ```
    "limit-exceeded", Deny;
    Problem(check), Skill(check_upload)
}

/// An upload to Anthropic's Skills API must be smaller.
const MAX_UPLOAD: ByteSize = ByteSize::mb(30);

fn check(problem: &Problem, report: &mut Report) {
    let too_many = |limit, things| {
        (
            format!("this folder has more than the limit of {limit} {things}"),
            "leave some out with `exclude`".into(),
        )
    };
    let (message, help): (String, String) = match &problem.cause {
        Cause::TooLarge { what, size, limit } => {
            let (subject, key) = match what {
                Size::SkillMd => ("this SKILL.md", "skill-md-size"),
                Size::Frontmatter => ("the frontmatter", "frontmatter-size"),
                Size::File => ("this file", "file-size"),
                Size::Skill => ("this skill", "skill-size"),
            };
            (
                format!("{subject} has {size} bytes, over the limit of {limit}"),
                format!("shrink it, or raise `{key}` in [package.metadata.skills.limits]"),
            )
        }
        Cause::TooManySkills => too_many(MAX_SKILLS, "skills"),
        Cause::TooManyFiles => too_many(MAX_FILES, "files"),
        Cause::TooDeep => (
            format!("folders nest deeper than the limit of {MAX_DEPTH} levels"),
            "move it up, or leave it out with `exclude`".into(),
        ),
        Cause::YamlOverLimit(message) => {
            (message.clone(), "move the data to a file of its own".into())
        }
        _ => return,
    };
    report.problem(problem, message).help(help);
}

fn check_upload(skill: &LoadedSkill, report: &mut Report) {
    let skill_md_size = skill.skill_md.as_ref().map_or(0, |file| file.bytes().len() as u64);
    let resources_size: u64 = skill.files.iter().map(|file| file.size).sum();
    let total = ByteSize::b(skill_md_size + resources_size);
    if report.profile == Profile::Anthropic && total >= MAX_UPLOAD {
        let total = total.display().si();
        report.at_path(
            &skill.place.dir,
            format!("this skill has {total}, and an upload must be under 30 MB"),
        );
    }
}
