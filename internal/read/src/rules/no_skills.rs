use super::define::{Report, rule};
use crate::load::{Cause, Problem};

rule! {
    /// No `SKILL.md` was found at all.
    ///
    /// A wrong path would otherwise build a program with no skills. Check the path, which is
    /// relative to the package's `Cargo.toml`, or add a skill with `cargo skills new NAME`.
    ///
    /// This is reported:
    ///
    /// ```text
    /// include_skills!("skill")     when the folder is called skills
    /// ```
    "no-skills", Deny;
    Problem(check)
}

fn check(problem: &Problem, report: &mut Report) {
    let message = match problem.cause {
        Cause::NoSkills { exists: true } => "no SKILL.md was found in this folder",
        Cause::NoSkills { exists: false } => "this folder does not exist, so there are no skills",
        _ => return,
    };
    report
        .problem(problem, message)
        .help("check the path, or add a skill with `cargo skills new NAME`");
}
