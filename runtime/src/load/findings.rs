//! What was wrong with skills that were read at run time.

use std::fmt;
use std::path::{Path, PathBuf};

use skills_check::diagnostic::{Diagnostic, Severity};
use skills_check::render;
use skills_core::{escape, path};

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

/// One thing that is wrong with a skill. It displays as `path:line:column: severity[rule]: message`.
#[derive(Clone, Debug)]
pub struct Finding(Diagnostic);

impl Finding {
    /// The rule that found it, such as `invalid-yaml`.
    #[must_use]
    pub fn rule(&self) -> &'static str {
        self.0.rule.id
    }

    /// Whether it would fail a build.
    #[must_use]
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// The file or folder.
    #[must_use]
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// The line, from 1.
    #[must_use]
    pub fn line(&self) -> Option<usize> {
        self.0.location.line_and_column().map(|(line, _)| line)
    }

    /// The column in characters, from 1.
    #[must_use]
    pub fn column(&self) -> Option<usize> {
        self.0.location.line_and_column().map(|(_, column)| column)
    }

    /// What is wrong. It may quote the skill unescaped; `Display` is safe for a terminal.
    #[must_use]
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// How to fix it.
    #[must_use]
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&render::line(&self.0))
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
        Self { findings: diagnostics.into_iter().map(Finding).collect(), ..Self::default() }
    }

    /// The report, or an error if `strictness` refuses what it found.
    pub(crate) fn accept(self, strictness: Strictness) -> Result<Self, LoadError> {
        let has_errors = self.findings.iter().any(|finding| finding.severity() == Severity::Error);
        if has_errors && strictness == Strictness::Strict {
            Err(LoadError::new(self))
        } else {
            Ok(self)
        }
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
pub struct LoadError(LoadReport);

impl LoadError {
    pub(crate) fn new(report: LoadReport) -> Self {
        Self(report)
    }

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
