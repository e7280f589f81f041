use skills_core::text::quoted;

use super::support::naming::at_name;
use crate::load::Fields;
use crate::rules::define::rule;
use crate::rules::report::RuleReport;

rule! {
    /// The `name` contains `anthropic` or `claude`.
    ///
    /// Anthropic's Skills API refuses to upload it.
    ///
    /// This is reported:
    ///
    /// ```yaml
    /// name: claude-notes
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```yaml
    /// name: agent-notes
    /// ```
    "reserved-name", Allow, Anthropic => Deny;
    Fields(check)
}

fn check(fields: &Fields, report: &mut RuleReport) {
    let Some(name) = fields.name() else { return };
    if let Some(word) = ["anthropic", "claude"].into_iter().find(|word| name.contains(word)) {
        let message = format!("the name {} contains the reserved word `{word}`", quoted(name));
        at_name(report, fields, message).help("choose a name without it");
    }
}
