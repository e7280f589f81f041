use crate::diagnostic::{Edit, FixAction, Safety};
use crate::load::Fields;
use crate::rules::define::rule;
use crate::rules::report::Report;
use crate::syntax::yaml::requote;

rule! {
    /// `argument-hint` is in brackets without quotes, so YAML reads it as a list.
    ///
    /// Clients expect text there. Some show it wrongly, and some drop the skill. The fix quotes it.
    ///
    /// This is reported:
    ///
    /// ```yaml
    /// argument-hint: [file]
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```yaml
    /// argument-hint: "[file]"
    /// ```
    "list-for-text", Warn;
    Fields(check)
}

fn check(fields: &Fields, report: &mut Report) {
    const KEY: &str = "argument-hint";
    let Some(field) = fields.frontmatter.field(KEY).filter(|field| field.value.as_text().is_none())
    else {
        return;
    };
    let text = &fields.source.text;
    let typed = fields
        .frontmatter
        .typed_values(text)
        .find(|leaf| leaf.key == KEY && leaf.value.start > field.key_span.start);
    let message = format!("`{KEY}` is {}, and clients expect text", field.value.describe());
    let finding = report.at_key(fields, KEY, message).help("put the whole value in quotes");
    let value = typed.map(|leaf| {
        let uncommented = text[leaf.value.clone()].split(" #").next().unwrap_or_default();
        leaf.value.start..leaf.value.start + uncommented.trim_end().len()
    });
    if let Some(span) = value.filter(|span| text[span.clone()].ends_with([']', '}'])) {
        finding.fix(
            Safety::Safe,
            FixAction::fields(Edit::new(span.clone(), requote(&text[span])), &[KEY]),
        );
    }
}
