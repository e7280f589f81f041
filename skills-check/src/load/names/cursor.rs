//! Where a word stands in the paragraphs, lists and tables of a document.

use std::ops::Range;

use skills_core::text::head;

/// A longer heading, table head or lead-in is cut to this many bytes.
const MAX_LABEL: usize = 300;

/// Walks down a document, and remembers what each line is under.
pub(super) struct LineCursor<'a> {
    text: &'a str,
    body_start: usize,
    /// The code blocks that are still ahead.
    blocks: &'a [Range<usize>],
    /// The current line. If a code block follows it, the range runs on to the end of that block.
    line: Range<usize>,
    kind: LineKind,
    /// Where the current paragraph, item or cell starts.
    pub passage_start: usize,
    /// How many cells come before the current one in its row.
    column: usize,
    /// How far the row was searched for cells.
    searched: usize,
    pub heading: &'a str,
    /// The line that brings in the current list, or the head of the current table.
    lead_in: Range<usize>,
    /// The current item and those that it is inside, each with its indent.
    items: Vec<(usize, &'a str)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LineKind {
    /// It is blank, a fence or a rule.
    Break,
    Heading,
    Row,
    Item,
    Text,
}

impl LineKind {
    fn of(line: &str) -> Self {
        let text = line.trim_ascii_start();
        match text.as_bytes() {
            [] | [b'`', b'`', b'`', ..] | [b'~', b'~', b'~', ..] | [b'-', b'-', b'-', ..] => {
                Self::Break
            }
            [b'#', ..] => Self::Heading,
            [b'|', ..] => Self::Row,
            [b'-' | b'*' | b'+' | b'0'..=b'9', ..] if item_text(text).is_some() => Self::Item,
            _ => Self::Text,
        }
    }
}

impl<'a> LineCursor<'a> {
    pub fn new(text: &'a str, body_start: usize, blocks: &'a [Range<usize>]) -> Self {
        let mut cursor = Self {
            text,
            body_start,
            blocks,
            line: 0..0,
            kind: LineKind::Break,
            passage_start: 0,
            column: 0,
            searched: 0,
            heading: "",
            lead_in: 0..0,
            items: Vec::new(),
        };
        cursor.enter_line(0);
        cursor
    }

    /// Moves on to `at`, which is not before any earlier offset.
    pub fn go_to(&mut self, at: usize) {
        while self.line.end < at {
            if self.skip_code_block() {
                continue;
            }
            match self.start_of_next_line() {
                Some(next_line) if next_line <= at => self.enter_line(next_line),
                _ => break,
            }
        }
        if self.is_row() {
            self.go_to_cell(at);
        }
    }

    /// After a code block, blanks may be left before the line feed.
    fn start_of_next_line(&self) -> Option<usize> {
        let to_line_feed = self.text[self.line.end..].find('\n')?;
        Some(self.line.end + to_line_feed + 1)
    }

    /// Moves to the end of the code block that the current line has reached, if there is one.
    fn skip_code_block(&mut self) -> bool {
        let [block, later @ ..] = self.blocks else { return false };
        if block.start > self.line.end {
            return false;
        }
        let block_end = block.start + self.text[block.clone()].trim_end().len();
        self.blocks = later;
        self.kind = LineKind::Break;
        self.line.end = self.line.end.max(block_end);
        true
    }

    fn go_to_cell(&mut self, at: usize) {
        for (bar, _) in self.text[self.searched..at].match_indices('|') {
            self.passage_start = self.searched + bar + 1;
            self.column += 1;
        }
        self.searched = at;
    }

    fn enter_line(&mut self, start: usize) {
        let rest = &self.text[start..];
        let line = &rest[..rest.find('\n').unwrap_or(rest.len())];
        let previous = self.kind;
        self.line = start..start + line.len();
        self.kind = LineKind::of(line);
        self.column = 0;
        self.searched = start;
        let is_wrapped = matches!(previous, LineKind::Text | LineKind::Item) && self.goes_on(start);
        if !is_wrapped {
            self.passage_start = start;
        }
        self.remember_as_label(line, previous);
    }

    /// Keeps the current `line` if later ones may be under it: as a lead-in, a heading or an item.
    fn remember_as_label(&mut self, line: &'a str, previous: LineKind) {
        let indent = line.len() - line.trim_ascii_start().len();
        let is_lead_in = match self.kind {
            LineKind::Break => line.starts_with("---"),
            LineKind::Item => false,
            LineKind::Heading => true,
            LineKind::Row => previous != LineKind::Row,
            LineKind::Text => indent == 0 || (self.items.is_empty() && line.ends_with(':')),
        };
        if is_lead_in {
            self.lead_in = self.line.start..self.line.start + head(line, MAX_LABEL).len();
            self.items.clear();
        }
        if self.kind == LineKind::Heading {
            self.heading = head(line, MAX_LABEL);
        } else if self.kind == LineKind::Item {
            self.items.retain(|&(outer_indent, _)| outer_indent < indent);
            self.items.push((indent, head(line, MAX_LABEL)));
        }
    }

    /// Whether the line at `start` goes on with the text above it.
    fn goes_on(&self, start: usize) -> bool {
        let rest = &self.text[start..];
        let is_key = start < self.body_start && !rest.starts_with(' ');
        !is_key && !rest.starts_with('\n') && LineKind::of(rest) == LineKind::Text
    }

    /// Where the text of the current paragraph, item or cell ends, or the next line of it.
    pub fn passage_end(&self) -> usize {
        let next = self.line.end + 1;
        if self.is_row() || self.is_heading() || next >= self.text.len() || !self.goes_on(next) {
            return self.line.end;
        }
        self.text[next..].find('\n').map_or(self.text.len(), |end| next + end)
    }

    pub fn is_heading(&self) -> bool {
        self.kind == LineKind::Heading
    }

    pub fn is_row(&self) -> bool {
        self.kind == LineKind::Row
    }

    /// What brings in the current list, or heads the current column. Other text has no label.
    pub fn label(&self) -> &'a str {
        let lead_in = &self.text[self.lead_in.clone()];
        if self.is_row() {
            return lead_in.split('|').nth(self.column).unwrap_or_default();
        }
        if self.items.is_empty() { "" } else { lead_in }
    }

    /// The items that the current one is inside.
    pub fn outer_items(&self) -> impl Iterator<Item = &'a str> {
        self.items.iter().rev().skip(1).map(|&(_, text)| text)
    }

    /// If the word at `at` starts an item or a cell: a number that is the same for its whole list or column.
    pub fn series_started_by(&self, at: usize) -> Option<usize> {
        let before = || self.text[self.passage_start..at].trim_end_matches(['*', '`', '"']);
        let is_first = match self.kind {
            LineKind::Row => {
                let is_table_head = self.lead_in.start == self.line.start;
                before().trim_start().is_empty() && !is_table_head
            }
            LineKind::Item => is_only_bullet(before()),
            _ => false,
        };
        // A lead-in is longer than it has columns, so no two lists or columns get the same number.
        let id = self.lead_in.start + self.column;
        is_first.then_some(id)
    }
}

fn is_only_bullet(text: &str) -> bool {
    item_text(text).is_some_and(str::is_empty)
}

/// What follows the bullet or the number, if `line` is an item of a list.
fn item_text(line: &str) -> Option<&str> {
    let line = line.trim_ascii_start();
    if let [b'-' | b'*' | b'+', b' ', ..] = line.as_bytes() {
        return Some(&line[2..]);
    }
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = after_number.len() < line.len()
        && matches!(after_number.as_bytes(), [b'.' | b')', b' ', ..]);
    is_numbered.then(|| &after_number[2..])
}
