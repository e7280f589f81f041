use skills_read::diagnostic::{Edit, FixAction, Safety};
use skills_read::load::Fields;
use skills_read::rules::define::{Report, rule};
use skills_read::syntax::yaml::requote;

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
    let Some(field) = fields.frontmatter.field(KEY) else { return };
    if field.value.as_text().is_some() {
        return;
    }
    let message = format!("`{KEY}` is {}, and clients expect text", field.value.describe());
    let finding = report.at_key(fields, KEY, message).help("put the whole value in quotes");

    let Some(span) = fields.typed_value(KEY) else { return };
    let with_comment = &fields.file.text[span.clone()];
    let value = with_comment.split(" #").next().unwrap_or_default().trim_end();
    if value.ends_with([']', '}']) {
        let edit = Edit::new(span.start..span.start + value.len(), requote(value));
        finding.fix(Safety::Safe, FixAction::fields(edit, &[KEY]));
    }
}
