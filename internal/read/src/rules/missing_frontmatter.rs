use super::define::{Report, rule};
use super::lfs_pointer::POINTER_START;
use crate::diagnostic::{Edit, FixAction, Location, Profile, Safety};
use crate::load::{Cause, Fields, Problem};

rule! {
    /// A `SKILL.md` has no frontmatter between two `---` lines.
    ///
    /// Without a description, no agent can tell when to use the skill. This is an error at every
    /// level. The `anthropic` profile also reports a space after the opening `---`, as Anthropic's
    /// validator does.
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
    Problem(check), Fields(check_opening)
}

fn check(problem: &Problem, report: &mut Report) {
    const START: &str =
        "start it with a `---` line, then `name:` and `description:`, then another `---`";
    let (message, help) = match (&problem.cause, &problem.location) {
        (Cause::UnclosedFrontmatter, _) => {
            ("the frontmatter is never closed", "end it with a line that has only `---`")
        }
        (Cause::NoFrontmatter, Location::Span(file, _)) if file.text.trim().is_empty() => {
            ("this file is empty", START)
        }
        (Cause::NoFrontmatter, Location::Span(file, _)) if file.text.starts_with(POINTER_START) => {
            ("this is a Git LFS pointer, and not the file itself", "run `git lfs pull`")
        }
        (Cause::NoFrontmatter, _) => ("this file has no frontmatter", START),
        _ => return,
    };
    report.problem(problem, message).help(help);
}

fn check_opening(fields: &Fields, report: &mut Report) {
    let delimiters = &fields.frontmatter.delimiters;
    let blanks = delimiters.opening.end..delimiters.yaml.start - 1;
    if report.profile == Profile::Anthropic && !blanks.is_empty() {
        let message =
            "Anthropic's validator finds no frontmatter, because a space follows this `---`";
        report
            .at(&fields.file, blanks.clone(), message)
            .help("remove it")
            .fix(Safety::Safe, FixAction::Body(vec![Edit::new(blanks, "")]));
    }
}
