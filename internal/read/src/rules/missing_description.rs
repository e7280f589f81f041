use skills_core::text::quoted;

use super::define::{Report, rule};
use crate::load::{Description, Fields};

rule! {
    /// The frontmatter has no `description`, or an empty one.
    ///
    /// It is all that a model knows of a skill before loading it. If you allow this rule, the
    /// description is empty.
    ///
    /// This is reported:
    ///
    /// ```yaml
    /// description:
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```yaml
    /// description: Turns notes into action items. Use when the user shares notes.
    /// ```
    "missing-description", Deny;
    Fields(check)
}

fn check(fields: &Fields, report: &mut Report) {
    if !matches!(fields.description(), Description::Missing) {
        return;
    }
    let after_key = &fields.file.text[fields.frontmatter.span_of("description").end..];
    let help = match after_key.lines().next().unwrap_or_default().trim_start_matches([':', ' ']) {
        lost if lost.starts_with('#') => format!("{} is a comment; put it in quotes", quoted(lost)),
        _ => "say what the skill does, and when to use it".into(),
    };
    report.at_key(fields, "description", "the skill has no `description`").help(help);
}
