use super::define::rule;
use super::support::left_out::{
    LeftOutPath, check_each_file, check_whole_skill, include_or_exclude, why,
};
use crate::config::exact_glob;
use crate::load::{Cause, LoadedSkill, Problem, RecordedIn};
use crate::rules::report::RuleReport;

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
    Skill(check_files), Problem(check_problem)
}

fn check_files(skill: &LoadedSkill, report: &mut RuleReport) {
    check_each_file(skill, report, check_tracked);
}

fn check_problem(problem: &Problem, report: &mut RuleReport) {
    check_whole_skill(problem, report, check_tracked);
    if let Cause::IgnoredOnlyHere { path_in_source } = &problem.cause {
        let help = include_or_exclude(&exact_glob(path_in_source), report);
        report
            .problem(problem, "git ignores this, so it would ship from this machine alone")
            .help(format!("add it to a .gitignore; or, {help}"));
    }
}

fn check_tracked(LeftOutPath { left_out, path, glob }: &LeftOutPath, report: &mut RuleReport) {
    if left_out.recorded_in == Some(RecordedIn::Git) {
        let message = format!("git tracks this, but it {}", why(left_out, report));
        let help = include_or_exclude(glob, report);
        report.at_path(path, message).help(help);
    }
}
