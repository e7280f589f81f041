//! Prints the findings of `check`.

use clap::ValueEnum;
use serde_json::{Value, json};
use skills_core::path;
use skills_read::diagnostic::{Diagnostic, Safety, Severity};
use skills_read::render;

use super::terminal::{Printer, counted};
use super::{github, sarif, text};

#[derive(Clone, Copy, ValueEnum)]
pub enum FindingsFormat {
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
}

impl Findings {
    pub fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|found| found.severity == severity).count()
    }

    pub fn print(&self, format: FindingsFormat, out: &mut Printer) {
        match format {
            FindingsFormat::Json => {
                let all = diagnostics_json(&self.diagnostics);
                out.json(&json!({"version": 1, "skills": self.skills, "diagnostics": all}));
                return;
            }
            FindingsFormat::Sarif => {
                out.json(&sarif::log(&self.in_repository()));
                return;
            }
            FindingsFormat::Text => text::print_diagnostics(&self.diagnostics, out),
            FindingsFormat::Short => {
                for found in &self.diagnostics {
                    out.lines(&render::line(found));
                }
            }
            FindingsFormat::Github => {
                for found in &self.in_repository() {
                    out.raw(&github::annotation(found));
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
            let count = self.count(severity);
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
