//! SARIF 2.1.0.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use skills_core::path;
use skills_lint::all_rules;
use skills_read::diagnostic::{Diagnostic, Level, Location, Profile, Rule};
use skills_read::render;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_');

pub fn log(diagnostics: &[Diagnostic]) -> Value {
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": env!("CARGO_PKG_NAME"),
                "version": env!("CARGO_PKG_VERSION"),
                "rules": all_rules().map(descriptor).collect::<Vec<_>>(),
            }},
            "columnKind": "unicodeCodePoints",
            "results": diagnostics.iter().map(result).collect::<Vec<_>>(),
        }],
    })
}

fn descriptor(rule: &Rule) -> Value {
    let default_level = rule.level(Profile::Default);
    let level = if default_level == Level::Deny { "error" } else { "warning" };
    let explanation = rule.explanation();
    let first_paragraphs: Vec<_> = explanation.split("\n\n").take(2).collect();
    json!({
        "id": rule.id,
        "shortDescription": {"text": rule.summary()},
        "fullDescription": {"text": first_paragraphs.join(" ").replace('\n', " ")},
        "help": {"text": explanation, "markdown": explanation},
        "defaultConfiguration": {"enabled": default_level != Level::Allow, "level": level},
    })
}

fn result(found: &Diagnostic) -> Value {
    let location = json!({
        "artifactLocation": {"uri": uri(&found.path)},
        "region": region(&found.location),
    });
    json!({
        "ruleId": found.rule.id,
        "ruleIndex": all_rules().position(|rule| rule == found.rule),
        "level": found.severity.to_string(),
        "message": {"text": render::message_and_help(found, without_links)},
        "locations": [{"physicalLocation": location}],
    })
}

/// GitHub requires a whole region, even for a finding about a file.
fn region(location: &Location) -> Value {
    let Location::Span(source, span) = location else {
        return json!({"startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 1});
    };
    let (start_line, start_column) = source.line_and_column(span.start);
    let (end_line, end_column) = source.line_and_column(span.end);
    json!({
        "startLine": start_line, "startColumn": start_column,
        "endLine": end_line, "endColumn": end_column,
    })
}

/// In a SARIF message, brackets make a link.
fn without_links(text: &str) -> String {
    if !text.contains("](") {
        return text.into();
    }
    text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]")
}

fn uri(path: &Path) -> String {
    let encoded = utf8_percent_encode(&path::display(path), RESERVED).to_string();
    if !path.is_absolute() {
        encoded
    } else if cfg!(windows) {
        // The colon of a drive letter stays.
        format!("file:///{}", encoded.replacen("%3A", ":", 1))
    } else {
        format!("file://{encoded}")
    }
}
