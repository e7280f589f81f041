use skills_read::load::Fields;
use skills_read::rules::define::{Report, rule};

rule! {
    /// Nothing follows the frontmatter.
    ///
    /// A model that loads the skill gets no instructions.
    ///
    /// This is reported:
    ///
    /// ```markdown
    /// ---
    /// name: notes
    /// description: Turns meeting notes into action items.
    /// ---
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```markdown
    /// ---
    /// name: notes
    /// description: Turns meeting notes into action items.
    /// ---
    /// List each action.
    /// ```
    "empty-body", Warn;
    Fields(check)
}

fn check(fields: &Fields, report: &mut Report) {
    let delimiters = &fields.frontmatter.delimiters;
    if fields.file.text[delimiters.body_start..].trim().is_empty() {
        report
            .at(
                &fields.file,
                delimiters.yaml.end..delimiters.yaml.end + 3,
                "the skill has no instructions",
            )
            .help("write them below this line");
    }
}
