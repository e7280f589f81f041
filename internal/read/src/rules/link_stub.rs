use skills_core::text::quoted;

use super::define::{Report, rule};
use crate::load::{Cause, Problem};

rule! {
    /// A file contains only a path, as when git checks out a symbolic link as text.
    ///
    /// What the link led to is not embedded. Git does this on Windows unless `core.symlinks` is on.
    ///
    /// This is reported:
    ///
    /// ```text
    /// skills/notes/scripts     a file with the text ../common/scripts
    /// ```
    "link-stub", Warn;
    Problem(check)
}

fn check(problem: &Problem, report: &mut Report) {
    if let Cause::LinkStub { target } = &problem.cause {
        let message =
            format!("this looks like a link to {} that was checked out as text", quoted(target));
        report
            .problem(problem, message)
            .help("set `core.symlinks` in git and check it out again, or copy the target here");
    }
}
