//! Who may load a skill, by the flags of its `SKILL.md`, wherever they were typed.

use std::ops::Range;

use skills_core::delimiters::Delimiters;
use skills_core::spec::{DISABLE_MODEL_INVOCATION, USER_INVOCABLE};
use skills_core::text::lines;
use skills_core::value::{ValueKind, parse_flag};

use super::frontmatter::Frontmatter;
use super::yaml::YamlNode;
use crate::text_file::shift;

const QUOTES: [char; 2] = ['"', '\''];
/// What people put between a key and its value.
const SEPARATORS: [char; 4] = [':', '=', ' ', '\t'];

/// A key, with the value at which it keeps the skill from someone.
#[derive(Clone, Copy)]
pub struct Restriction {
    pub key: &'static str,
    pub value: bool,
}

pub const FROM_MODEL: Restriction = Restriction { key: DISABLE_MODEL_INVOCATION, value: true };
pub const FROM_USER: Restriction = Restriction { key: USER_INVOCABLE, value: false };

impl Restriction {
    /// Whether the key itself restricts, if it is there. A value that cannot be read is taken to.
    pub fn stated(self, frontmatter: &Frontmatter) -> Option<bool> {
        let value = frontmatter.field(self.key)?.value;
        if value.kind == ValueKind::Null {
            return None;
        }
        match parse_flag(&value.text) {
            Some(flag) => Some(flag == self.value),
            None => Some(true),
        }
    }

    /// Whether the author meant it, even if only in a place or a spelling that clients ignore.
    pub fn applies(self, text: &str, frontmatter: &Frontmatter) -> bool {
        self.stated(frontmatter).unwrap_or_else(|| self.find_anywhere(text, frontmatter).is_some())
    }

    /// Where it is typed, if that is not as a key of the frontmatter in any spelling.
    pub fn misplaced(self, text: &str, frontmatter: &Frontmatter) -> Option<Range<usize>> {
        if self.stated(frontmatter).is_some() {
            return None;
        }
        let span = self.find_anywhere(text, frontmatter)?;
        let is_key = frontmatter.field(&text[span.clone()]).is_some();
        if is_key { None } else { Some(span) }
    }

    /// The span of the key, wherever it is set above the body's own text, or under `metadata`.
    fn find_anywhere(self, text: &str, frontmatter: &Frontmatter) -> Option<Range<usize>> {
        let Delimiters { body_start, opening, .. } = &frontmatter.delimiters;
        let end = body_start + second_frontmatter_length(&text[*body_start..]);
        for (start, line) in lines(&text[..end]).filter(|(_, line)| may_have_key(line)) {
            if let Some(span) = self.find_on_line(line) {
                return Some(shift(span, start));
            }
        }
        let key = self.find_under(frontmatter.field("metadata")?.value)?;
        Some(key.span.clone().unwrap_or(opening.clone()))
    }

    /// The key on a line that ends in this setting, unless a sentence only talks about it.
    fn find_on_line(self, line: &str) -> Option<Range<usize>> {
        let line = without_comment(line);
        let key = self.key_of_last_setting(line)?;
        let before = line[..key.start].trim_end_matches([' ', '\t', '"', '\'', '-']);
        let starts_sentence = before.is_empty() || before.ends_with(['.', '!', '?', '。']);
        // `a: text key: true` is not valid YAML, so a line break was lost there.
        let follows_lost_break =
            before.contains(": ") && line[key.end..].starts_with(": ") && !line.ends_with(QUOTES);
        (starts_sentence || follows_lost_break).then_some(key)
    }

    /// The span of the key, if `line` ends in it and the value that restricts.
    fn key_of_last_setting(self, line: &str) -> Option<Range<usize>> {
        let (up_to_value, value) = line.trim_end().rsplit_once(SEPARATORS)?;
        if !self.is_value(value.trim_matches(QUOTES)) {
            return None;
        }
        let end = up_to_value.trim_end_matches(SEPARATORS).trim_end_matches(QUOTES).len();
        let start = end.checked_sub(self.key.len())?;
        self.is_key(line.get(start..end)?).then_some(start..end)
    }

    /// The key of this setting in `map`, at any depth.
    fn find_under(self, map: &YamlNode) -> Option<&YamlNode> {
        for (key, value) in map.entries() {
            if self.is_key(&key.text) && self.is_value(&value.text) {
                return Some(key);
            }
            if let Some(nested) = self.find_under(value) {
                return Some(nested);
            }
        }
        None
    }

    fn is_key(self, typed: &str) -> bool {
        typed.replace('_', "-").eq_ignore_ascii_case(self.key)
    }

    fn is_value(self, typed: &str) -> bool {
        parse_flag(typed) == Some(self.value)
    }
}

/// Both keys have "voca" in them. A search for one letter is quick even in an unoptimized macro.
fn may_have_key(line: &str) -> bool {
    line.contains('V') || line.match_indices('v').any(|(at, _)| line[at..].starts_with("voca"))
}

fn without_comment(line: &str) -> &str {
    if line.trim_start().starts_with('#') {
        return "";
    }
    line.split(" #").next().unwrap_or_default()
}

/// How much of `body` is a second frontmatter, with or without an opening line of its own.
fn second_frontmatter_length(body: &str) -> usize {
    let has_opening_line = body.trim_start().starts_with("---");
    let is_before_settings = |line: &str| matches!(line.trim(), "" | "---");
    let mut settings_end = 0;
    let mut is_below_settings = false;
    for (start, line) in lines(body).skip_while(|(_, line)| is_before_settings(line)) {
        if !is_below_settings && may_be_setting(line) {
            settings_end = start + line.len();
            continue;
        }
        is_below_settings = true;
        let has_begun = has_opening_line || settings_end > 0;
        if !has_begun || !may_be_yaml(line) {
            break;
        }
        if line.trim() == "---" {
            return start;
        }
    }
    // Without a closing line, comments, blank lines and lists are more likely Markdown.
    settings_end
}

/// A setting, a blank line, a comment, an item of a list, or the closing `---`.
fn may_be_yaml(line: &str) -> bool {
    may_be_setting(line) || line.is_empty() || line.starts_with(['#', '-'])
}

fn may_be_setting(line: &str) -> bool {
    line.contains([':', '=']) || line.starts_with(' ')
}
