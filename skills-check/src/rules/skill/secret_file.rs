use crate::load::{Cause, Problem};
use crate::rules::define::rule;
use crate::rules::report::RuleReport;

rule! {
    /// A skill contains a `.env` file, a private key, or a file such as `credentials.json`.
    ///
    /// Anyone with the binary could read it, so it is left out, whatever this rule's level. One that
    /// git ignores is not reported. It also warns if git cannot be run to say what it ignores.
    ///
    /// This is reported:
    ///
    /// ```text
    /// skills/deploy/.env
    /// ```
    ///
    /// A sample is bundled:
    ///
    /// ```text
    /// skills/deploy/.env.example
    /// ```
    "secret-file", Warn;
    Problem(check)
}

fn check(problem: &Problem, report: &mut RuleReport) {
    if let Cause::Secret = problem.cause {
        report
            .problem(problem, "this file looks like a secret, and is left out of the skill")
            .help("move it out of the skills directory, or list it in `exclude`");
    } else if let Cause::PrivateShared(left_out) = &problem.cause {
        report
            .problem(problem, format!("this shared file is left out, because {left_out}"))
            .help("if it is meant to ship, put a copy in its place");
    } else if let Cause::GitFailed(error) = &problem.cause {
        report
            .problem(
                problem,
                format!("git cannot say what it ignores here, so private files may ship: {error}"),
            )
            .help("install git, or list such files in `exclude`");
    }
}
