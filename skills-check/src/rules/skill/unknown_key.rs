use skills_core::spec::Key;
use skills_core::text::quoted;

use super::misspelled_key;
use crate::load::Fields;
use crate::rules::define::rule;
use crate::rules::report::{MAX_FINDINGS, Overlap, Report};

rule! {
    /// A key is not one of the six in the specification.
    ///
    /// Most clients accept or ignore other keys. The reference validator and Anthropic's packager
    /// refuse them.
    ///
    /// This is reported:
    ///
    /// ```yaml
    /// author: docs-team
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```yaml
    /// metadata:
    ///   author: docs-team
    /// ```
    "unknown-key", Allow, Spec => Deny, Anthropic => Deny;
    Fields(check)
}

fn check(fields: &Fields, report: &mut Report) {
    let unknown = fields
        .frontmatter
        .fields()
        .filter(|field| !Key::find(&field.key.text).is_some_and(|key| key.is_standard));
    for field in unknown.take(MAX_FINDINGS) {
        let key = &field.key.text;
        let message = format!("{} is not a key of the specification", quoted(key));
        let finding =
            report.at(&fields.source, field.key_span, message).help("move it under `metadata`");
        if misspelled_key::has_odd_space(key) {
            finding.overlaps(Overlap::Any(&misspelled_key::RULE));
        } else if misspelled_key::meant_key(fields, key).is_some() {
            finding.overlaps(Overlap::AsSevere(&misspelled_key::RULE));
        }
    }
}
