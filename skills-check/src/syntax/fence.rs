//! Finds the two `---` lines.

use std::ops::Range;

use crate::text_file::lines;

/// Lines of prose above a `---` that can still be a title. More make it a horizontal rule.
const MAX_TITLE_LINES: usize = 3;

/// Where the frontmatter is.
#[derive(Clone, Debug)]
pub(crate) struct Fence {
    /// The opening dashes. Whatever is before them should not be there.
    pub opening: Range<usize>,
    pub yaml: Range<usize>,
    pub body_start: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum FenceError {
    Absent,
    /// With the opening dashes.
    Unclosed(Range<usize>),
}

impl Fence {
    pub fn find(text: &str) -> Result<Self, FenceError> {
        let mut lines = lines(text);
        let (mut titles, mut in_comment) = (0, false);
        let (opening, yaml_start) = loop {
            let (start, line) = lines.next().ok_or(FenceError::Absent)?;
            let trimmed = line.trim_matches(is_blank);
            if in_comment || trimmed.starts_with("<!--") {
                in_comment = !trimmed.contains("-->");
            } else if trimmed == "---" {
                let dashes = start + line.len() - line.trim_start_matches(is_blank).len();
                break (dashes..dashes + 3, start + line.len() + 1);
            } else if trimmed.starts_with("```") || trimmed.starts_with("~~~") || is_field(line) {
                return Err(FenceError::Absent);
            } else if !trimmed.is_empty() && !trimmed.starts_with('#') && !trimmed.starts_with("//")
            {
                titles += 1;
                if titles > MAX_TITLE_LINES {
                    return Err(FenceError::Absent);
                }
            }
        };
        // Below a title, dashes open a frontmatter only if a skill's fields follow.
        let mut certain = text[..opening.start].trim_matches(is_blank).is_empty();
        for (start, line) in lines {
            if line.starts_with("---") && line.trim_end_matches(is_blank) == "---" {
                let body_start = (start + line.len() + 1).min(text.len());
                let fence = Self { opening, yaml: yaml_start..start, body_start };
                return if certain { Ok(fence) } else { Err(FenceError::Absent) };
            }
            certain = certain || is_field(line);
        }
        Err(if certain { FenceError::Unclosed(opening) } else { FenceError::Absent })
    }
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

fn is_field(line: &str) -> bool {
    line.starts_with("name:") || line.starts_with("description:")
}
