use skills_core::text::quoted;

use super::define::{MAX_FINDINGS, Report, rule};
use crate::load::Fields;

rule! {
    /// A key is given twice in one map.
    ///
    /// Some parsers keep the first value, some the last, and some refuse the file. If you allow
    /// this rule, the last is kept.
    ///
    /// This is reported:
    ///
    /// ```yaml
    /// allowed-tools: Read
    /// allowed-tools: Grep
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```yaml
    /// allowed-tools: Read Grep
    /// ```
    "duplicate-key", Deny;
    Fields(check)
}

fn check(fields: &Fields, report: &mut Report) {
    for key in fields.frontmatter.duplicates.iter().take(MAX_FINDINGS) {
        let span = key.span.clone().unwrap_or(fields.frontmatter.delimiters.opening.clone());
        let message = format!("{} is given more than once", quoted(&key.text));
        report.at(&fields.file, span, message).help("remove one of them");
    }
}
