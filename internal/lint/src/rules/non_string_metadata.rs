use skills_core::text::quoted;
use skills_core::value::ValueKind;
use skills_read::load::Fields;
use skills_read::rules::define::{MAX_FINDINGS, Report, rule};

rule! {
    /// A value under `metadata` is not a string.
    ///
    /// The specification maps strings to strings, and other parsers turn `1.10` into `1.1`. Quote
    /// the value, or flatten it.
    ///
    /// This is reported:
    ///
    /// ```yaml
    /// metadata:
    ///   version: 1.10
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```yaml
    /// metadata:
    ///   version: "1.10"
    /// ```
    "non-string-metadata", Allow;
    Fields(check)
}

fn check(fields: &Fields, report: &mut Report) {
    let Some(metadata) = fields.frontmatter.field("metadata") else { return };
    let others = metadata.value.entries().filter(|(_, value)| value.kind != ValueKind::String);
    for (key, value) in others.take(MAX_FINDINGS) {
        let span = key.span.clone().unwrap_or(metadata.span());
        let message =
            format!("metadata {} is {}, not a string", quoted(&key.text), value.describe());
        report.at(&fields.file, span, message).help("write it as quoted text");
    }
}
