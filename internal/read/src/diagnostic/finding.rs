//! A finding, with where it is and how to fix it.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use skills_core::severity::Severity;

use super::edit::Fix;
use super::rule::Rule;
use crate::text_file::TextFile;

/// What a finding is about.
#[derive(Clone, Debug)]
pub enum Location {
    /// A file or a folder as a whole.
    Path(PathBuf),
    /// Some bytes of a file's text.
    Span(Arc<TextFile>, Range<usize>),
}

impl Location {
    pub fn span(source: &Arc<TextFile>, span: Range<usize>) -> Self {
        Self::Span(source.clone(), span)
    }

    /// The file or folder.
    pub fn path(&self) -> &Path {
        match self {
            Self::Path(path) => path,
            Self::Span(source, _) => &source.path,
        }
    }

    /// The line and the column in characters, both from 1.
    pub fn line_and_column(&self) -> Option<(usize, usize)> {
        match self {
            Self::Path(_) => None,
            Self::Span(source, span) => Some(source.line_and_column(span.start)),
        }
    }

    pub fn offset(&self) -> Option<usize> {
        match self {
            Self::Path(_) => None,
            Self::Span(_, span) => Some(span.start),
        }
    }
}

/// One thing wrong with a skill or a package.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// The rule that found it.
    pub rule: &'static Rule,
    /// Whether it is an error.
    pub severity: Severity,
    /// Where it is.
    pub location: Location,
    /// The path of `location` as the user is shown it.
    pub path: PathBuf,
    /// What is wrong.
    pub message: String,
    /// How to fix it.
    pub help: Option<String>,
    /// The change that fixes it.
    pub fix: Option<Fix>,
    /// Whether a skill, or a part of one, is lost to it. It is then an error at every level.
    pub is_fatal: bool,
    /// Its cause, if other skills may have the same.
    pub shared_cause: Option<SharedCause>,
}

/// A cause that other skills may have too. Each finding that has it counts as one of `counted`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SharedCause {
    /// Such as "skills".
    pub(crate) counted: &'static str,
    /// What is true of them all. It follows their number, as in "12 skills …".
    pub(crate) statement: String,
    /// What ends it for them all.
    pub help: String,
    /// Fewer findings than this are clearer one by one.
    pub(crate) min_count: usize,
}
