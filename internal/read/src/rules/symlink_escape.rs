use skills_core::text::quoted;

use super::define::{Report, rule};
use crate::diagnostic::SharedCause;
use crate::load::{Cause, Problem};

rule! {
    /// A resource is a link that leads outside both its skill and the skills directory.
    ///
    /// It could carry any file of the build machine into the binary. Copy the file into the skill.
    /// At `warn` or `allow` the link is followed. A skill's own folder may be a link to anywhere.
    ///
    /// This is reported:
    ///
    /// ```text
    /// skills/notes/config.toml -> ../../../private/config.toml
    /// ```
    "symlink-escape", Deny, Spec => Warn;
    Problem(check)
}

fn check(problem: &Problem, report: &mut Report) {
    const HELP_FOR_MANY: &str = "copy the file into the skills directory, or set \
        `symlink-escape = \"allow\"` under `[package.metadata.skills.lints]`";
    let Cause::OutsideLink { target } = &problem.cause else { return };
    let target = quoted(&target.to_string_lossy());
    let message = format!("the link to {target} leads outside the skills directory");
    let statement = format!("lead to {target}, which is outside the skills directory");
    let finding = report.problem(problem, message).help("copy the file into the skill");
    finding.shared_cause = Some(SharedCause::of_links(statement, HELP_FOR_MANY.into()));
}
