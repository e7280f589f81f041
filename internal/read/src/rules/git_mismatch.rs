use super::define::{LeftOutPath, Report, rule};
use super::support::{include_or_exclude, why};
use crate::config::exact_glob;
use crate::load::{Cause, Problem, RecordedIn};

rule! {
    /// Git disagrees with the `.gitignore` files about a file of a skill.
    ///
    /// Only those files decide what ships, so that a copy without `.git` gives the same binary. If
    /// git ignores a file by `.git/info/exclude` or by your global settings, it would ship from this
    /// machine and from no clone. If git tracks a file that a `.gitignore` matches, it would be
    /// missing though it is committed. Without git, or with this rule at `allow`, git is not asked.
    ///
    /// This is reported if only `.git/info/exclude` has the file:
    ///
    /// ```text
    /// skills/notes/scratch.md
    /// ```
    ///
    /// Put it in a `.gitignore` or in `exclude`, or else in `include`.
    "git-mismatch", Deny;
    LeftOut(check_tracked), Problem(check_ignored_here)
}

fn check_ignored_here(problem: &Problem, report: &mut Report) {
    if let Cause::IgnoredOnlyHere { path_in_source } = &problem.cause {
        let help = include_or_exclude(&exact_glob(path_in_source), report);
        report
            .problem(problem, "git ignores this, so it would ship from this machine alone")
            .help(format!("add it to a .gitignore; or, {help}"));
    }
}

fn check_tracked(LeftOutPath { left_out, path, glob }: &LeftOutPath, report: &mut Report) {
    if left_out.recorded_in == Some(RecordedIn::Git) {
        let message = format!("git tracks this, but it {}", why(left_out, report));
        let help = include_or_exclude(glob, report);
        report.at_path(path, message).help(help);
    }
}
