//! The frontmatter's keys, and the types of their values.

use super::Document;
use crate::diagnostic::{Diagnostic, quoted};
use crate::fix::{Change, Edit, Safety};
use crate::frontmatter::{Field, Node, allowed_tools};
use crate::packed::{ValueKind, parse_flag};
use crate::report::Report;
use crate::settings::Level;
use crate::spec::{DISABLE_MODEL_INVOCATION, USER_INVOCABLE};
use crate::suggest::distance;

const SPEC_KEYS: [&str; 6] =
    ["name", "description", "license", "compatibility", "allowed-tools", "metadata"];
const CLIENT_KEYS: [&str; 14] = [
    DISABLE_MODEL_INVOCATION,
    USER_INVOCABLE,
    "when_to_use",
    "argument-hint",
    "disallowed-tools",
    "arguments",
    "model",
    "effort",
    "context",
    "agent",
    "background",
    "paths",
    "hooks",
    "shell",
];
/// Keys that hold sentences.
pub(crate) const PROSE_KEYS: [&str; 3] = ["description", "when_to_use", "compatibility"];
/// Findings about keys that are reported in one file.
const MAX_FINDINGS: usize = 100;

rule! {
    /// A value has a type that its key does not take.
    ///
    /// `name`, `description`, `license` and `compatibility` take any scalar, read as it is written.
    /// `metadata` takes a map, `allowed-tools` text or a list, and `disable-model-invocation` and
    /// `user-invocable` a yes or a no. Text that starts with `[` or `{` needs quotes.
    WRONG_TYPE = "wrong-type", Deny
}

rule! {
    /// A key is nearly one that clients know, such as `allowed_tools` or `user-invokable`.
    ///
    /// Clients ignore it, so it has no effect. The fix corrects it.
    MISSPELLED_KEY = "misspelled-key", Warn
}

rule! {
    /// A key is not one of the six in the specification.
    ///
    /// Most clients accept or ignore other keys. The reference validator and Anthropic's packager
    /// refuse them. Move the key under `metadata`.
    UNKNOWN_KEY = "unknown-key", Allow
}

rule! {
    /// A value under `metadata` is not a string.
    ///
    /// The specification maps strings to strings, and other parsers turn `1.10` into `1.1`. Quote
    /// the value, or flatten it.
    NON_STRING_METADATA = "non-string-metadata", Allow
}

pub(crate) fn is_known_key(key: &str) -> bool {
    SPEC_KEYS.contains(&key) || CLIENT_KEYS.contains(&key)
}

pub(crate) fn check_keys(document: Document, report: &mut Report) {
    let mut unknown = 0;
    for field in document.frontmatter.fields() {
        check_type(document, &field, report);
        if !SPEC_KEYS.contains(&&*field.key.text) && unknown < MAX_FINDINGS {
            unknown += usize::from(check_spelling(document, &field, report));
        }
    }
    if report.wants(&NON_STRING_METADATA)
        && let Some(metadata) = document.frontmatter.field("metadata")
    {
        let others = metadata.value.entries().filter(|(_, value)| value.kind != ValueKind::String);
        for (key, value) in others.take(MAX_FINDINGS) {
            let span = key.span.clone().unwrap_or(metadata.span());
            let message =
                format!("metadata {} is {}, not a string", quoted(&key.text), value.describe());
            report.push(
                document
                    .source
                    .finding(&NON_STRING_METADATA, span, message)
                    .help("write it as quoted text"),
            );
        }
    }
}

/// What `key` takes, if `value` is not that.
fn expected_type(key: &str, value: &Node) -> Option<&'static str> {
    Some(match key {
        _ if value.kind == ValueKind::Null => return None,
        "name" | "description" | "license" | "compatibility" if value.as_text().is_none() => "text",
        "metadata" if value.kind != ValueKind::Map => "a map",
        "allowed-tools" if allowed_tools(value).is_none() => "text or a list of names",
        DISABLE_MODEL_INVOCATION | USER_INVOCABLE if parse_flag(&value.text).is_none() => {
            "`true` or `false`"
        }
        _ => return None,
    })
}

