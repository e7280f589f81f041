//! The changes that fix findings.

use std::ops::Range;
use std::path::PathBuf;

/// Whether a fix keeps what the author meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Safety {
    /// It does.
    Safe,
    /// It is a guess, or changes something that others may rely on.
    Unsafe,
}

impl Safety {
    pub(crate) fn unsafe_if(is_guess: bool) -> Self {
        if is_guess { Self::Unsafe } else { Self::Safe }
    }
}

/// A change that fixes a finding.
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
    /// Makes the YAML valid. No value may read differently afterwards.
    Repair(Edit),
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

    pub(crate) fn edits_text(&self) -> bool {
        matches!(self, Self::Repair(_) | Self::Fields { .. } | Self::Body(_))
    }
}

/// A replacement in the text of a [`Source`](crate::source::Source).
#[derive(Clone, Debug)]
pub struct Edit {
    pub(crate) span: Range<usize>,
    pub(crate) text: String,
}

impl Edit {
    pub(crate) fn new(span: Range<usize>, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }
}
