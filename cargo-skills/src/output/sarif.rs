//! SARIF 2.1.0.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use skills_check::diagnostic::{Diagnostic, Level, Location, Profile, Rule};
use skills_check::{render, rules};
use skills_core::path;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_');

pub fn log(diagnostics: &[Diagnostic]) -> Value {
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": env!("CARGO_PKG_NAME"),
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules::ALL.iter().copied().map(descriptor).collect::<Vec<_>>(),
            }},
            "columnKind": "unicodeCodePoints",
            "results": diagnostics.iter().map(result).collect::<Vec<_>>(),
        }],
    })
}

fn descriptor(rule: &Rule) -> Value {
    let level = if rule.level(Profile::Default) == Level::Deny { "error" } else { "warning" };
    json!({
        "id": rule.id,
        "shortDescription": {"text": rule.summary()},
        "fullDescription": {"text": rule.explanation().split("\n\n").take(2).collect::<Vec<_>>().join(" ").replace('\n', " ")},
        "help": {"text": rule.explanation(), "markdown": rule.explanation()},
        "defaultConfiguration": {"enabled": rule.level(Profile::Default) != Level::Allow, "level": level},
    })
}

fn result(found: &Diagnostic) -> Value {
    // GitHub requires a whole region, even for a finding about a file.
    let [start, end] = match &found.location {
        Location::Span(source, span) => [span.start, span.end].map(|at| source.line_and_column(at)),
        Location::Path(_) => [(1, 1); 2],
    };
    let location = json!({
        "artifactLocation": {"uri": uri(&found.path)},
        "region": {"startLine": start.0, "startColumn": start.1, "endLine": end.0, "endColumn": end.1},
    });
    // In a SARIF message, brackets make a link.
    let literal = |text: &str| match text.contains("](") {
        true => text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]"),
        false => text.into(),
    };
    json!({
        "ruleId": found.rule.id,
        "ruleIndex": rules::ALL.iter().position(|rule| *rule == found.rule),
        "level": found.severity.to_string(),
        "message": {"text": render::message_and_help(found, literal)},
        "locations": [{"physicalLocation": location}],
    })
}

fn uri(path: &Path) -> String {
    let encoded = utf8_percent_encode(&path::display(path), RESERVED).to_string();
    match path.is_absolute() {
        // The colon of a drive letter stays.
        true if cfg!(windows) => format!("file:///{}", encoded.replacen("%3A", ":", 1)),
        true => format!("file://{encoded}"),
        false => encoded,
    }
}
