use super::define::{Report, rule};
use crate::load::{Cause, Problem};

rule! {
    /// A folder is a git submodule that was never checked out.
    ///
    /// The skills or files in it are not embedded.
    ///
    /// This leaves `skills/vendor` empty:
    ///
    /// ```text
    /// git clone URL
    /// ```
    ///
    /// Run this instead:
    ///
    /// ```text
    /// git clone --recurse-submodules URL
    /// ```
    "empty-submodule", Warn;
    Problem(check)
}

fn check(problem: &Problem, report: &mut Report) {
    if let Cause::EmptySubmodule = problem.cause {
        report
            .problem(problem, "this submodule is empty, so nothing in it is embedded")
            .help("run `git submodule update --init`");
    }
}
