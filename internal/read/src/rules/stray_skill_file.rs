use super::define::{Report, rule};
use crate::load::{Cause, Problem};

rule! {
    /// A file beside the skills, and in none of them, has a skill's frontmatter.
    ///
    /// Only a `SKILL.md` in a folder of its own is a skill, so this one is not embedded. The files
    /// in folders such as `agents/`, `commands/` and `templates/` look alike, and are not reported.
    ///
    /// This is reported:
    ///
    /// ```text
    /// skills/bread.md
    /// skills/notes/SKILL (2).md
    /// ```
    ///
    /// Move them:
    ///
    /// ```text
    /// skills/bread/SKILL.md
    /// skills/notes/SKILL.md
    /// ```
    "stray-skill-file", Warn;
    Problem(check)
}

fn check(problem: &Problem, report: &mut Report) {
    if let Cause::StraySkill { .. } = problem.cause {
        report.problem(problem, "this file reads like a skill, but is not embedded").help(
            "save it as `SKILL.md` in a folder named after the skill, or list it in `exclude`",
        );
    }
}
