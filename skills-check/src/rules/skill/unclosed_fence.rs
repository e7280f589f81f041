use std::ops::Range;

use crate::load::{LoadedSkill, SkillDocument};
use crate::rules::define::rule;
use crate::rules::report::RuleReport;
use crate::text_file::TextFile;

rule! {
    /// A code block is never closed.
    ///
    /// The rest of the file then reads as code. A block that has another inside it ends too early
    /// unless its fence is the longer one, and is reported too.
    ///
    /// This is reported:
    ///
    /// ```markdown
    /// ~~~sh
    /// ls notes
    ///
    /// Then list each action.
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```markdown
    /// ~~~sh
    /// ls notes
    /// ~~~
    ///
    /// Then list each action.
    /// ```
    "unclosed-fence", Warn;
    Skill(check)
}

fn check(skill: &LoadedSkill, report: &mut RuleReport) {
    for SkillDocument { file, blocks, .. } in skill.documents() {
        // After the first, code and prose have changed places.
        if let Some((opening, message)) = blocks.iter().find_map(|block| unclosed(file, block)) {
            report
                .at(file, opening, message)
                .help("close it; if a block has another inside, make the outer fences longer");
        }
    }
}

/// The opening fence of `block` and the message about it, if the block is not closed as it was meant to be.
fn unclosed(file: &TextFile, block: &Range<usize>) -> Option<(Range<usize>, &'static str)> {
    let text = file.text[block.clone()].trim_end();
    let fence = fence_of(text)?;
    // In an item of a list, each line has the indent of the block.
    let (_, first_line) = file.line_at(block.start);
    let indent = &file.text[first_line.start..block.start];
    let mut lines = text.lines().skip(1).map(|line| line.strip_prefix(indent).unwrap_or(line));
    let ends_file = file.text[block.end..].trim_start().is_empty();
    let message = if lines.any(|line| opens_block(line, fence)) {
        "this code block is not closed before the next one opens"
    } else if ends_file && !is_closed(text, fence) {
        "this code block is never closed"
    } else {
        return None;
    };
    Some((block.start..block.start + fence.len(), message))
}

/// The backticks or tildes that `text` starts with, if they are enough for a fence.
fn fence_of(text: &str) -> Option<&str> {
    let mark = text.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let length = text.len() - text.trim_start_matches(mark).len();
    (length >= 3).then(|| &text[..length])
}

/// Whether `line` is a fence with a language, whose own closing fence would close `outer`.
fn opens_block(line: &str, outer: &str) -> bool {
    let Some(inner) = fence_of(line).filter(|inner| inner.starts_with(outer)) else { return false };
    let info = &line[inner.len()..];
    info.starts_with(|c: char| c.is_ascii_alphabetic()) && !info.contains(outer)
}

fn is_closed(block: &str, fence: &str) -> bool {
    let Some((_, last_line)) = block.rsplit_once('\n') else { return false };
    let closing = last_line.trim_start_matches([' ', '\t', '>']);
    closing.starts_with(fence) && fence_of(closing) == Some(closing)
}
