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
        Some(match self {
            Self::Repair(edit) => Self::Repair(edit.for_file(source)?),
            Self::Fields { edit, keys } => Self::Fields { edit: edit.for_file(source)?, keys },
            Self::Body(edits) => Self::Body(
                edits.into_iter().map(|edit| edit.for_file(source)).collect::<Option<_>>()?,
            ),
            Self::ToUtf8 | Self::Rename(_) | Self::Create { .. } => self,
        })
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
    fn for_file(self, source: &TextFile) -> Option<Self> {
        let Self { span: Range { mut start, mut end }, mut text } = self;
        let (span, mut searched) = (start..end, 0);
        for FilledVar { span: own, placeholder } in
            source.filled_vars.iter().take_while(|filled| filled.span.start < span.end)
        {
            if own.end <= span.start {
                start = start + placeholder.len() - own.len();
            } else if span.start <= own.start && own.end <= span.end {
                let value = &source.text[own.clone()];
                // Only a value that occurs once can be told from the author's own words.
                if text[searched..].matches(value).count() != 1 {
                    return None;
                }
                let at = searched + text[searched..].find(value)?;
                text.replace_range(at..at + value.len(), placeholder);
                searched = at + placeholder.len();
            } else {
                return None;
            }
            end = end + placeholder.len() - own.len();
        }
        source.is_editable().then_some(Self { span: start..end, text })
    }
}
