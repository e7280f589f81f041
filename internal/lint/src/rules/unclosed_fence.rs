use std::ops::Range;

use skills_core::markdown::{closes_fence, opening_fence};
use skills_read::load::LoadedSkill;
use skills_read::rules::define::{Report, rule};
use skills_read::text_file::TextFile;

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
    for document in skill.documents() {
        let file = &document.file;
        let blocks = &document.markdown().blocks;
        let mut fenced =
            blocks.iter().filter_map(|block| Some((block, fence_of(&file.text[block.clone()])?)));
        // After the first that is not closed, code and prose have changed places.
        let Some((block, fence, ending)) =
            fenced.find_map(|(block, fence)| Some((block, fence, bad_ending(file, block, fence)?)))
        else {
            continue;
        };
        let message = match ending {
            BadEnding::InnerFence => "this code block is not closed before the next one opens",
            BadEnding::EndOfFile => "this code block is never closed",
            BadEnding::OnlyForParsers => continue,
        };
        report
            .at(file, block.start..block.start + fence.len(), message)
            .help("close it; if a block has another inside, make the outer fences longer");
    }
}

/// What ends a block in place of its own closing fence.
enum BadEnding {
    InnerFence,
    EndOfFile,
    /// A line at the margin of a list item. A reader pairs the fences anyway.
    OnlyForParsers,
}

fn bad_ending(file: &TextFile, block: &Range<usize>, fence: &str) -> Option<BadEnding> {
    let text = file.text[block.clone()].trim_end();
    // In an item of a list, each line has the indent of the block.
    let (_, first_line) = file.line_at(block.start);
    let indent = &file.text[first_line.start..block.start];
    let mut inner_lines = text.lines().skip(1);
    if inner_lines.any(|line| opens_block(line.strip_prefix(indent).unwrap_or(line), fence)) {
        Some(BadEnding::InnerFence)
    } else if is_closed(text, fence) {
        None
    } else if file.text[block.end..].trim_start().is_empty() {
        Some(BadEnding::EndOfFile)
    } else {
        Some(BadEnding::OnlyForParsers)
    }
}

/// The backticks or tildes that open `block`, unless it is an indented one.
fn fence_of(block: &str) -> Option<&str> {
    let (fence, _) = opening_fence(block.lines().next()?)?;
    block.starts_with(fence).then_some(fence)
}

/// Whether `line` is a fence with a language, whose own closing fence would close `outer`.
fn opens_block(line: &str, outer: &str) -> bool {
    line.starts_with(outer)
        && opening_fence(line)
            .is_some_and(|(_, info)| info.starts_with(|c: char| c.is_ascii_alphabetic()))
}

fn is_closed(block: &str, fence: &str) -> bool {
    let Some((_, last_line)) = block.rsplit_once('\n') else { return false };
    closes_fence(last_line.trim_start_matches([' ', '\t', '>']), fence)
}
