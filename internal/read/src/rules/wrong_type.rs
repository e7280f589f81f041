use std::ops::Range;

use skills_core::declared::{RENAMED_FROM, REQUIRES_SKILLS};
use skills_core::spec::{Key, ValueShape};
use skills_core::text::quoted;
use skills_core::value::{ValueKind, parse_flag};

use super::define::{Report, rule};
use crate::diagnostic::{Diagnostic, Edit, FixAction, Profile, Safety};
use crate::load::{Cause, Description, Fields, Problem};
use crate::syntax::yaml::requote;

rule! {
    /// A value has a type that its key does not take.
    ///
    /// `name`, `description`, `license` and `compatibility` take any scalar, read as it is written.
    /// `metadata` takes a map, `allowed-tools` text or a list, and `disable-model-invocation` and
    /// `user-invocable` a yes or a no. Text that starts with `[` or `{` needs quotes. With `--profile anthropic`, so does
    /// text that YAML 1.1 reads as something else, such as `no` or `3.11`. With `--profile spec`,
    /// `compatibility` must not be empty.
    ///
    /// This is reported:
    ///
    /// ```yaml
    /// compatibility: [Linux only]
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```yaml
    /// compatibility: "[Linux only]"
    /// ```
    "wrong-type", Deny;
    Problem(check_whole), Fields(check_values), Fields(check_declarations), Fields(check_for_profile)
}

/// The most bytes from the end of a key to its value: a quote, a colon and a space.
const MAX_SEPARATOR: usize = 3;

fn check_whole(problem: &Problem, report: &mut Report) {
    if let Cause::NotAMap(found) = problem.cause {
        report
            .problem(problem, format!("the frontmatter is {found}, not a map"))
            .help("write one `key: value` on each line");
    }
}

fn check_values(fields: &Fields, report: &mut Report) {
    for field in fields.frontmatter.fields() {
        let Some(key) = Key::find(&field.key.text) else { continue };
        if field.value.fits(key.shape) {
            continue;
        }
        // A recovered value has its type from the repair, which `invalid-yaml` reports.
        if is_recovered(fields, &field.key_span) && !matches!(key.name, "name" | "description") {
            continue;
        }
        let found = field.value.as_text().map_or(field.value.describe().into(), quoted);
        let message = format!("`{}` must be {}, but is {found}", key.name, expected(key));
        let finding = report.at(&fields.file, field.span(), message).help(help(key));
        match key.name {
            "name" => finding.is_fatal = fields.name().is_none(),
            "description" => quote_description_or_fail(fields, finding),
            _ => {}
        }
    }
}

fn check_declarations(fields: &Fields, report: &mut Report) {
    for keys in [REQUIRES_SKILLS, &[RENAMED_FROM]] {
        if let Some((span, value)) = fields.metadata_at(keys)
            && !value.fits(ValueShape::Tools)
        {
            report
                .at(&fields.file, span, format!("`{}` must be text or a list of names", keys[0]))
                .help("write the names with spaces between them");
        }
    }
}

/// Whether the value of the key at `key_span` had to be repaired.
fn is_recovered(fields: &Fields, key_span: &Range<usize>) -> bool {
    let after_key = key_span.end..=key_span.end + MAX_SEPARATOR;
    fields.frontmatter.repairs.iter().any(|repair| after_key.contains(&repair.span.start))
}

fn expected(key: &Key) -> &'static str {
    match key.shape {
        ValueShape::Text | ValueShape::Any => "text",
        ValueShape::Map => "a map",
        ValueShape::Tools => "text or a list of names",
        ValueShape::Flag => "`true` or `false`",
    }
}

fn help(key: &Key) -> String {
    match key.shape {
        ValueShape::Text => "put the whole value in quotes".into(),
        ValueShape::Flag => format!("write {}", expected(key)),
        _ => format!("write {}, or remove the key", expected(key)),
    }
}

/// Text in brackets only lacks quotes. With any other list or map for a description, the skill is lost.
fn quote_description_or_fail(fields: &Fields, finding: &mut Diagnostic) {
    if let Description::Bracketed(span) = fields.description() {
        let edit = Edit::new(span.clone(), requote(&fields.file.text[span]));
        finding.fix(Safety::Safe, FixAction::fields(edit, &["description"]));
    } else {
        finding.is_fatal = true;
    }
}

fn check_for_profile(fields: &Fields, report: &mut Report) {
    if report.profile == Profile::Spec {
        check_empty_compatibility(fields, report);
    } else if report.profile == Profile::Anthropic {
        for key in ["name", "description", "compatibility"] {
            check_unquoted_text(fields, key, report);
        }
    }
}

fn check_empty_compatibility(fields: &Fields, report: &mut Report) {
    let Some(field) = fields.frontmatter.field("compatibility") else { return };
    if field.value.as_text().is_some_and(|text| text.trim().is_empty()) {
        report
            .at_key(fields, "compatibility", "`compatibility` is empty")
            .help("say what the skill needs, or remove the key");
    }
}

/// Reports the value of `key` if, without quotes, Anthropic's validator reads it as another type.
fn check_unquoted_text(fields: &Fields, key: &str, report: &mut Report) {
    let Some(field) = fields.frontmatter.field(key) else { return };
    let value = field.value;
    let Some(span) = value.span.clone() else { return };
    let is_quoted = fields.file.text[..span.start].ends_with(['"', '\'']);
    if span.is_empty() || is_quoted {
        return;
    }
    if value.kind != ValueKind::String || is_typed_in_yaml_1_1(&value.text) {
        let message =
            format!("Anthropic's validator does not read {} as text", quoted(&value.text));
        let quote = FixAction::fields(Edit::new(span.clone(), requote(&value.text)), &[key]);
        report
            .at(&fields.file, span, message)
            .help("put the value in quotes")
            .fix(Safety::Safe, quote);
    }
}

/// Whether a plain scalar that YAML 1.2 takes for text is a boolean, a number or a date in YAML 1.1.
fn is_typed_in_yaml_1_1(text: &str) -> bool {
    let shape: String = text.chars().map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    let is_number = shape.starts_with('0')
        && shape.matches('.').count() < 2
        && shape.chars().all(|c| matches!(c, '0' | '_' | ':' | '.'));
    parse_flag(text).is_some() || is_number || shape == "0000-00-00"
}
