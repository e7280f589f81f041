//! The files in a skill's folder that are no part of it.

use std::fmt;

use skills_core::path;

/// A file or a folder that does not ship.
#[derive(Clone, Debug)]
pub struct LeftOut {
    /// Its path in the skill. That of a folder ends in `/`.
    pub path: String,
    /// Why.
    pub reason: LeftOutReason,
    /// Whether `reason` is about what it links to.
    pub is_for_target: bool,
}

/// Why a file does not ship.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeftOutReason {
    /// Git ignores it.
    Ignored,
    /// Its name starts with a dot, it is not in git, and the text does not name it.
    Hidden,
    /// It is a backup that the text does not name.
    Backup,
    /// A tool left it behind.
    Leftover,
    /// It looks like a secret.
    Secret,
    /// The `exclude` setting matches it.
    Excluded,
    /// It is in `evals/`, which no model may see.
    Eval,
}

impl LeftOutReason {
    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Ignored => "ignored",
            Self::Hidden => "hidden",
            Self::Backup => "backup",
            Self::Leftover => "leftover",
            Self::Secret => "secret",
            Self::Excluded => "excluded",
            Self::Eval => "eval",
        }
    }

    /// Whether the `include` setting ships such a file all the same.
    pub fn yields_to_include(self) -> bool {
        matches!(self, Self::Ignored | Self::Hidden | Self::Backup)
    }
}

impl LeftOut {
    /// One whose `reason` is about itself, and not about what it links to.
    pub(super) fn new(path: String, reason: LeftOutReason) -> Self {
        Self { path, reason, is_for_target: false }
    }

    /// Whether `path` is this, or is in it.
    pub fn covers(&self, path: &str) -> bool {
        path::inside(self.path.trim_end_matches('/'), path).is_some()
    }
}

/// The reason, as the end of a sentence about the file.
impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = if self.is_for_target { "it links to something that" } else { "it" };
        let predicate = match self.reason {
            LeftOutReason::Ignored => "is ignored by git",
            LeftOutReason::Hidden => {
                "is hidden by a dot, is outside git, and is not named in the text"
            }
            LeftOutReason::Backup => "is a backup, and is not named in the text",
            LeftOutReason::Leftover => "was left behind by a tool",
            LeftOutReason::Secret => "looks like a secret",
            LeftOutReason::Excluded => "matches the `exclude` setting",
            LeftOutReason::Eval => "is in `evals/`, which no model may see",
        };
        write!(f, "{subject} {predicate}")
    }
}
