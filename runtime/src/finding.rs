//! What is wrong with a skill that was read at run time.

use std::fmt;
use std::path::{Path, PathBuf};

use skills_core::severity::Severity;

/// One thing that is wrong with a skill. It displays as `path:line:column: severity[rule]: message`.
#[derive(Clone, Debug)]
pub struct Finding {
    pub(crate) rule: &'static str,
    pub(crate) severity: Severity,
    pub(crate) path: PathBuf,
    pub(crate) line: Option<usize>,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
    pub(crate) displayed: String,
}

impl Finding {
    /// The rule that found it, such as `invalid-yaml`.
    #[must_use]
    pub fn rule(&self) -> &'static str {
        self.rule
    }

    /// Whether it would fail a build.
    #[must_use]
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The file or folder.
    #[must_use]
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The line, from 1.
    #[must_use]
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// What is wrong. It may quote the skill unescaped; `Display` is safe for a terminal.
    #[must_use]
    pub fn message(&self) -> &str {
        &self.message
    }

    /// How to fix it.
    #[must_use]
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.displayed)
    }
}
