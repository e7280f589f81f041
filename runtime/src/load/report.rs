//! All that was wrong with skills that were read at run time.

use std::fmt;
use std::path::PathBuf;

use skills_core::{escape, path};
use skills_read::diagnostic::{Diagnostic, Severity};
use skills_read::render;

use crate::finding::Finding;
use crate::registry::Shadowed;

/// What an error in a skill does to loading.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strictness {
    /// Keep every skill whose description can be read, and report the rest.
    #[default]
    Lenient,
    /// Load nothing if any finding would fail a build.
    Strict,
}

fn finding(diagnostic: Diagnostic) -> Finding {
    Finding {
        displayed: render::line(&diagnostic),
        rule: diagnostic.rule.id,
        severity: diagnostic.severity,
        line: diagnostic.location.line_and_column().map(|(line, _)| line),
        path: diagnostic.path,
        message: diagnostic.message,
        help: diagnostic.help,
    }
}

/// All that a user should be told after loading. It displays as one line for each item.
#[derive(Clone, Debug, Default)]
#[must_use = "show the report, or a skill may be left out without anyone knowing"]
pub struct LoadReport {
    pub(crate) findings: Vec<Finding>,
    pub(crate) shadowed: Vec<Shadowed>,
    pub(crate) untrusted: Vec<PathBuf>,
}

impl LoadReport {
    pub(crate) fn new(diagnostics: Vec<Diagnostic>) -> Self {
        Self { findings: diagnostics.into_iter().map(finding).collect(), ..Self::default() }
    }

    /// The report, or an error if `strictness` refuses what it found.
    pub(crate) fn accept(self, strictness: Strictness) -> Result<Self, LoadError> {
        let has_errors = self.findings.iter().any(|finding| finding.severity() == Severity::Error);
        if has_errors && strictness == Strictness::Strict { Err(LoadError(self)) } else { Ok(self) }
    }

    /// What is wrong with the skills, both those that were kept and those that were not.
    #[must_use]
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Each case in which a skill that was just loaded hides another, or is hidden.
    #[must_use]
    pub fn shadowed(&self) -> &[Shadowed] {
        &self.shadowed
    }

    /// The skills directories that exist, but were not read because their project is not trusted.
    #[must_use]
    pub fn untrusted(&self) -> &[PathBuf] {
        &self.untrusted
    }

    /// Whether there is nothing to tell.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.findings.is_empty() && self.shadowed.is_empty() && self.untrusted.is_empty()
    }
}

impl fmt::Display for LoadReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines: Vec<_> = self.findings.iter().map(Finding::to_string).collect();
        lines.extend(self.shadowed.iter().map(Shadowed::to_string));
        for dir in &self.untrusted {
            let dir = path::display(dir);
            let dir = escape::terminal_line(&dir);
            lines.push(format!("{dir}: not loaded, because the project is not trusted"));
        }
        f.write_str(&lines.join("\n"))
    }
}

/// Loading was refused, and nothing changed.
#[derive(Clone, Debug)]
pub struct LoadError(pub(super) LoadReport);

impl LoadError {
    /// Everything that was found. At least one finding is an error.
    #[must_use]
    pub fn findings(&self) -> &[Finding] {
        self.0.findings()
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for LoadError {}
