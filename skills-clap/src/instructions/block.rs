//! Finds, adds and removes one tool's block in a file, and leaves every other byte as it is.
//!
//! ```text
//! <!-- skills:begin my-tool v1 0123456789ab new-file -->
//! …
//! <!-- skills:end my-tool -->
//! ```
//!
//! The first line is the record. It has the format's version, a digest of the words that were
//! written, and `new-file` if the file was made for such blocks.

use std::ops::Range;

use skills_write::Digest;

const BEGIN: &str = "<!-- skills:begin ";
const END: &str = "<!-- skills:end ";
const FORMAT_VERSION: &str = "v1";
const NEW_FILE: &str = "new-file";
const DIGEST_LENGTH: usize = 12;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// One tool's block, as it is in a file.
pub(super) struct Block {
    /// From its first marker to its last, without the line end after that.
    span: Range<usize>,
    recorded_digest: String,
    pub text: String,
    pub is_in_new_file: bool,
}

impl Block {
    /// The error says which line is wrong, and how.
    pub fn find(file: &[u8], tool: &str) -> Result<Option<Self>, String> {
        let begin = format!("{BEGIN}{tool} ");
        let lines = lines_outside_code(file);
        let Some(index) = lines.iter().position(|line| line.starts_with(&begin)) else {
            return Ok(None);
        };
        let first = &lines[index];
        let error = |cause: &str| format!("line {}: {cause}", first.number);

        let record = String::from_utf8_lossy(&first.bytes[begin.len()..]);
        let words: Vec<_> = record.split_whitespace().collect();
        let [FORMAT_VERSION, digest, ..] = words[..] else {
            return Err(error("this version of the program cannot read this block"));
        };

        let end = end_marker(tool);
        // The block must not reach over one that follows, to an end that is not its own.
        let mut inside = lines[index + 1..].iter().take_while(|line| !line.starts_with(BEGIN));
        let Some(last) = inside.find(|line| line.bytes.trim_ascii() == end.as_bytes()) else {
            return Err(error(&format!(
                "this block has no end; add the line `{end}`, or delete it"
            )));
        };
        Ok(Some(Self {
            span: first.start..last.end(),
            recorded_digest: digest.into(),
            text: String::from_utf8_lossy(&file[first.end()..last.start]).into(),
            is_in_new_file: words.contains(&NEW_FILE),
        }))
    }

    pub fn is_edited(&self) -> bool {
        !self.was_written_as(&self.text)
    }

    pub fn was_written_as(&self, text: &str) -> bool {
        self.recorded_digest == digest(text)
    }

    /// `file`, with `text` in this block.
    pub fn replaced(&self, file: &[u8], tool: &str, text: &str) -> Vec<u8> {
        let block = render(tool, text, self.is_in_new_file, line_end(&file[self.span.clone()]));
        [&file[..self.span.start], block.as_bytes(), &file[self.span.end..]].concat()
    }

    /// `file`, without this block and the line ends that [`append`] put around it.
    pub fn removed(&self, file: &[u8]) -> Vec<u8> {
        let before = &file[..self.span.start];
        let after = &file[self.span.end..];
        if before.is_empty() {
            // At the top of the file, it takes its own line end and the blank line below it along.
            return strip_first_line_end(strip_first_line_end(after)).into();
        }
        if let Some(text_above) = strip_last_line_end(before).and_then(strip_last_line_end) {
            // Below a blank line, as `append` put it. The text above gets the block's line end, so
            // a file that had none at its end has none again.
            return [text_above, after].concat();
        }
        // Right below text, only its own lines go.
        [before, strip_first_line_end(after)].concat()
    }
}

/// `file`, which is `None` if it does not exist, with a block of `text` at its end.
pub(super) fn append(file: Option<&[u8]>, tool: &str, text: &str) -> Vec<u8> {
    // The last block to go then removes the file, whichever tool made it.
    let is_new = file.is_none_or(was_made_for_blocks);
    let file = file.unwrap_or_default();
    let end = line_end(file);
    let block = render(tool, text, is_new, end);
    let addition = match file {
        [] => format!("{block}{end}"),
        [.., b'\n'] => format!("{end}{block}{end}"),
        _ => format!("{end}{end}{block}"),
    };
    [file, addition.as_bytes()].concat()
}

