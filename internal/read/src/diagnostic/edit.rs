//! The changes that fix findings.

use std::ops::Range;
use std::path::PathBuf;

use skills_core::vars::FilledVar;

use crate::text_file::TextFile;

/// Whether a fix keeps what the author meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Safety {
    /// It does.
    Safe,
    /// It is a guess, or changes something that others may rely on.
    Unsafe,
}

impl Safety {
    pub fn unsafe_if(is_guess: bool) -> Self {
        if is_guess { Self::Unsafe } else { Self::Safe }
    }
}

/// A change that fixes a finding.
#[derive(Clone, Debug)]
pub struct Fix {
    /// Whether it needs `--unsafe-fixes`.
    pub safety: Safety,
    /// What it does.
    pub change: FixAction,
}

/// What a fix does to the file of its finding.
#[derive(Clone, Debug)]
pub enum FixAction {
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

impl FixAction {
    pub fn fields(edit: Edit, keys: &[&str]) -> Self {
        Self::Fields { edit, keys: keys.iter().map(|&key| key.into()).collect() }
    }

    /// The change, which was worked out on the text of `source`, for the file as it is saved.
    pub(crate) fn for_file(self, source: &TextFile) -> Option<Self> {
        match self {
            Self::Repair(edit) => Some(Self::Repair(edit.for_file(source)?)),
            Self::Fields { edit, keys } => {
                Some(Self::Fields { edit: edit.for_file(source)?, keys })
            }
            Self::Body(edits) => {
                let edits: Option<_> =
                    edits.into_iter().map(|edit| edit.for_file(source)).collect();
                Some(Self::Body(edits?))
            }
            Self::ToUtf8 | Self::Rename(_) | Self::Create { .. } => Some(self),
        }
    }
}

/// A replacement in the text of a [`TextFile`].
#[derive(Clone, Debug)]
pub struct Edit {
    pub span: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn new(span: Range<usize>, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    /// Puts back the placeholder of each value that was filled in, so that none is written out.
    /// It is `None` if that cannot be done for certain, or the file cannot be edited.
    fn for_file(self, source: &TextFile) -> Option<Self> {
        if !source.is_editable() {
            return None;
        }
        let mut before = Vec::new();
        let mut replaced = Vec::new();
        for var in source.filled_vars.iter().take_while(|var| var.span.start < self.span.end) {
            if var.span.end <= self.span.start {
                before.push(var);
            } else if self.span.start <= var.span.start && var.span.end <= self.span.end {
                replaced.push(var);
            } else {
                // The edit starts or ends in the middle of a value.
                return None;
            }
        }
        let start = as_saved(self.span.start, &before);
        let length = as_saved(self.span.len(), &replaced);
        let text = with_placeholders(&self.text, &replaced, source)?;
        Some(Self { span: start..start + length, text })
    }
}

/// How long a text of `length` is in the file, where each of its `vars` is still a placeholder.
fn as_saved(length: usize, vars: &[&FilledVar]) -> usize {
    let placeholders: usize = vars.iter().map(|var| var.placeholder.len()).sum();
    let values: usize = vars.iter().map(|var| var.span.len()).sum();
    length + placeholders - values
}

/// `text`, with the value that each of `vars` has in `source` turned back into its placeholder.
fn with_placeholders(text: &str, vars: &[&FilledVar], source: &TextFile) -> Option<String> {
    let mut restored = String::new();
    let mut rest = text;
    for FilledVar { span, placeholder } in vars {
        // Only a value that occurs once can be told from the author's own words.
        let at = find_only(rest, &source.text[span.clone()])?;
        restored += &rest[..at];
        restored += placeholder;
        rest = &rest[at + span.len()..];
    }
    Some(restored + rest)
}

/// Where `part` is in `text`, if it is there exactly once.
fn find_only(text: &str, part: &str) -> Option<usize> {
    if text.matches(part).count() == 1 { text.find(part) } else { None }
}
