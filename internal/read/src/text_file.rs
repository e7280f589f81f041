//! A file's text, and where its lines are.

use std::borrow::Cow;
use std::char::REPLACEMENT_CHARACTER;
use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::OnceLock;

use skills_core::vars::{self, FilledVar, Vars};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// How a file's characters are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// UTF-8 with no byte-order mark.
    Utf8,
    /// UTF-8 after a byte-order mark.
    Utf8Bom,
    /// UTF-16 after a byte-order mark.
    Utf16,
}

/// A decoded file. Every span in this crate is a range of bytes in the `text` of one.
pub struct TextFile {
    /// Where the file is.
    pub path: PathBuf,
    /// The characters, with LF line ends and no byte-order mark.
    pub text: String,
    /// The bytes as saved, where they are not those of `text`.
    pub original: Option<Vec<u8>>,
    /// How the file was saved.
    pub encoding: Encoding,
    /// The first character that stands for bytes that are not text: a NUL, or U+FFFD.
    pub damage: Option<Range<usize>>,
    /// The values that were filled in.
    pub filled_vars: Vec<FilledVar>,
    line_starts: OnceLock<Vec<usize>>,
}

impl TextFile {
    /// Reads `bytes` as UTF-8, or as UTF-16 if a byte-order mark says so.
    pub fn decode(path: impl Into<PathBuf>, bytes: &[u8]) -> Self {
        let encoding = match bytes {
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Encoding::Utf16,
            [0xef, 0xbb, 0xbf, ..] => Encoding::Utf8Bom,
            _ => Encoding::Utf8,
        };
        let decoded = skills_core::text::decode(bytes);
        let is_malformed = decoded.is_err();
        let typed = decoded.unwrap_or_else(Cow::from);
        let text = with_line_feeds(typed.trim_start_matches(BYTE_ORDER_MARK)).into_owned();
        let first_nul = nth_span(&text, '\0', 0);
        let first_malformed = if is_malformed { first_malformed(&text, bytes) } else { None };
        let damage = first_nul.into_iter().chain(first_malformed).min_by_key(|span| span.start);
        let original = if text.as_bytes() == bytes { None } else { Some(bytes.to_vec()) };
        Self {
            path: path.into(),
            original,
            damage,
            text,
            encoding,
            filled_vars: Vec::new(),
            line_starts: OnceLock::new(),
        }
    }

    /// The file as if it had been saved in UTF-8 with `vars` filled in, if it names any.
    pub(crate) fn with_vars_filled(self, vars: &Vars) -> Self {
        if vars.is_empty() || self.damage.is_some() {
            return self;
        }
        let (_, filled_vars) = vars::fill(&self.text, vars);
        if filled_vars.is_empty() {
            return self;
        }
        // Filled in once more, with the file's own line ends, for the bytes that ship.
        let (filled, _) = vars::fill(&self.as_typed(), vars);
        Self { filled_vars, encoding: self.encoding, ..Self::decode(self.path, filled.as_bytes()) }
    }

    /// The text up to `end`, as a file that can be kept when the rest is dropped.
    pub fn head(&self, end: usize) -> Self {
        let head = Self::decode(&self.path, &self.text.as_bytes()[..end]);
        // A fix needs these to find its place in the file as it is saved.
        Self { filled_vars: self.filled_vars.clone(), encoding: self.encoding, ..head }
    }

    /// The bytes as saved.
    pub fn bytes(&self) -> &[u8] {
        self.original.as_deref().unwrap_or(self.text.as_bytes())
    }

    /// The characters with their own line ends, and no byte-order mark.
    pub fn as_typed(&self) -> String {
        let typed = skills_core::text::decode(self.bytes()).unwrap_or_else(Cow::from);
        typed.trim_start_matches(BYTE_ORDER_MARK).into()
    }

    /// Whether a fix can change some of the text, and leave every other byte as it is.
    pub fn is_editable(&self) -> bool {
        self.encoding != Encoding::Utf16 && self.damage.is_none()
    }

