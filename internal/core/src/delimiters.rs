//! Finds the two `---` lines around the frontmatter.

use std::ops::Range;

use crate::markdown::opening_fence;
use crate::text::lines;

/// Lines of prose above a `---` that can still be a title. More make it a horizontal rule.
const MAX_TITLE_LINES: usize = 3;

/// Where the frontmatter is.
#[derive(Clone, Debug)]
pub struct Delimiters {
    /// The opening dashes. Whatever is before them should not be there.
    pub opening: Range<usize>,
    /// The text between the two lines.
    pub yaml: Range<usize>,
    /// The offset after the closing line.
    pub body_start: usize,
}

/// Why a text has no frontmatter.
#[derive(Clone, Debug)]
pub enum DelimiterError {
    /// No line opens one.
    Absent,
    /// No line closes it. These are the opening dashes.
    Unclosed(Range<usize>),
}

impl Delimiters {
    /// Finds the frontmatter of `text`, also below a comment or a title.
    pub fn find(text: &str) -> Result<Self, DelimiterError> {
        let mut lines = lines(text);
        let (line_start, line) = opening_line(&mut lines).ok_or(DelimiterError::Absent)?;
        let dashes = line_start + line.len() - line.trim_start_matches(is_blank).len();
        let opening = dashes..dashes + "---".len();
        let yaml_start = line_start + line.len() + 1;

        // Below a title, dashes open a frontmatter only if a skill's fields follow.
        let mut is_frontmatter = text[..dashes].trim_matches(is_blank).is_empty();
        for (start, line) in lines {
            if is_closing_line(line) {
                if !is_frontmatter {
                    return Err(DelimiterError::Absent);
                }
                let body_start = (start + line.len() + 1).min(text.len());
                return Ok(Self { opening, yaml: yaml_start..start, body_start });
            }
            is_frontmatter = is_frontmatter || is_field(line);
        }
        Err(if is_frontmatter { DelimiterError::Unclosed(opening) } else { DelimiterError::Absent })
    }
}

/// Takes `lines` up to the first `---`, if only comments, headings and a title are above it.
fn opening_line<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Option<(usize, &'a str)> {
    let mut title_lines = 0;
    let mut in_comment = false;
    for (start, line) in lines {
        let text = line.trim_matches(is_blank);
        if in_comment || text.starts_with("<!--") {
            in_comment = !text.contains("-->");
            continue;
        }
        if text == "---" {
            return Some((start, line));
        }
        let is_prose = !text.is_empty() && !text.starts_with('#') && !text.starts_with("//");
        if is_prose {
            title_lines += 1;
        }
        if opening_fence(text).is_some() || is_field(line) || title_lines > MAX_TITLE_LINES {
            return None;
        }
    }
    None
}

fn is_closing_line(line: &str) -> bool {
    line.strip_prefix("---").is_some_and(|rest| rest.chars().all(is_blank))
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

fn is_field(line: &str) -> bool {
    line.starts_with("name:") || line.starts_with("description:")
}
