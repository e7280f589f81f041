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
        let (decoded, encoding, is_malformed) = characters(bytes);
        let text = with_line_feeds(decoded.trim_start_matches(BYTE_ORDER_MARK)).into_owned();
        let nth = |c: char, n| text.match_indices(c).nth(n).map(|(at, _)| at..at + c.len_utf8());
        // The text may already have had some U+FFFD above the first bad byte.
        let typed = || {
            bytes
                .utf8_chunks()
                .next()
                .map_or(0, |chunk| chunk.valid().matches(REPLACEMENT_CHARACTER).count())
        };
        let malformed = is_malformed.then(|| nth(REPLACEMENT_CHARACTER, typed())).flatten();
        Self {
            path: path.into(),
            original: (text.as_bytes() != bytes).then(|| bytes.to_vec()),
            damage: [nth('\0', 0), malformed].into_iter().flatten().min_by_key(|span| span.start),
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
        let (filled, _) = vars::fill(&self.as_typed(), vars);
        Self { filled_vars, encoding: self.encoding, ..Self::decode(self.path, filled.as_bytes()) }
    }

    /// The text up to `end`, as a source that can be kept when the rest is dropped.
    pub(crate) fn head(&self, end: usize) -> Self {
        Self {
            path: self.path.clone(),
            text: self.text[..end].into(),
            original: None,
            encoding: Encoding::Utf8,
            damage: None,
            filled_vars: Vec::new(),
            line_starts: OnceLock::new(),
        }
    }

    /// The bytes as saved.
    pub fn bytes(&self) -> &[u8] {
        self.original.as_deref().unwrap_or(self.text.as_bytes())
    }

    /// The characters with their own line ends, and no byte-order mark.
    pub fn as_typed(&self) -> String {
        characters(self.bytes()).0.trim_start_matches(BYTE_ORDER_MARK).into()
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
    pub(crate) fn line_at(&self, offset: usize) -> (usize, Range<usize>) {
        let starts = self.line_starts.get_or_init(|| {
            [0].into_iter().chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect()
        });
        let number = starts.partition_point(|&start| start <= offset);
        (number, starts[number - 1]..starts.get(number).map_or(self.text.len(), |next| next - 1))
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
        f.debug_struct("Source").field("path", &self.path).finish_non_exhaustive()
    }
}

/// The characters of `bytes`, how they are stored, and whether some bytes were not text.
fn characters(bytes: &[u8]) -> (Cow<'_, str>, Encoding, bool) {
    let encoding = match bytes {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Encoding::Utf16,
        [0xef, 0xbb, 0xbf, ..] => Encoding::Utf8Bom,
        _ => Encoding::Utf8,
    };
    match skills_core::text::decode(bytes) {
        Ok(text) => (text, encoding, false),
        Err(damaged) => (damaged.into(), encoding, true),
    }
}

/// What ends the first line of `typed`.
pub(crate) fn line_end(typed: &str) -> &'static str {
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
    // A file that was converted twice has two carriage returns before each line feed.
    let lines = typed.split_inclusive('\n').flat_map(|line| match line.strip_suffix('\n') {
        Some(line) => [line.trim_end_matches('\r'), "\n"],
        None => [line, ""],
    });
    lines.collect()
}

/// Each line of `text` with its offset, without the line feed.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    text.split_terminator('\n').scan(0, |next, line| {
        let start = std::mem::replace(next, *next + line.len() + 1);
        Some((start, line))
    })
}

/// `span`, moved forward.
pub(crate) fn shift(span: Range<usize>, by: usize) -> Range<usize> {
    span.start + by..span.end + by
}
