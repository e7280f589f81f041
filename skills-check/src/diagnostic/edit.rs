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
    pub(crate) fn fields(edit: Edit, keys: &[&str]) -> Self {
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
    pub(crate) span: Range<usize>,
    pub(crate) text: String,
}

impl Edit {
    pub(crate) fn new(span: Range<usize>, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    /// Puts back the placeholder of each value that was filled in, so that none is written out.
    /// It is `None` if that cannot be done for certain, or the file cannot be edited.
    fn for_file(self, source: &TextFile) -> Option<Self> {
        if !source.is_editable() {
            return None;
        }
        let Self { span, mut text } = self;
        let mut saved_span = span.clone();
        let mut searched_up_to = 0;
        for FilledVar { span: value_span, placeholder } in &source.filled_vars {
            if value_span.start >= span.end {
                break;
            }
            let moved = |offset: usize| offset + placeholder.len() - value_span.len();
            let is_before_edit = value_span.end <= span.start;
            let is_inside_edit = span.start <= value_span.start && value_span.end <= span.end;
            if is_before_edit {
                saved_span = moved(saved_span.start)..moved(saved_span.end);
            } else if is_inside_edit {
                // Only a value that occurs once can be told from the author's own words.
                let value = &source.text[value_span.clone()];
                let at = searched_up_to + find_only(&text[searched_up_to..], value)?;
                text.replace_range(at..at + value.len(), placeholder);
                searched_up_to = at + placeholder.len();
                saved_span.end = moved(saved_span.end);
            } else {
                return None;
            }
        }
        Some(Self { span: saved_span, text })
    }
}

/// Where `part` is in `text`, if it is there exactly once.
fn find_only(text: &str, part: &str) -> Option<usize> {
    if text.matches(part).count() == 1 { text.find(part) } else { None }
}
