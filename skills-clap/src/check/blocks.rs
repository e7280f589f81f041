//! Gives blocks of config or JSON to the program's own parser.

use super::fault::Fault;
use super::markdown::{EXEMPTION, Fenced};
use super::pages::Page;

type Parse<'a> = Box<dyn Fn(&str) -> Result<(), String> + 'a>;

pub(super) struct BlockParser<'a> {
    pub word: String,
    pub parse: Parse<'a>,
}

impl BlockParser<'_> {
    /// A result for each block of `page` that has the word.
    pub fn check(&self, page: &Page) -> Vec<Result<(), Fault>> {
        let blocks = page
            .code
            .fenced
            .iter()
            .filter(|block| self.is_for(block) && !block.code.text.contains(EXEMPTION));
        blocks
            .map(|block| (self.parse)(&block.code.text).map_err(|error| self.fault(block, &error)))
            .collect()
    }

    fn is_for(&self, block: &Fenced) -> bool {
        let words = block.info.split([' ', '\t', ',', ':', '=', '"', '\'', '{', '}']);
        words
            .map(|word| word.trim_start_matches('.'))
            .any(|word| word.eq_ignore_ascii_case(&self.word))
    }

    fn fault(&self, block: &Fenced, error: &str) -> Fault {
        let line =
            line_number(error).and_then(|number| block.code.lines().nth(number.checked_sub(1)?));
        let span = match line {
            Some(line) if !line.text.trim().is_empty() => {
                line.origin(0..line.text.trim_end().len())
            }
            _ => block.opening.clone(),
        };
        // Some parsers draw the line again, with `|` in the margin.
        let is_drawing = |line: &&str| {
            line.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit()).starts_with('|')
        };
        let cause: Vec<_> = error.lines().filter(|line| !is_drawing(line)).map(str::trim).collect();
        let message =
            format!("the program refuses this `{}` block: {}", self.word, cause.join(": "));
        Fault::new("invalid-block", span, message)
    }
}

/// The parsers of TOML, JSON and YAML all say `line 3`.
fn line_number(error: &str) -> Option<usize> {
    error
        .split("line ")
        .skip(1)
        .find_map(|rest| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok())
}
