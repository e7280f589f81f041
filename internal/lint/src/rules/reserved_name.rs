use skills_core::text::quoted;
use skills_read::load::Fields;
use skills_read::rules::define::{Report, rule};
use skills_read::rules::support::at_name;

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

fn check(fields: &Fields, report: &mut Report) {
    let Some(name) = fields.name() else { return };
    if let Some(word) = ["anthropic", "claude"].into_iter().find(|word| name.contains(word)) {
        let message = format!("the name {} contains the reserved word `{word}`", quoted(name));
        at_name(report, fields, message).help("choose a name without it");
    }
}