/// The lines of `file` that are in no tool's block, without their line ends.
pub(super) fn without_blocks(file: &[u8]) -> Vec<u8> {
    let mut rest = Vec::new();
    let mut is_in_block = false;
    for line in lines(file) {
        is_in_block |= line.starts_with(BEGIN);
        if !is_in_block {
            rest.extend(line.bytes);
        }
        is_in_block &= !line.starts_with(END);
    }
    rest
}

fn was_made_for_blocks(file: &[u8]) -> bool {
    let mark = format!(" {NEW_FILE} ");
    let text = String::from_utf8_lossy(file);
    text.lines().any(|line| line.starts_with(BEGIN) && line.contains(&mark))
}

fn render(tool: &str, text: &str, is_in_new_file: bool, line_end: &str) -> String {
    let mut record = format!("{FORMAT_VERSION} {}", digest(text));
    if is_in_new_file {
        record += &format!(" {NEW_FILE}");
    }
    format!("{BEGIN}{tool} {record} -->\n{text}\n{}", end_marker(tool)).replace('\n', line_end)
}

fn end_marker(tool: &str) -> String {
    format!("{END}{tool} -->")
}

/// The digest covers the words alone, since git and formatters change line ends and wrapping.
fn digest(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().collect();
    Digest::of(words.join(" ")).as_str()[..DIGEST_LENGTH].into()
}

/// One line of a file, without its line end.
#[derive(Clone, Copy)]
struct Line<'a> {
    bytes: &'a [u8],
    /// Its offset in the file.
    start: usize,
    /// Counted from 1.
    number: usize,
}

impl Line<'_> {
    fn end(&self) -> usize {
        self.start + self.bytes.len()
    }

    fn starts_with(&self, text: &str) -> bool {
        self.bytes.starts_with(text.as_bytes())
    }

    /// The signs with which it opens or closes a code block.
    fn fence(&self) -> Option<&'static str> {
        let text = self.bytes.trim_ascii_start();
        ["```", "~~~"].into_iter().find(|fence| text.starts_with(fence.as_bytes()))
    }
}

/// Markers in a code block are only an example. A fence that nothing closes hides nothing, or a
/// block that was added below it would be lost.
///
/// Fences are paired more loosely than in Markdown. That is part of the stored format: paired in
/// any other way, they could hide a block that was written before.
fn lines_outside_code(file: &[u8]) -> Vec<Line<'_>> {
    let all = lines(file);
    let mut outside = Vec::new();
    let mut rest = all.as_slice();
    while let [line, below @ ..] = rest {
        if let Some(fence) = line.fence()
            && let Some(closing) = below.iter().position(|other| other.fence() == Some(fence))
        {
            rest = &below[closing + 1..];
        } else {
            outside.push(*line);
            rest = below;
        }
    }
    outside
}

fn lines(file: &[u8]) -> Vec<Line<'_>> {
    let mut start = if file.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    let mut lines = Vec::new();
    for with_end in file[start..].split_inclusive(|&byte| byte == b'\n') {
        let bytes = strip_last_line_end(with_end).unwrap_or(with_end);
        lines.push(Line { bytes, start, number: lines.len() + 1 });
        start += with_end.len();
    }
    lines
}

/// The kind of line end that `bytes` use last.
fn line_end(bytes: &[u8]) -> &'static str {
    match bytes.iter().rposition(|&byte| byte == b'\n') {
        Some(at) if bytes[..at].ends_with(b"\r") => "\r\n",
        _ => "\n",
    }
}

fn strip_last_line_end(bytes: &[u8]) -> Option<&[u8]> {
    bytes.strip_suffix(b"\r\n").or_else(|| bytes.strip_suffix(b"\n"))
}

fn strip_first_line_end(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\r\n").or_else(|| bytes.strip_prefix(b"\n")).unwrap_or(bytes)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{Block, append};

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(22),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn two_blocks_come_and_go_in_any_order(own in "\u{feff}?(a|\n|\r\n| ){0,6}", first in 0..2usize) {
            let tools = ["one", "one-two"];
            let mut file = own.clone().into_bytes();
            for tool in tools {
                file = append(Some(&file), tool, "Old\ntext.");
                file = Block::find(&file, tool).unwrap().unwrap().replaced(&file, tool, "New.");
                prop_assert!(file.starts_with(own.as_bytes()));
            }
            for tool in [tools[first], tools[1 - first]] {
                let block = Block::find(&file, tool).unwrap().unwrap();
                prop_assert!(!block.is_edited() && block.text.trim() == "New.");
                file = block.removed(&file);
            }
            prop_assert_eq!(String::from_utf8(file).unwrap(), own);
        }
    }
}
