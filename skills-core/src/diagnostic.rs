//! A finding, with where it is and how to mend it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::escape;
use crate::fix::{Change, Fix, Safety};
use crate::rules::Rule;

/// Characters of a source line shown on each side of a finding, and of the finding itself.
const EXCERPT_MARGIN: usize = 60;

/// How much a finding matters, once the settings have had their say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// Worth mending, but the build goes on.
    Warning,
    /// Fails a build, `cargo skills check`, and strict loading.
    Error,
}

impl std::fmt::Display for Severity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// A place in a file, with the text around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// The line's text near the finding, safe for a terminal.
    pub excerpt: String,
    /// The bytes of `excerpt` to underline.
    pub underline: Range<usize>,
}

impl Position {
    /// Locates `span` in `text`. Only the first line of the span is kept.
    pub fn new(text: &str, span: Range<usize>) -> Self {
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |end| end + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |end| start + end);
        let end = text.floor_char_boundary(span.end).clamp(start, line_end);

        let before = &text[line_start..start];
        let mut excerpt = match before.char_indices().nth_back(EXCERPT_MARGIN) {
            Some((cut, _)) => format!("…{}", escape::terminal_line(&before[cut..])),
            None => escape::terminal_line(before).into_owned(),
        };
        let underline_start = excerpt.len();
        let show =
            |part| escape::terminal_line(&escape::shorten(part, EXCERPT_MARGIN)).into_owned();
        excerpt += &show(&text[start..end]);
        let underline = underline_start..excerpt.len();
        excerpt += &show(text[end..line_end].trim_end_matches('\r'));
        let line = count_lines(&text[..line_start]) + 1;
        Self { line, column: before.chars().count() + 1, excerpt, underline }
    }
}

/// The number of line feeds in `text`.
pub(crate) fn count_lines(text: &str) -> usize {
    text.matches('\n').count()
}

/// One thing wrong with a skill or a package.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// The rule that found it.
    pub rule: &'static Rule,
    /// Set when the finding enters a [`Report`](crate::Report).
    pub severity: Severity,
    /// The file or folder, relative to [`Options::base`](crate::Options::base) if under it.
    pub path: PathBuf,
    /// The place in that file, where there is one.
    pub position: Option<Position>,
    /// What is wrong.
    pub message: String,
    /// How to mend it.
    pub help: Option<String>,
    /// The change that mends it.
    pub fix: Option<Fix>,
    /// Whether waiving it would lose a skill or part of one, so that it is always an error.
    pub blocking: bool,
}

impl Diagnostic {
    /// A finding about `path` as a whole.
    pub fn new(rule: &'static Rule, path: &Path, message: impl Into<String>) -> Self {
        Self {
            rule,
            severity: Severity::Error,
            path: path.to_owned(),
            position: None,
            message: message.into(),
            help: None,
            fix: None,
            blocking: false,
        }
    }

    /// Says how to mend the fault.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Offers a change that mends the fault.
    pub fn fix(mut self, safety: Safety, change: Change) -> Self {
        self.fix = Some(Fix { safety, change });
        self
    }

    pub(crate) fn blocking(mut self) -> Self {
        self.blocking = true;
        self
    }

    /// The line and column, where there is a position.
    pub fn line_and_column(&self) -> Option<(usize, usize)> {
        self.position.as_ref().map(|position| (position.line, position.column))
    }
}

/// Orders findings by file, and then by position.
pub fn sort(diagnostics: &mut [Diagnostic]) {
    crate::sort::by(diagnostics, |a, b| {
        (&a.path, a.line_and_column()).cmp(&(&b.path, b.line_and_column()))
    });
}

/// A text file that findings can point into.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub path: &'a Path,
    pub text: &'a str,
}

impl Source<'_> {
    pub fn finding(
        self,
        rule: &'static Rule,
        span: Range<usize>,
        message: impl Into<String>,
    ) -> Diagnostic {
        let position = Some(Position::new(self.text, span));
        Diagnostic { position, ..Diagnostic::new(rule, self.path, message) }
    }
}

/// Quotes a value from a skill for a message, cut to a readable length.
pub fn quoted(value: &str) -> String {
    format!("`{}`", escape::shorten(value, 100))
}

/// A path as it is shown in messages: with `/` on every system.
pub fn display_path(path: &Path) -> String {
    let shown = path.to_string_lossy();
    match &*shown {
        "" => ".".into(),
        _ if cfg!(windows) => shown.trim_start_matches(r"\\?\").replace('\\', "/"),
        _ => shown.into_owned(),
    }
}
