use super::define::{Report, rule};
use crate::diagnostic::{Edit, FixAction, Safety};
use crate::load::{Cause, Fields, Problem};
use crate::syntax::invocation::{FROM_MODEL, FROM_USER};

rule! {
    /// The frontmatter is not valid YAML.
    ///
    /// Most clients drop such a skill without a message. The usual causes are an unquoted `: `,
    /// inner quotes, lines after a closing quote, and a leading `@` or backtick. Where the meaning
    /// is clear the value is recovered, and the fix quotes it. Otherwise this is an error at every
    /// level.
    ///
    /// This is reported:
    ///
    /// ```yaml
    /// description: Reviews notes in two passes: owners, then dates.
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```yaml
    /// description: "Reviews notes in two passes: owners, then dates."
    /// ```
    "invalid-yaml", Deny;
    Problem(check_unparsed), Fields(check_recovered)
}

fn check_unparsed(problem: &Problem, report: &mut Report) {
    if let Cause::InvalidYaml(reason) = &problem.cause {
        report.problem(problem, format!("the frontmatter is not valid YAML: {reason}")).help(
            "check the indentation, each quote and bracket, and that no `---` is missing above",
        );
    }
}

fn check_recovered(fields: &Fields, report: &mut Report) {
    let text = &fields.file.text;
    for repair in &fields.frontmatter.repairs {
        let finding = report.at(&fields.file, repair.span.clone(), &repair.problem);
        // Quotes would make plain text of a flag that has run into the line above it.
        let glued = [FROM_MODEL, FROM_USER].into_iter().find(|restriction| {
            let span = restriction.misplaced(text, &fields.frontmatter);
            span.is_some_and(|span| repair.span.contains(&span.start))
        });
        match glued {
            Some(flag) => {
                finding.help(format!("put `{}` on a line of its own, with no indent", flag.key))
            }
            None => finding.help(repair.help).fix(
                Safety::unsafe_if(repair.is_guess),
                FixAction::Repair(Edit::new(repair.span.clone(), &repair.replacement)),
            ),
        };
    }
}
