use crate::load::{Document, LoadedSkill};
use crate::rules::define::rule;
use crate::rules::report::Report;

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

fn check(skill: &LoadedSkill, report: &mut Report) {
    for Document { source, blocks, .. } in skill.documents() {
        // After the first, code and prose have changed places.
        let first = blocks.iter().find_map(|block| {
            let text = source.text[block.clone()].trim_end();
            let fence = fence_of(text)?;
            // In an item of a list, each line has the indent of the block.
            let indent = &source.text[source.line_at(block.start).1.start..block.start];
            let mut lines =
                text.lines().skip(1).map(|line| line.strip_prefix(indent).unwrap_or(line));
            let message = if lines.any(|line| opens_block(line, fence)) {
                "this code block is not closed before the next one opens"
            } else if source.text[block.end..].trim_start().is_empty() && !is_closed(text, fence) {
                "this code block is never closed"
            } else {
                return None;
            };
            Some((block.start..block.start + fence.len(), message))
        });
        if let Some((opening, message)) = first {
            report
                .at(source, opening, message)
                .help("close it; if a block has another inside, make the outer fences longer");
        }
    }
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
