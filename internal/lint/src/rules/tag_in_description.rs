use skills_read::load::Fields;
use skills_read::rules::define::{Report, rule};

rule! {
    /// The `description` contains `<` or `>`.
    ///
    /// Anthropic's packager and Skills API refuse it. Catalogs made here escape it.
    ///
    /// This is reported:
    ///
    /// ```yaml
    /// description: Shortens notes that are > 2 pages.
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```yaml
    /// description: Shortens notes of more than 2 pages.
    /// ```
    "tag-in-description", Allow, Anthropic => Deny;
    Fields(check)
}

fn check(fields: &Fields, report: &mut Report) {
    if fields.frontmatter.text("description").is_some_and(|text| text.contains(['<', '>'])) {
        report
            .at_key(fields, "description", "the description contains `<` or `>`")
            .help("say it in words");
    }
}
