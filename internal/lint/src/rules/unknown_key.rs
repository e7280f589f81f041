use skills_core::spec::{Key, ValueShape};
use skills_core::text::quoted;
use skills_read::diagnostic::Overlap;
use skills_read::load::Fields;
use skills_read::rules::define::{MAX_FINDINGS, Report, rule};
use skills_read::rules::misspelled_key;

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
        let meant = misspelled_key::meant_key(fields, key);
        let help = match Key::find(key).or(meant) {
            // Under `metadata` it has no effect, and the skill would be offered after all.
            Some(Key { shape: ValueShape::Flag, .. }) => {
                "a client that refuses this key cannot restrict the skill; leave the skill out of what you give that client"
            }
            Some(_) => "clients read this key only here; allow this rule, or do without it",
            None => "move it under `metadata`",
        };
        let finding = report.at(&fields.file, field.key_span, message).help(help);
        if misspelled_key::has_odd_space(key) {
            finding.overlaps.push(Overlap::Any(&misspelled_key::RULE));
        } else if meant.is_some() {
            finding.overlaps.push(Overlap::AsSevere(&misspelled_key::RULE));
        }
    }
}
