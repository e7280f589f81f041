//! Text that was cut out of a file, and still knows where each byte was.

use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub(super) struct Excerpt {
    pub text: String,
    /// For each byte, its offset in the file.
    offsets: Vec<usize>,
}

impl Excerpt {
    /// The part of `file` from `start` on.
    pub fn of(file: &str, start: usize) -> Self {
        Self { text: file[start..].into(), offsets: (start..file.len()).collect() }
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        Self { text: self.text[range.clone()].into(), offsets: self.offsets[range].into() }
    }

    /// The end of the excerpt that is as long as `rest`.
    pub fn tail(&self, rest: &str) -> Self {
        self.slice(self.text.len() - rest.len()..self.text.len())
    }

    pub fn push(&mut self, other: &Self) {
        self.text += &other.text;
        self.offsets.extend(&other.offsets);
    }

    /// The same place with other text, which must be as long.
    pub fn with_text(&self, text: String) -> Self {
        debug_assert_eq!(text.len(), self.text.len());
        Self { text, offsets: self.offsets.clone() }
    }

    /// The excerpt without the backslash before each `sign`.
    pub fn without_escape_before(&self, sign: char) -> Self {
        let mut out = Self::default();
        let mut start = 0;
        for (at, _) in self.text.match_indices(&format!("\\{sign}")) {
            out.push(&self.slice(start..at));
            start = at + 1;
        }
        out.push(&self.slice(start..self.text.len()));
        out
    }

    /// Each line, with its line break.
    pub fn lines(&self) -> impl Iterator<Item = Self> {
        let mut end = 0;
        self.text.split_inclusive('\n').map(move |line| {
            let start = end;
            end += line.len();
            self.slice(start..end)
        })
    }

    /// Where `range`, which is not empty, is in the file.
    pub fn span_in_file(&self, range: Range<usize>) -> Range<usize> {
        self.offsets[range.start]..self.offsets[range.end - 1] + 1
    }
}

impl FromIterator<Self> for Excerpt {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let mut whole = Self::default();
        for part in parts {
            whole.push(&part);
        }
        whole
    }
}
