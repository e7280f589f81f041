use skills_core::text::quoted;

use super::define::{Report, rule};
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
    if let Cause::OutsideLink { target } = &problem.cause {
        let target = quoted(&target.to_string_lossy());
        report
            .problem(problem, format!("the link to {target} leads outside the skills directory"))
            .help("copy the file into the skill")
            .shares_target(
                format!("lead to {target}, which is outside the skills directory"),
                "copy the file into the skills directory, or set `symlink-escape = \"allow\"` under `[package.metadata.skills.lints]`".into(),
            );
    }
}
