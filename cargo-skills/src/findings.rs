//! Prints findings: with their source lines, as JSON, as annotations for GitHub, or as SARIF.

use std::collections::HashMap;
use std::path::Path;

use clap::ValueEnum;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use skills_core::escape::terminal_line;
use skills_core::path;
use skills_core::text::counted;
use skills_lint::all_rules;
use skills_read::diagnostic::{Diagnostic, Level, Location, Profile, Rule, Safety, Severity};
use skills_read::render;

use crate::output::{Printer, without_workflow_commands};

/// A finding that is made this often is drawn once.
const MIN_REPEATS: usize = 4;
/// How many of its other places are named.
const MAX_PLACES: usize = 10;
/// After this many, the findings of a rule get one line each.
const MAX_DRAWN: usize = 20;

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    /// With source lines, as rustc does
    Text,
    /// One line each
    Short,
    /// One JSON document
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

#[derive(Default)]
pub struct Findings {
    pub skills: usize,
    pub diagnostics: Vec<Diagnostic>,
    pub fixed: usize,
    /// How many files had fixes that could not be written.
    pub unwritten_files: usize,
}

impl Findings {
    pub fn print(&self, format: Format, out: &mut Printer) {
        match format {
            Format::Json => {
                let all = diagnostics_json(&self.diagnostics);
                out.json(&json!({"version": 1, "skills": self.skills, "diagnostics": all}));
                return;
            }
            Format::Sarif => {
                out.json(&sarif_log(&self.in_repository()));
                return;
            }
            Format::Text => print_diagnostics(&self.diagnostics, out),
            Format::Short => {
                for found in &self.diagnostics {
                    out.lines(&render::line(found));
                }
            }
            Format::Github => {
                for found in &self.in_repository() {
                    out.raw(&github_annotation(found));
                }
            }
        }
        out.lines(&self.summary());
    }

    /// The findings with their paths from the root of the repository, where GitHub starts.
    fn in_repository(&self) -> Vec<Diagnostic> {
        let root = skills_runtime::project_root(".");
        let mut diagnostics = self.diagnostics.clone();
        for found in &mut diagnostics {
            if let Ok(inside) = path::lexical(found.location.path()).strip_prefix(&root) {
                found.path = inside.into();
            }
        }
        diagnostics
    }

    pub fn summary(&self) -> String {
        let mut counts = Vec::new();
        for (severity, noun) in [(Severity::Error, "error"), (Severity::Warning, "warning")] {
            let count = self.diagnostics.iter().filter(|found| found.severity == severity).count();
            if count > 0 {
                counts.push(counted(count, noun));
            }
        }
        let found = if counts.is_empty() { "no problems".into() } else { counts.join(", ") };
        let mut summary = format!("Checked {}: {found}.", counted(self.skills, "skill"));
        if self.fixed > 0 {
            summary = format!("Fixed {}. {summary}", counted(self.fixed, "problem"));
        }
        for (safety, flags) in [(Safety::Safe, "--fix"), (Safety::Unsafe, "--fix --unsafe-fixes")] {
            let fixes = self.diagnostics.iter().filter_map(|found| found.fix.as_ref());
            let count = fixes.filter(|fix| fix.safety == safety).count();
            if count > 0 {
                summary += &format!(" `{flags}` can fix {count}.");
            }
        }
        summary
    }
}

pub fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(|found| found.severity == Severity::Error)
}

/// The findings as `check` gives them in JSON.
pub fn diagnostics_json(diagnostics: &[Diagnostic]) -> Value {
    diagnostics.iter().map(document).collect()
}

fn document(found: &Diagnostic) -> Value {
    let (line, column) = found.location.line_and_column().unzip();
    json!({
        "rule": found.rule.id,
        "severity": found.severity.to_string(),
        "path": path::display(&found.path),
        "line": line,
        "column": column,
        "message": found.message,
        "help": found.help,
    })
}

/// The findings as `check` draws them. One that is made often stands only where it is first made.
pub fn print_diagnostics(diagnostics: &[Diagnostic], out: &mut Printer) {
    let key = |found: &Diagnostic| (found.rule.id, found.severity, found.message.clone());
    let mut by_key = HashMap::<_, Vec<_>>::new();
    for found in diagnostics {
        by_key.entry(key(found)).or_default().push(found);
    }
    let mut counts_by_rule = HashMap::<_, usize>::new();
    let mut brief_lines = Vec::new();
    for found in diagnostics {
        let repeats = match by_key[&key(found)].as_slice() {
            alike if alike.len() < MIN_REPEATS => &[],
            [first, repeats @ ..] if std::ptr::eq(*first, found) => repeats,
            _ => continue,
        };
        let count = counts_by_rule.entry(found.rule.id).or_default();
        *count += 1;
        if *count <= MAX_DRAWN {
            draw(found, repeats, out);
        } else if repeats.is_empty() {
            brief_lines.push(render::line(found));
        } else {
            let line = render::line(found);
            brief_lines.push(format!("{line} (and in {} more places)", repeats.len()));
        }
    }
    if !brief_lines.is_empty() {
        out.lines(&(brief_lines.join("\n") + "\n"));
    }
}

/// `repeats` say the same as `found`, elsewhere.
fn draw(found: &Diagnostic, repeats: &[&Diagnostic], out: &mut Printer) {
    out.lines(&render::snippet(found, out.style()));
    if !repeats.is_empty() {
        out.lines(&format!("The same in {} more places:", repeats.len()));
    }
    for other in repeats.iter().take(MAX_PLACES) {
        out.lines(&format!("    {}", terminal_line(&render::place(other))));
    }
    if repeats.len() > MAX_PLACES {
        out.lines("    and others, which `--format short` lists");
    }
    out.lines("");
}

/// A workflow command, which GitHub Actions shows beside the code.
fn github_annotation(found: &Diagnostic) -> String {
    let clean = |text: &str| without_workflow_commands(&terminal_line(text)).replace('%', "%25");
    let file = terminal_line(&path::display(&found.path))
        .replace('%', "%25")
        .replace(':', "%3A")
        .replace(',', "%2C");
    let place =
        found.location.line_and_column().map(|(line, column)| format!(",line={line},col={column}"));
    let message = render::message_and_help(found, clean).replace('\n', "%0A");
    format!(
        "::{} file={file}{},title={}::{message}\n",
        found.severity,
        place.unwrap_or_default(),
        found.rule.id
    )
}

/// SARIF 2.1.0.
fn sarif_log(diagnostics: &[Diagnostic]) -> Value {
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": env!("CARGO_PKG_NAME"),
                "version": env!("CARGO_PKG_VERSION"),
                "rules": all_rules().map(sarif_rule).collect::<Vec<_>>(),
            }},
            "columnKind": "unicodeCodePoints",
            "results": diagnostics.iter().map(sarif_result).collect::<Vec<_>>(),
        }],
    })
}

fn sarif_rule(rule: &Rule) -> Value {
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

fn sarif_result(found: &Diagnostic) -> Value {
    let location = json!({
        "artifactLocation": {"uri": uri(&found.path)},
        "region": sarif_region(&found.location),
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
fn sarif_region(location: &Location) -> Value {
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
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_');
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
