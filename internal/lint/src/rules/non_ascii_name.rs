use skills_core::name;
use skills_core::text::quoted;
use skills_read::load::Fields;
use skills_read::rules::define::{Report, rule};
use skills_read::rules::support::at_name;

rule! {
    /// The `name` has letters outside ASCII.
    ///
    /// The specification allows them, but MCP clients and Anthropic's API refuse the skill.
    ///
    /// This is reported:
    ///
    /// ```yaml
    /// name: café
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```yaml
    /// name: cafe
    /// ```
    "non-ascii-name", Warn, Anthropic => Deny;
    Fields(check)
}

fn check(fields: &Fields, report: &mut Report) {
    if let Some(name) = fields.name().filter(|name| !name.is_ascii() && name::fault(name).is_none())
    {
        let message =
            format!("the name {} is not ASCII, so MCP clients refuse the skill", quoted(name));
        at_name(report, fields, message).help("use only `a` to `z`, digits and hyphens");
    }
}