fn check_type(document: Document, field: &Field, report: &mut Report) {
    // `name` and `description` are checked with their other rules.
    let is_checked_here = |_: &&str| !matches!(&*field.key.text, "name" | "description");
    let Some(expected) = expected_type(&field.key.text, field.value).filter(is_checked_here) else {
        return;
    };
    // A recovered value is text only because it was quoted, and has been reported.
    let follows_key =
        |start: usize| start.checked_sub(field.key_span.end).is_some_and(|gap| gap < 4);
    if !document.frontmatter.repairs.iter().any(|repair| follows_key(repair.span.start)) {
        report.push(wrong_type(document, field, expected));
    }
}

pub(super) fn wrong_type(document: Document, field: &Field, expected: &str) -> Diagnostic {
    let found = field.value.as_text().map_or(field.value.describe().into(), quoted);
    let message = format!("`{}` must be {expected}, but is {found}", field.key.text);
    let help = match expected {
        "text" => "put the whole value in quotes".into(),
        _ => format!("write {expected}, or remove the key"),
    };
    document.source.finding(&WRONG_TYPE, field.span(), message).help(help)
}

/// Returns whether it reported anything.
fn check_spelling(document: Document, field: &Field, report: &mut Report) -> bool {
    let key = &field.key.text;
    let finding = |rule, message| document.source.finding(rule, field.key_span.clone(), message);
    if key.starts_with(|c: char| c.is_whitespace() && !c.is_ascii())
        && report.wants(&MISSPELLED_KEY)
    {
        let message = format!("a no-break or wide space is part of the key {}", quoted(key));
        report.push(finding(&MISSPELLED_KEY, message).help("indent with plain spaces"));
        return true;
    }
    let meant = meant_key(document, key).filter(|_| report.wants(&MISSPELLED_KEY));
    if let Some(meant) = meant {
        let mut finding = finding(
            &MISSPELLED_KEY,
            format!("clients ignore {}; they know `{meant}`", quoted(key)),
        );
        finding = match (&field.key.span, document.frontmatter.field(meant)) {
            (_, None) if expected_type(meant, field.value).is_some() => {
                finding.help(format!("write `{meant}`, with a value of the type that it takes"))
            }
            (Some(span), None) => finding
                .help(format!("write `{meant}`"))
                .fix(Safety::Safe, Change::fields(Edit::new(span.clone(), meant), &[key, meant])),
            _ => finding.help(format!("merge it into `{meant}`")),
        };
        report.push(finding);
    }
    let unknown =
        report.level(&UNKNOWN_KEY) > meant.map_or(Level::Allow, |_| report.level(&MISSPELLED_KEY));
    if unknown {
        let message = format!("{} is not a key of the specification", quoted(key));
        report.push(finding(&UNKNOWN_KEY, message).help("move it under `metadata`"));
    }
    unknown || meant.is_some()
}

pub(super) fn meant_key(document: Document, key: &str) -> Option<&'static str> {
    if is_known_key(key) {
        return None;
    }
    let fold = |key: &str| {
        key.to_lowercase().replace(['-', '_', ' ', '\u{a0}', '\u{200b}', '\u{feff}'], "")
    };
    let typed = fold(key);
    let initial = typed.chars().next()?;
    let mut known =
        SPEC_KEYS.into_iter().chain(CLIENT_KEYS).filter(|known| known.starts_with(initial));
    known.find(|known| {
        let folded = fold(known);
        // One edit turns a short word into another real one: `model` into `mode`.
        let slack = match folded.len() {
            11.. => 2,
            _ => usize::from(SPEC_KEYS.contains(known)),
        };
        // `description_zh` is a key of its own.
        let is_variant = key.strip_prefix(known).is_some_and(|rest| rest.starts_with(['-', '_']));
        folded == typed
            || (folded.len().abs_diff(typed.len()) <= slack
                && !is_variant
                && distance(&typed, &folded) <= slack
                && (known.contains('-') || document.frontmatter.field(known).is_none()))
    })
}
