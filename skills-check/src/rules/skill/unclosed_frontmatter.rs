use std::ops::Range;

use skills_core::spec::Key;

use crate::load::Fields;
use crate::rules::define::rule;
use crate::rules::report::Report;
use crate::text_file::{lines, shift};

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
    let yaml = fields.frontmatter.fence.yaml.clone();
    let text = &fields.source.text[yaml.clone()];
    let (span, message, help) = if let Some(span) = glued_dashes(text) {
        (span, "this `---` does not close the frontmatter", "put it on a line of its own")
    } else if let Some(span) = swallowed_body(text) {
        (span, "this looks like the body, but is read as frontmatter", "put a `---` line above it")
    } else {
        return;
    };
    report.at(&fields.source, shift(span, yaml.start), message).help(help);
}

fn glued_dashes(yaml: &str) -> Option<Range<usize>> {
    let mut is_in_block = false;
    lines(yaml).find_map(|(start, line)| {
        let line = line.trim_end();
        if !line.starts_with([' ', '\t']) && !line.is_empty() {
            is_in_block = line.trim_end_matches(['+', '-']).ends_with(['|', '>']);
        }
        // In a block, dashes are text, unless a heading follows. A longer run of them is text too.
        let is_above_heading =
            yaml[start + line.len()..].trim_start_matches('\n').starts_with("# ");
        let is_glued =
            line.ends_with("---") && !line.ends_with("----") && !line.trim_start().starts_with('#');
        (is_glued && (!is_in_block || is_above_heading))
            .then(|| start + line.len() - 3..start + line.len())
    })
}

/// The first line of Markdown below the last key that clients know.
fn swallowed_body(yaml: &str) -> Option<Range<usize>> {
    let key_of = |line: &str| {
        line.split_once(':')
            .filter(|_| !line.starts_with([' ', '\t', '#', '-']))
            .map(|(key, _)| key.to_owned())
    };
    let all: Vec<_> = lines(yaml).collect();
    let last_known = all
        .iter()
        .rposition(|(_, line)| key_of(line).is_some_and(|key| Key::find(&key).is_some()))?;
    let tail = &all[last_known..];
    let is_blank = |index: usize| tail.get(index).is_some_and(|(_, line)| line.trim().is_empty());
    let is_heading = |index: usize| {
        tail[index].1.starts_with('#') && tail[index].1.trim_start_matches('#').starts_with(' ')
    };
    let is_sentence = |index: usize| {
        key_of(tail[index].1)
            .is_some_and(|key| key.starts_with(char::is_uppercase) || key.contains(' '))
    };
    let first = (1..tail.len())
        .find(|&index| is_heading(index) || (is_sentence(index) && is_blank(index - 1)))?;
    // A horizontal rule has a blank line above it, and a heading one below it. A comment seldom does.
    let is_laid_out = is_blank(tail.len() - 1) && (is_blank(first + 1) || is_blank(first - 1));
    let is_commented_out = tail[first]
        .1
        .trim_start_matches(['#', ' '])
        .split_once(':')
        .is_some_and(|(key, _)| Key::find(key).is_some());
    let is_body = (first..tail.len()).any(is_sentence) || (is_laid_out && !is_commented_out);
    is_body.then(|| shift(0..tail[first].1.len(), tail[first].0))
}
