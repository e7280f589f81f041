use super::define::{Report, rule};
use crate::load::Fields;
use crate::syntax::invocation::{FROM_MODEL, FROM_USER, Restriction};

rule! {
    /// `disable-model-invocation: true` or `user-invocable: false` is under `metadata`, inside
    /// another value, or outside the frontmatter.
    ///
    /// It still restricts the skill here. Other clients look for it only among the top keys, and
    /// would offer the skill.
    ///
    /// This is reported:
    ///
    /// ```yaml
    /// metadata:
    ///   disable-model-invocation: true
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```yaml
    /// disable-model-invocation: true
    /// ```
    "misplaced-key", Warn;
    Fields(check)
}

fn check(fields: &Fields, report: &mut Report) {
    for restriction @ Restriction { key, value } in [FROM_MODEL, FROM_USER] {
        if let Some(span) = restriction.misplaced(&fields.file.text, &fields.frontmatter) {
            report.at(&fields.file, span, format!("other clients ignore `{key}` here")).help(
                format!("write `{key}: {value}` as a top key of the frontmatter, with no indent"),
            );
        }
    }
}
