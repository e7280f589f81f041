use crate::diagnostic::Location;
use crate::load::{Cause, Problem};
use crate::rules::define::rule;
use crate::rules::report::Report;

rule! {
    /// A `SKILL.md` has no frontmatter between two `---` lines.
    ///
    /// Without a description, no agent can tell when to use the skill. This is an error at every
    /// level.
    ///
    /// This is reported:
    ///
    /// ```markdown
    /// ---
    /// name: notes
    /// description: Turns meeting notes into action items.
    ///
    /// List each action.
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```markdown
    /// ---
    /// name: notes
    /// description: Turns meeting notes into action items.
    /// ---
    /// List each action.
    /// ```
    "missing-frontmatter", Deny;
    Problem(check)
}

fn check(problem: &Problem, report: &mut Report) {
    const START: &str =
        "start it with a `---` line, then `name:` and `description:`, then another `---`";
    let (message, help) = match (&problem.cause, &problem.location) {
        (Cause::UnclosedFrontmatter, _) => {
            ("the frontmatter is never closed", "end it with a line that has only `---`")
        }
        (Cause::NoFrontmatter, Location::Span(source, _)) if source.text.trim().is_empty() => {
            ("this file is empty", START)
        }
        (Cause::NoFrontmatter, _) => ("this file has no frontmatter", START),
        _ => return,
    };
    report.problem(problem, message).help(help);
}
