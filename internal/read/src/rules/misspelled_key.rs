use skills_core::declared::{RENAMED_FROM, REQUIRES_SKILLS};
use skills_core::spec::{KEYS, Key};
use skills_core::suggest::distance;
use skills_core::text::quoted;

use super::define::{MAX_FINDINGS, Report, rule};
use crate::diagnostic::{Edit, FixAction, Safety};
use crate::load::Fields;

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
    Fields(check), Fields(check_declarations)
}

/// The keys that only describe a skill.
const DESCRIPTIVE_KEYS: [&str; 7] =
    ["name", "description", "license", "compatibility", "metadata", "when_to_use", "argument-hint"];

fn check(fields: &Fields, report: &mut Report) {
    for field in fields.frontmatter.fields() {
        let key = &field.key.text;
        if report.findings.len() == MAX_FINDINGS {
            return;
        }
        if has_odd_space(key) {
            let message = format!("a no-break or wide space is part of the key {}", quoted(key));
            report.at(&fields.file, field.key_span, message).help("indent with plain spaces");
            continue;
        }
        let Some(&Key { name: meant, shape, .. }) = meant_key(fields, key) else { continue };
        let rightly_spelled = fields.frontmatter.field(meant);
        let is_only_repeated =
            rightly_spelled.as_ref().is_some_and(|right| right.value.pack() == field.value.pack());
        if is_only_repeated {
            continue;
        }

        let message = format!("clients ignore {}; they know `{meant}`", quoted(key));
        let finding = report.at(&fields.file, field.key_span, message);
        if rightly_spelled.is_none() && !field.value.fits(shape) {
            finding.help(format!("write `{meant}`, with a value of the type that it takes"));
        } else if rightly_spelled.is_none()
            && let Some(span) = field.key.span.clone()
        {
            let safety = Safety::unsafe_if(!DESCRIPTIVE_KEYS.contains(&meant));
            let rename = FixAction::fields(Edit::new(span, meant), &[key, meant]);
            finding.help(format!("write `{meant}`")).fix(safety, rename);
        } else {
            finding.help(format!("merge it into `{meant}`"));
        }
    }
}

/// Our own keys count only under `metadata`, and only as they are spelled.
fn check_declarations(fields: &Fields, report: &mut Report) {
    let at_top = fields.frontmatter.root.entries().map(|(key, _)| (key, false));
    let metadata = fields.metadata_at(&[]).into_iter().flat_map(|(_, map)| map.entries());
    for (key, is_in_metadata) in at_top.chain(metadata.map(|(key, _)| (key, true))) {
        let is_near = |own: &&str| {
            key.text.starts_with(['r', 'R']) && distance(&fold(&key.text), &fold(own)) <= 1
        };
        if let Some(meant) = [REQUIRES_SKILLS[0], RENAMED_FROM].into_iter().find(is_near)
            && !(is_in_metadata && key.text == meant)
            && let Some(span) = key.span.clone()
        {
            report
                .at(&fields.file, span, format!("{} has no effect here", quoted(&key.text)))
                .help(format!("write `{meant}`, under `metadata`"));
        }
    }
}

/// Whether a key was meant to be indented, with a space that YAML takes for a letter.
pub fn has_odd_space(key: &str) -> bool {
    key.starts_with(|c: char| c.is_whitespace() && !c.is_ascii())
}

/// The known key that `typed` is a misspelling of.
pub fn meant_key(fields: &Fields, typed: &str) -> Option<&'static Key> {
    if Key::find(typed).is_some() {
        return None;
    }
    let folded = fold(typed);
    let initial = folded.chars().next()?;
    let mut with_same_initial = KEYS.iter().filter(|key| key.name.starts_with(initial));
    with_same_initial.find(|key| is_misspelling_of(key, typed, &folded, fields))
}

/// `folded` is `typed` after [`fold`].
fn is_misspelling_of(key: &Key, typed: &str, folded: &str, fields: &Fields) -> bool {
    let known = fold(key.name);
    if known == folded {
        return true;
    }
    // `description_zh` is a key of its own.
    let is_variant = typed.strip_prefix(key.name).is_some_and(|rest| rest.starts_with(['-', '_']));
    // One edit turns a short word into another real one: `model` into `mode`.
    let max_edits = if known.len() > 10 { 2 } else { usize::from(key.is_standard) };
    let is_near =
        known.len().abs_diff(folded.len()) <= max_edits && distance(folded, &known) <= max_edits;
    if is_variant || !is_near {
        return false;
    }
    // Beside the known key, a word that is near it may be another word.
    key.name.contains('-') || fields.frontmatter.field(key.name).is_none()
}

/// `key` in lowercase, and without what may stand between its words.
fn fold(key: &str) -> String {
    key.to_lowercase().replace(['-', '_', ' ', '\u{a0}', '\u{200b}', '\u{feff}'], "")
}