    /// Whether a reader that knows only UTF-8, LF and CRLF reads the same text.
    pub(crate) fn is_plain(&self) -> bool {
        let has_lone_returns = self.bytes().contains(&b'\r') && !self.bytes().contains(&b'\n');
        self.encoding == Encoding::Utf8 && self.damage.is_none() && !has_lone_returns
    }

    /// The number, from 1, and the span of the line that contains `offset`.
    pub fn line_at(&self, offset: usize) -> (usize, Range<usize>) {
        let starts = self.line_starts.get_or_init(|| line_starts(&self.text));
        let number = starts.partition_point(|&start| start <= offset);
        let start = starts[number - 1];
        let end = starts.get(number).map_or(self.text.len(), |next_start| next_start - 1);
        (number, start..end)
    }

    /// The line and the column in characters, both from 1.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let (number, line) = self.line_at(offset);
        let before = skills_core::text::head(&self.text[line.clone()], offset - line.start);
        (number, before.chars().count() + 1)
    }
}

impl fmt::Debug for TextFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TextFile").field("path", &self.path).finish_non_exhaustive()
    }
}

/// The first U+FFFD in `text` that stands for malformed `bytes`. The author may have typed some
/// above it.
fn first_malformed(text: &str, bytes: &[u8]) -> Option<Range<usize>> {
    let valid_start = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let typed_above = valid_start.matches(REPLACEMENT_CHARACTER).count();
    nth_span(text, REPLACEMENT_CHARACTER, typed_above)
}

/// Where `c` stands in `text`, after it has been passed `n` times.
fn nth_span(text: &str, c: char, n: usize) -> Option<Range<usize>> {
    let (at, _) = text.match_indices(c).nth(n)?;
    Some(at..at + c.len_utf8())
}

fn line_starts(text: &str) -> Vec<usize> {
    let mut starts = vec![0];
    starts.extend(text.match_indices('\n').map(|(at, _)| at + 1));
    starts
}

/// What ends the first line of `typed`.
pub fn line_end(typed: &str) -> &'static str {
    match typed.find('\n') {
        Some(end) if typed[..end].ends_with('\r') => "\r\n",
        None if typed.contains('\r') => "\r",
        _ => "\n",
    }
}

fn with_line_feeds(typed: &str) -> Cow<'_, str> {
    if !typed.contains('\r') {
        return typed.into();
    }
    if line_end(typed) == "\r" {
        return typed.replace('\r', "\n").into();
    }
    let mut text = String::with_capacity(typed.len());
    for line in typed.split_inclusive('\n') {
        match line.strip_suffix('\n') {
            Some(line) => {
                // A file that was converted twice has two carriage returns before each line feed.
                text.push_str(line.trim_end_matches('\r'));
                text.push('\n');
            }
            None => text.push_str(line),
        }
    }
    text.into()
}

/// Whether `c` can be in a name. From Thai on, scripts leave no space around a Latin word.
pub fn is_part_of_word(c: char) -> bool {
    matches!(c, 'a'..='z' | 'A'..='Z' | '0'..='9' | '-' | '_')
        || (matches!(c, '\u{c0}'..'\u{e00}') && c.is_alphanumeric())
}

/// `span`, moved forward.
pub fn shift(span: Range<usize>, by: usize) -> Range<usize> {
    span.start + by..span.end + by
}

/// The words of `text` from `start` on that have one of `marks`, which are offsets in order. A word
/// is a run of the characters that `is_part` accepts.
pub fn words_around(
    text: &str,
    start: usize,
    marks: impl IntoIterator<Item = usize>,
    is_part: fn(char) -> bool,
) -> Vec<Range<usize>> {
    let mut words = Vec::new();
    let mut last_end = start;
    for mark in marks {
        if mark >= last_end {
            let word_start = last_end + text[last_end..mark].trim_end_matches(is_part).len();
            last_end = text.len() - text[mark..].trim_start_matches(is_part).len();
            words.push(word_start..last_end);
        }
    }
    words
}
