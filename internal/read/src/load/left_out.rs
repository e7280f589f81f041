//! The files in a skill's folder that are no part of it.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

/// A file or a folder that does not ship.
#[derive(Clone, Debug)]
pub struct LeftOut {
    /// Its path in the skill. That of a folder ends in `/`.
    pub path: String,
    /// Why.
    pub reason: LeftOutReason,
    /// Whether `reason` is about what it links to.
    pub(crate) is_for_target: bool,
    /// The file and the number of the line that matches it, whatever `reason` is.
    pub(crate) ignored_by: Option<(PathBuf, usize)>,
    /// Whether the author plainly meant it, so that it needs no word.
    pub(crate) is_meant: bool,
    pub(crate) recorded_in: Option<RecordedIn>,
    /// The names in it, if it is a folder.
    pub names: Vec<String>,
}

/// Why a file does not ship.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LeftOutReason {
    /// A `.gitignore` matches it.
    Ignored,
    /// Its name starts with a dot.
    Hidden,
    /// A tool left it behind.
    Leftover,
    /// It looks like a secret.
    Secret,
    /// The `exclude` setting matches it.
    Excluded,
    /// It is in `evals/`, which no model may see.
    Eval,
}

/// What says that a file which is left out belongs to the skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordedIn {
    Git,
    LockFile,
}

impl LeftOutReason {
    /// Whether any glob of `include` overrides it, and not only a file's exact path. It is false for
    /// whatever `include = ["notes/**"]` must not ship by accident.
    pub(crate) fn yields_to_globs(self) -> bool {
        match self {
            Self::Ignored | Self::Hidden => true,
            Self::Leftover | Self::Secret | Self::Excluded | Self::Eval => false,
        }
    }
}

/// It has no `path` yet.
impl From<LeftOutReason> for LeftOut {
    fn from(reason: LeftOutReason) -> Self {
        let is_meant = reason == LeftOutReason::Excluded;
        Self {
            path: String::new(),
            reason,
            is_for_target: false,
            ignored_by: None,
            is_meant,
            recorded_in: None,
            names: Vec::new(),
        }
    }
}

impl LeftOut {
    /// Whether some rule reports it even if the text does not name it.
    pub(crate) fn is_always_reported(&self) -> bool {
        let is_routine = matches!(self.reason, LeftOutReason::Leftover | LeftOutReason::Eval);
        self.recorded_in.is_some() || (!self.is_meant && (self.is_for_target || !is_routine))
    }
}

/// The reason, as the end of a sentence about the file.
impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = if self.is_for_target { "it links to something that" } else { "it" };
        let predicate = match self.reason {
            LeftOutReason::Ignored => "matches a .gitignore",
            LeftOutReason::Hidden => "is hidden by a dot",
            LeftOutReason::Leftover => "was left behind by a tool",
            LeftOutReason::Secret => "looks like a secret",
            LeftOutReason::Excluded => "matches the `exclude` setting",
            LeftOutReason::Eval => "is in `evals/`, which no model may see",
        };
        write!(f, "{subject} {predicate}")
    }
}
