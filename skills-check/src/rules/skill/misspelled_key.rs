use skills_core::spec::{KEYS, Key};
use skills_core::suggest::distance;
use skills_core::text::quoted;

use crate::diagnostic::{Edit, FixAction, Safety};
use crate::load::Fields;
use crate::rules::define::rule;
use crate::rules::report::{MAX_FINDINGS, Report};

rule! {
    /// A key is nearly one that clients know, such as `allowed_tools` or `user-invokable`.
    ///
    /// Clients ignore it, so it has no effect. The fix corrects it. That is unsafe for a key which
    /// would then grant tools, or change how the skill runs.
    ///
    /// This is reported:
    ///
    /// ```yaml
    /// allowed_tools: Read
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```yaml
    /// allowed-tools: Read
    /// ```
    "misspelled-key", Warn;
    Fields(check)
}

/// The keys that only describe a skill.
const DESCRIPTIVE_KEYS: [&str; 7] =
    ["name", "description", "license", "compatibility", "metadata", "when_to_use", "argument-hint"];

fn check(fields: &Fields, report: &mut Report) {
    for field in fields.frontmatter.fields() {
        let key = &field.key.text;
        if report.findings.len() == MAX_FINDINGS {
            return;
        } else if has_odd_space(key) {
            let message = format!("a no-break or wide space is part of the key {}", quoted(key));
            report.at(&fields.source, field.key_span, message).help("indent with plain spaces");
        } else if let Some(Key { name: meant, shape, .. }) = meant_key(fields, key) {
            let is_repeated = fields
                .frontmatter
                .field(meant)
                .is_some_and(|right| right.value.pack() == field.value.pack());
            if is_repeated {
                continue;
            }
            let message = format!("clients ignore {}; they know `{meant}`", quoted(key));
            let finding = report.at(&fields.source, field.key_span, message);
            match (&field.key.span, fields.frontmatter.field(meant)) {
                (_, None) if !field.value.fits(*shape) => {
                    finding.help(format!("write `{meant}`, with a value of the type that it takes"))
                }
                (Some(span), None) => finding.help(format!("write `{meant}`")).fix(
                    Safety::unsafe_if(!DESCRIPTIVE_KEYS.contains(meant)),
                    FixAction::fields(Edit::new(span.clone(), *meant), &[key, meant]),
                ),
                _ => finding.help(format!("merge it into `{meant}`")),
            };
        }
    }
}

/// Whether a key was meant to be indented, with a space that YAML takes for a letter.
pub(super) fn has_odd_space(key: &str) -> bool {
    key.starts_with(|c: char| c.is_whitespace() && !c.is_ascii())
}

/// The known key that `typed` is a misspelling of.
pub(super) fn meant_key(fields: &Fields, typed: &str) -> Option<&'static Key> {
    if Key::find(typed).is_some() {
        return None;
    }
    let fold = |key: &str| {
        key.to_lowercase().replace(['-', '_', ' ', '\u{a0}', '\u{200b}', '\u{feff}'], "")
    };
    let folded = fold(typed);
    let initial = folded.chars().next()?;
    KEYS.iter().filter(|key| key.name.starts_with(initial)).find(|key| {
        let known = fold(key.name);
        // One edit turns a short word into another real one: `model` into `mode`.
        let slack = if known.len() > 10 { 2 } else { usize::from(key.is_standard) };
        // `description_zh` is a key of its own.
        let is_variant =
            typed.strip_prefix(key.name).is_some_and(|rest| rest.starts_with(['-', '_']));
        known == folded
            || (known.len().abs_diff(folded.len()) <= slack
                && !is_variant
                && distance(&folded, &known) <= slack
                && (key.name.contains('-') || fields.frontmatter.field(key.name).is_none()))
    })
}
