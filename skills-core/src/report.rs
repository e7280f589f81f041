//! Collects findings at the levels that the settings give them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Severity, sort};
use crate::fix::{Change, Fix};
use crate::rules::Rule;
use crate::settings::{Level, Settings};

/// What a run reads, and by which settings.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The package's settings, or the defaults.
    pub settings: Settings,
    /// Paths under this folder are reported relative to it.
    pub base: PathBuf,
    /// Whether a file that had to be read whole stays in memory.
    pub keep_contents: bool,
    /// Contents to read in place of what is on disk, for fixes that are not written yet.
    pub overlay: HashMap<PathBuf, Vec<u8>>,
}

impl Options {
    /// `path` as it is reported.
    pub fn shown<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.base).unwrap_or(path)
    }
}

/// The findings about one skill, or about none in particular.
pub struct Report<'a> {
    pub(crate) options: &'a Options,
    folder: Option<&'a str>,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Report<'a> {
    /// Starts a report. `folder` selects the overrides of one skill.
    pub fn new(options: &'a Options, folder: Option<&'a str>) -> Self {
        Self { options, folder, diagnostics: Vec::new() }
    }

    /// The level of `rule` here.
    pub fn level(&self, rule: &Rule) -> Level {
        self.options.settings.levels.of(rule, self.folder)
    }

    /// Whether anyone will see a finding of `rule`, so that it is worth looking for.
    pub fn wants(&self, rule: &Rule) -> bool {
        self.level(rule) != Level::Allow
    }

    pub(crate) fn has(&self, rule: &Rule) -> bool {
        self.diagnostics.iter().any(|found| found.rule == rule)
    }

    /// Takes back the text edits offered for `path`, where they could not or should not be made.
    pub(crate) fn withdraw_edits(&mut self, path: &Path) {
        let path = self.options.shown(path);
        let is_edit = |fix: &mut Fix| matches!(fix.change, Change::Fields { .. } | Change::Body(_));
        for found in self.diagnostics.iter_mut().filter(|found| found.path == path) {
            found.fix.take_if(is_edit);
        }
    }

    /// Records a finding, unless its rule is allowed.
    pub fn push(&mut self, mut diagnostic: Diagnostic) {
        diagnostic.severity = match self.level(diagnostic.rule) {
            Level::Deny => Severity::Error,
            _ if diagnostic.blocking => {
                diagnostic.message += " (a waiver cannot apply, since content would be lost)";
                Severity::Error
            }
            Level::Warn => Severity::Warning,
            Level::Allow => return,
        };
        diagnostic.path = self.options.shown(&diagnostic.path).to_owned();
        self.diagnostics.push(diagnostic);
    }

    /// The findings, by file and then by position.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        sort(&mut self.diagnostics);
        self.diagnostics
    }
}
