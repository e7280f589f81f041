use std::ops::Range;

use skills_core::spec::Key;
use skills_core::text::lines;

use super::define::{Report, rule};
use crate::load::Fields;
use crate::text_file::shift;

rule! {
    /// The closing `---` is missing or is glued to a value, so the frontmatter runs on to a later
    /// horizontal rule.
    ///
    /// The first instructions are then read as YAML, and the model never sees them.
    ///
    /// This is reported:
    ///
    /// ```markdown
    /// ---
    /// name: notes
    /// description: Turns meeting notes into action items.
    ///
    /// # Notes
    ///
    /// Important: name each owner.
    ///
    /// ---
    /// List each action.
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```markdown
    /// ---
    /// name: notes
    /// description: Turns meeting notes into action items.
    /// ---
    /// # Notes
    ///
    /// Important: name each owner.
    ///
    /// ---
    /// List each action.
    /// ```
    "unclosed-frontmatter", Warn;
    Fields(check)
}

fn check(fields: &Fields, report: &mut Report) {
    let yaml = fields.frontmatter.delimiters.yaml.clone();
    let text = &fields.file.text[yaml.clone()];
    let (span, message, help) = if let Some(span) = glued_dashes(text) {
        (span, "this `---` does not close the frontmatter", "put it on a line of its own")
    } else if let Some(span) = swallowed_body(text) {
        (span, "this looks like the body, but is read as frontmatter", "put a `---` line above it")
    } else {
        return;
    };
    report.at(&fields.file, shift(span, yaml.start), message).help(help);
}

/// The first `---` that ends a line of YAML, and was meant to have a line of its own.
fn glued_dashes(yaml: &str) -> Option<Range<usize>> {
    let mut is_in_block = false;
    for (start, line) in lines(yaml) {
        let line = line.trim_end();
        let end = start + line.len();
        if !line.starts_with([' ', '\t']) && !line.is_empty() {
            is_in_block = line.trim_end_matches(['+', '-']).ends_with(['|', '>']);
        }
        // A longer run of dashes is text. So are those in a block, unless a heading follows.
        let is_glued =
            line.ends_with("---") && !line.ends_with("----") && !line.trim_start().starts_with('#');
        let is_above_heading = yaml[end..].trim_start_matches('\n').starts_with("# ");
        if is_glued && (!is_in_block || is_above_heading) {
            return Some(end - 3..end);
        }
    }
    None
}

/// The first line of Markdown below the last key that clients know.
fn swallowed_body(yaml: &str) -> Option<Range<usize>> {
    let (starts, lines): (Vec<_>, Vec<_>) = lines(yaml).unzip();
    let first = first_line_of_markdown(&lines)?;
    let has_sentence = lines[first..].iter().any(|line| is_sentence(line));
    if !has_sentence && !is_laid_out_as_heading(&lines, first) {
        return None;
    }
    Some(starts[first]..starts[first] + lines[first].len())
}

/// The first heading or paragraph below the last known key. It is never the first of `lines`.
fn first_line_of_markdown(lines: &[&str]) -> Option<usize> {
    let last_known = lines.iter().rposition(|line| key_of(line).and_then(Key::find).is_some())?;
    for index in last_known + 1..lines.len() {
        let starts_paragraph = is_sentence(lines[index]) && is_blank(lines[index - 1]);
        if is_heading(lines[index]) || starts_paragraph {
            return Some(index);
        }
    }
    None
}

/// Whether the line at `index`, which YAML takes for a comment, is more likely a heading.
fn is_laid_out_as_heading(lines: &[&str], index: usize) -> bool {
    // With a blank line above it, the `---` that ended the frontmatter reads as a horizontal rule.
    let ends_at_rule = lines.last().copied().is_some_and(is_blank);
    let has_blank_above = is_blank(lines[index - 1]);
    let has_blank_below = lines.get(index + 1).copied().is_some_and(is_blank);
    ends_at_rule && (has_blank_above || has_blank_below) && !is_commented_out_key(lines[index])
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

/// The top-level key that YAML sees in `line`.
fn key_of(line: &str) -> Option<&str> {
    if line.starts_with([' ', '\t', '#', '-']) {
        return None;
    }
    line.split_once(':').map(|(key, _)| key)
}

fn is_heading(line: &str) -> bool {
    line.starts_with('#') && line.trim_start_matches('#').starts_with(' ')
}

/// Whether `line` is prose with a colon, which YAML takes for a key.
fn is_sentence(line: &str) -> bool {
    key_of(line).is_some_and(|key| key.starts_with(char::is_uppercase) || key.contains(' '))
}

fn is_commented_out_key(line: &str) -> bool {
    let uncommented = line.trim_start_matches(['#', ' ']);
    uncommented.split_once(':').is_some_and(|(key, _)| Key::find(key).is_some())
}
