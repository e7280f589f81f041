//! Prints the findings of `check`.

use clap::ValueEnum;
use serde_json::{Value, json};
use skills_check::diagnostic::{Diagnostic, Safety, Severity};
use skills_check::render;
use skills_core::path;

use super::terminal::{Output, counted};
use super::{github, sarif, text};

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
}

impl Findings {
    pub fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|found| found.severity == severity).count()
    }

    pub fn print(&self, format: Format, out: &mut Output) {
        let all = self.diagnostics.iter();
        match format {
            Format::Json => {
                let all = diagnostics_json(&self.diagnostics);
                return out.json(&json!({"version": 1, "skills": self.skills, "diagnostics": all}));
            }
            Format::Sarif => return out.json(&sarif::log(&self.in_repository())),
            Format::Text => text::print(&self.diagnostics, out),
            Format::Short => all.for_each(|found| out.lines(&render::line(found))),
            Format::Github => {
                self.in_repository().iter().for_each(|found| out.raw(&github::annotation(found)))
            }
        }
        out.lines(&self.summary());
    }

    /// The findings with their paths from the root of the repository, where GitHub starts.
    fn in_repository(&self) -> Vec<Diagnostic> {
        let root = skills_runtime::project_root(".");
        let moved = self.diagnostics.iter().map(|found| {
            let path = path::lexical(found.location.path());
            Diagnostic {
                path: path.strip_prefix(&root).unwrap_or(&found.path).into(),
                ..found.clone()
            }
        });
        moved.collect()
    }

    pub fn summary(&self) -> String {
        let counts = [(Severity::Error, "error"), (Severity::Warning, "warning")]
            .map(|(severity, noun)| (self.count(severity), noun));
        let found: Vec<_> = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|&(count, noun)| counted(count, noun))
            .collect();
        let found = if found.is_empty() { "no problems".into() } else { found.join(", ") };
        let mut summary = format!("Checked {}: {found}.", counted(self.skills, "skill"));
        if self.fixed > 0 {
            summary = format!("Fixed {}. {summary}", counted(self.fixed, "problem"));
        }
        for (safety, flags) in [(Safety::Safe, "--fix"), (Safety::Unsafe, "--fix --unsafe-fixes")] {
            let fixes = self.diagnostics.iter().filter_map(|found| found.fix.as_ref());
            if let count @ 1.. = fixes.filter(|fix| fix.safety == safety).count() {
                summary += &format!(" `{flags}` can fix {count}.");
            }
        }
        summary
    }
}

/// The findings as `check` gives them in JSON.
pub fn diagnostics_json(diagnostics: &[Diagnostic]) -> Value {
    diagnostics.iter().map(document).collect()
}

/// The findings as `check` draws them.
pub fn print_diagnostics(diagnostics: &[Diagnostic], out: &mut Output) {
    text::print(diagnostics, out);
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
