use skills_core::spec::{Key, ValueShape};
use skills_core::text::quoted;
use skills_core::value::{ValueKind, parse_flag};

use crate::diagnostic::{Edit, FixAction, Profile, Safety};
use crate::load::{Cause, Description, Fields, Problem};
use crate::rules::define::rule;
use crate::rules::report::Report;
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
    Problem(check_whole), Fields(check_values), Fields(check_for_profile)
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
        let Some(key) = Key::find(&field.key.text).filter(|key| !field.value.fits(key.shape))
        else {
            continue;
        };
        // A recovered value has its type from the repair, which `invalid-yaml` reports.
        let after_key = field.key_span.end..=field.key_span.end + MAX_SEPARATOR;
        let is_recovered =
            fields.frontmatter.repairs.iter().any(|repair| after_key.contains(&repair.span.start));
        if is_recovered && !matches!(key.name, "name" | "description") {
            continue;
        }
        let expected = match key.shape {
            ValueShape::Text | ValueShape::Any => "text",
            ValueShape::Map => "a map",
            ValueShape::Tools => "text or a list of names",
            ValueShape::Flag => "`true` or `false`",
        };
        let found = field.value.as_text().map_or(field.value.describe().into(), quoted);
        let message = format!("`{}` must be {expected}, but is {found}", key.name);
        let finding = report.at(&fields.source, field.span(), message).help(match key.shape {
            ValueShape::Text => "put the whole value in quotes".into(),
            ValueShape::Flag => format!("write {expected}"),
            _ => format!("write {expected}, or remove the key"),
        });
        match (key.name, fields.description()) {
            ("name", _) => finding.fatal_if(fields.name().is_none()),
            ("description", Description::Bracketed(span)) => {
                let edit = Edit::new(span.clone(), requote(&fields.source.text[span]));
                finding.fix(Safety::Safe, FixAction::fields(edit, &["description"]))
            }
            (name, _) => finding.fatal_if(name == "description"),
        };
    }
}

fn check_for_profile(fields: &Fields, report: &mut Report) {
    let (text, frontmatter) = (&fields.source.text, &fields.frontmatter);
    if report.profile == Profile::Spec
        && frontmatter
            .field("compatibility")
            .is_some_and(|field| field.value.as_text().is_some_and(|text| text.trim().is_empty()))
    {
        report
            .at_key(fields, "compatibility", "`compatibility` is empty")
            .help("say what the skill needs, or remove the key");
    }
    if report.profile != Profile::Anthropic {
        return;
    }
    for key in ["name", "description", "compatibility"] {
        let Some(value) = frontmatter.field(key).map(|field| field.value) else { continue };
        let Some(span) = value
            .span
            .clone()
            .filter(|span| !span.is_empty() && !text[..span.start].ends_with(['"', '\'']))
        else {
            continue;
        };
        if value.kind != ValueKind::String || is_typed_in_yaml_1_1(&value.text) {
            let message =
                format!("Anthropic's validator does not read {} as text", quoted(&value.text));
            let finding =
                report.at(&fields.source, span.clone(), message).help("put the value in quotes");
            finding.fix(
                Safety::Safe,
                FixAction::fields(Edit::new(span, requote(&value.text)), &[key]),
            );
        }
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
