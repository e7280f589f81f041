//! The changes that mend findings.

#[cfg(feature = "run-time")]
mod apply;
#[cfg(feature = "run-time")]
mod plan;
#[cfg(feature = "run-time")]
mod verify;

use std::ops::Range;
use std::path::PathBuf;

#[cfg(feature = "run-time")]
pub use plan::{FileChange, Plan};

/// Whether a fix keeps what the author meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Safety {
    /// It does.
    Safe,
    /// It is a guess, or changes something that others may rely on.
    Unsafe,
}

/// A change that mends a finding.
#[derive(Clone, Debug)]
pub struct Fix {
    /// Whether it needs `--unsafe-fixes`.
    pub safety: Safety,
    /// What it does.
    pub change: Change,
}

/// What a fix does to the file of its finding.
#[derive(Clone, Debug)]
pub enum Change {
    /// Edits the frontmatter. Only the values of `keys` may read differently afterwards.
    Fields {
        /// The edit.
        edit: Edit,
        /// The keys that it is about.
        keys: Vec<String>,
    },
    /// Edits text outside the frontmatter. The edits are in order.
    Body(Vec<Edit>),
    /// Saves the same characters as plain UTF-8.
    ToUtf8,
    /// Reads the bytes as Windows-1252, and saves them as UTF-8.
    FromWindows1252,
    /// Gives the file this name.
    Rename(&'static str),
    /// Writes a new file, never over an existing one.
    Create {
        /// The file.
        path: PathBuf,
        /// Its text.
        text: String,
    },
}

impl Change {
    pub(crate) fn fields(edit: Edit, keys: &[&str]) -> Self {
        Self::Fields { edit, keys: keys.iter().map(|&key| key.into()).collect() }
    }
}

/// A replacement in a file's text as it is read: decoded, with LF line ends.
#[derive(Clone, Debug)]
pub struct Edit {
    span: Range<usize>,
    text: String,
}

impl Edit {
    pub(crate) fn new(span: Range<usize>, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }
}
