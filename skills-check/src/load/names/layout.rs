//! Where a word stands in the lists and tables of a page.

use std::ops::Range;

use skills_core::text::head;

/// A longer heading, table head or lead-in is cut to this many bytes.
const MAX_LABEL: usize = 300;

/// Walks down a page, and remembers what each line is under.
pub(super) struct Layout<'a> {
    text: &'a str,
    pub line: Range<usize>,
    pub heading: &'a str,
    /// The line that brings in the current list, or the head of the current table.
    lead: Range<usize>,
    /// Where the current cell starts, and how many come before it in its row.
    cell: (usize, usize),
    /// How far the line was searched for cells.
    searched: usize,
}

impl<'a> Layout<'a> {
    pub fn new(text: &'a str) -> Self {
        let line = 0..text.find('\n').unwrap_or(text.len());
        let mut layout = Self { text, line, heading: "", lead: 0..0, cell: (0, 0), searched: 0 };
        layout.note_line(false);
        layout
    }

    /// Moves on to `at`, which is not before any earlier offset.
    pub fn go_to(&mut self, at: usize) {
        while self.line.end < at {
            let was_row = self.is_row();
            let start = self.line.end + 1;
            self.line =
                start..self.text[start..].find('\n').map_or(self.text.len(), |end| start + end);
            self.cell = (start, 0);
            self.searched = start;
            self.note_line(was_row);
        }
        if self.is_row() {
            for (bar, _) in self.text[self.searched..at].match_indices('|') {
                self.cell = (self.searched + bar + 1, self.cell.1 + 1);
            }
            self.searched = at;
        }
    }

    fn note_line(&mut self, was_row: bool) {
        let line = &self.text[self.line.clone()];
        if line.starts_with('#') {
            self.heading = head(line, MAX_LABEL);
        }
        let is_inside = match self.is_row() {
            true => was_row,
            false => {
                item_text(line).is_some()
                    || line.is_empty()
                    || (line.starts_with(' ') && !line.ends_with(':'))
            }
        };
        if !is_inside {
            self.lead = self.line.start..self.line.start + head(line, MAX_LABEL).len();
        }
    }

    pub fn is_heading(&self) -> bool {
        self.text[self.line.clone()].starts_with('#')
    }

    pub fn is_row(&self) -> bool {
        self.text.as_bytes().get(self.line.start) == Some(&b'|')
    }

    /// Where the current cell or line starts.
    pub fn start(&self) -> usize {
        self.cell.0
    }

    /// What brings in the current list, or heads the current column.
    pub fn label(&self) -> &'a str {
        let lead = &self.text[self.lead.clone()];
        if self.is_row() {
            return lead.split('|').nth(self.cell.1).unwrap_or_default();
        }
        if self.lead.start == self.line.start { "" } else { lead }
    }

    /// If the word at `at` starts an item or a cell: a number that is the same for its whole list or column.
    pub fn series_started_by(&self, at: usize) -> Option<usize> {
        let before = self.text[self.start()..at].trim_end_matches(['*', '`', '"']);
        let is_first = match self.is_row() {
            true => before.trim_start().is_empty() && self.lead.start != self.line.start,
            false => item_text(before) == Some(""),
        };
        is_first.then_some(self.lead.start + self.cell.1)
    }
}

/// What follows the bullet or the number, if `line` is an item of a list.
pub(super) fn item_text(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let bullets: &[char] =
        if after_number.len() < line.len() { &['.', ')'] } else { &['-', '*', '+'] };
    after_number.strip_prefix(bullets)?.strip_prefix(' ')
}
