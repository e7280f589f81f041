//! What a rule says, before any level is applied.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use skills_core::path;

use crate::config::{Settings, exact_glob};
use crate::diagnostic::{Fix, FixAction, Location, Profile, Rule, Safety, SharedCause};
use crate::load::{Fields, Problem};
use crate::text_file::TextFile;

/// The most findings that one rule reports in one file.
pub const MAX_FINDINGS: usize = 100;

/// Collects the findings of one rule.
pub struct RuleReport<'a> {
    /// The client that the skills must suit.
    pub profile: Profile,
    /// Paths under this folder are shown relative to it.
    pub base: &'a Path,
    pub settings: &'a Settings,
    pub findings: Vec<RuleFinding>,
}

/// What a rule found. `check` makes a diagnostic of it, or drops it.
pub struct RuleFinding {
    pub location: Location,
    pub message: String,
    pub help: Option<String>,
    pub fix: Option<Fix>,
    pub is_fatal: bool,
    pub overlaps: Vec<Overlap>,
    pub shared_cause: Option<SharedCause>,
    /// For a rule about the set, the folder of the skill whose overrides apply.
    pub folder: Option<String>,
}

/// Another rule that reports the same mistake. One mistake should give one finding.
pub enum Overlap {
    /// Drop this finding unless that rule is allowed.
    Any(&'static Rule),
    /// Drop this finding unless that rule is less severe.
    AsSevere(&'static Rule),
}

impl RuleReport<'_> {
    pub fn add(&mut self, location: Location, message: impl Into<String>) -> &mut RuleFinding {
        let index = self.findings.len();
        self.findings.push(RuleFinding {
            location,
            message: message.into(),
            help: None,
            fix: None,
            is_fatal: false,
            overlaps: Vec::new(),
            shared_cause: None,
            folder: None,
        });
        &mut self.findings[index]
    }

    /// A finding about some of a file's text.
    pub fn at(
        &mut self,
        file: &Arc<TextFile>,
        span: Range<usize>,
        message: impl Into<String>,
    ) -> &mut RuleFinding {
        self.add(Location::span(file, span), message)
    }

    /// A finding about the value of `key`, or about the frontmatter if it has none.
    pub fn at_key(
        &mut self,
        fields: &Fields,
        key: &str,
        message: impl Into<String>,
    ) -> &mut RuleFinding {
        self.at(&fields.file, fields.frontmatter.span_of(key), message)
    }

    /// A finding about a file or a folder as a whole.
    pub fn at_path(&mut self, path: &Path, message: impl Into<String>) -> &mut RuleFinding {
        self.add(Location::Path(path.into()), message)
    }

    /// The finding for something that loading met.
    pub fn problem(&mut self, problem: &Problem, message: impl Into<String>) -> &mut RuleFinding {
        self.add(problem.location.clone(), message).fatal_if(problem.is_fatal)
    }

    /// `path` as a message shows it.
    pub fn shown(&self, path: &Path) -> String {
        path::display(path.strip_prefix(self.base).unwrap_or(path))
    }

    /// `path` as the settings have it.
    pub fn in_settings(&self, path: &Path) -> String {
        let package_dir = self.settings.package_dir.as_deref().unwrap_or(self.base);
        path::between(package_dir, &path::lexical(path))
    }

    /// The line of settings that leaves out `path`.
    pub fn exclusion(&self, path: &Path) -> String {
        let glob = exact_glob(&self.in_settings(path));
        format!("{} {UNDER_TABLE}", list_line("exclude", &self.settings.exclude.written, &glob))
    }
}

pub(crate) const UNDER_TABLE: &str = "under `[package.metadata.skills]`";

/// A list with `new` at its end. A line with `new` alone would replace the workspace's list.
pub(crate) fn list_line(key: &str, existing: &[String], new: &str) -> String {
    let entries: Vec<&str> = existing.iter().map(String::as_str).chain([new]).collect();
    format!("`{key} = {entries:?}`")
}

impl RuleFinding {
    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    pub fn fix(&mut self, safety: Safety, change: FixAction) -> &mut Self {
        self.fix = Some(Fix { safety, change });
        self
    }

    /// Makes it an error at every level, because allowing it would lose content in silence.
    pub fn fatal_if(&mut self, is_fatal: bool) -> &mut Self {
        self.is_fatal = is_fatal;
        self
    }

    /// Makes it one finding with those of other skills that have the same file in common.
    pub fn shares_file(&mut self, statement: String, help: String) -> &mut Self {
        self.shared_cause = Some(SharedCause { counted: "skills", statement, help, min_count: 2 });
        self
    }

    /// The same for a link, of which one skill may have several.
    pub fn shares_target(&mut self, statement: String, help: String) -> &mut Self {
        self.shared_cause = Some(SharedCause { counted: "links", statement, help, min_count: 2 });
        self
    }

    pub fn overlaps(&mut self, overlap: Overlap) -> &mut Self {
        self.overlaps.push(overlap);
        self
    }
}

/// A cause that the skills in one folder may share. It takes three, since two may well be two mistakes.
pub(crate) fn common_folder(statement: String, help: String) -> SharedCause {
    SharedCause { counted: "skills", statement, help, min_count: 3 }
}
