//! Gives blocks of config or JSON to the program's own parser.

use std::ops::Range;

use super::ignore::IGNORE_COMMENT;
use super::markdown::FencedCode;
use super::mismatch::Mismatch;

type ParseFn<'a> = Box<dyn Fn(&str) -> Result<(), String> + 'a>;

pub(super) struct BlockParser<'a> {
    /// The parser is for the blocks that have this word in the line of their opening fence.
    pub word: String,
    pub parse: ParseFn<'a>,
}

impl BlockParser<'_> {
    pub fn is_for(&self, block: &FencedCode) -> bool {
        let mut words = block.info.split([' ', '\t', ',', ':', '=', '"', '\'', '{', '}']);
        let has_word =
            words.any(|word| word.trim_start_matches('.').eq_ignore_ascii_case(&self.word));
        has_word && !block.code.text.contains(IGNORE_COMMENT)
    }

    pub fn check(&self, block: &FencedCode) -> Option<Mismatch> {
        let error = (self.parse)(&block.code.text).err()?;
        let span = line_named_in(&error, block).unwrap_or(block.span.clone());
        let message =
            format!("the program refuses this `{}` block: {}", self.word, on_one_line(&error));
        Some(Mismatch::new("invalid-block", span, message))
    }
}

/// Where the line of `block` that `error` names is in the page, unless that line is blank.
fn line_named_in(error: &str, block: &FencedCode) -> Option<Range<usize>> {
    let index = line_number(error)?.checked_sub(1)?;
    let line = block.code.lines().nth(index)?;
    let length = line.text.trim_end().len();
    if length == 0 {
        return None;
    }
    Some(line.span_in_file(0..length))
}

/// The parsers of TOML, JSON and YAML all say `line 3`.
fn line_number(error: &str) -> Option<usize> {
    for rest in error.split("line ").skip(1) {
        let digits = rest.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
        if let Ok(number) = digits.parse() {
            return Some(number);
        }
    }
    None
}

/// Some parsers draw the wrong line again, with `|` in the margin. That drawing is left out.
fn on_one_line(error: &str) -> String {
    let is_margin = |c: char| c == ' ' || c.is_ascii_digit();
    let is_drawing = |line: &str| line.trim_start_matches(is_margin).starts_with('|');
    let lines: Vec<_> = error.lines().filter(|line| !is_drawing(line)).map(str::trim).collect();
    lines.join(": ")
}
