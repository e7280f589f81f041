//! Puts arguments and variables into a skill's body, by Claude Code's rules. Unlike there, a price
//! or awk's `$1` stays as it is.
//!
//! It makes one pass over the body, so nothing that is inserted is ever expanded again.

use skills_core::arguments::{KEYS, ends_in_escape, lookalikes};
use skills_core::value::{Value, ValueKind};

use super::words;

const ALL: &str = "ARGUMENTS";
/// OpenClaw's spelling of `${CLAUDE_SKILL_DIR}`.
const BASE_DIR: &str = "{baseDir}";
pub(super) const SKILL_DIR: &str = "CLAUDE_SKILL_DIR";

/// The value of a variable, by its name.
pub(super) type VariableLookup<'a> = &'a dyn Fn(&str) -> Option<String>;

/// `body` with `arguments` and `variables` filled in. If it has no place for the arguments, they follow it.
pub(super) fn fill(
    body: &str,
    frontmatter: Value,
    arguments: &str,
    variables: VariableLookup,
) -> String {
    let is_declared = KEYS.iter().any(|key| frontmatter.get(key).is_some());
    let lookalikes = lookalikes(body, is_declared);
    let starts_lookalike =
        |offset| lookalikes.binary_search_by_key(&offset, |span| span.start).is_ok();
    let arguments = SkillArguments {
        raw: arguments,
        words: words::split(arguments),
        names: declared_names(frontmatter),
    };

    let mut out = String::new();
    let mut has_placed_arguments = false;
    let mut rest = body;
    while let Some(at) = rest.find(['$', '{']) {
        let (before, here) = rest.split_at(at);
        out += before;
        let is_lookalike = starts_lookalike(body.len() - here.len());
        match Token::at(before, here, &arguments, variables) {
            Token::Variable { length, value } => {
                out += &value;
                rest = &here[length..];
            }
            Token::Argument { length, value } if !is_lookalike => {
                out += value;
                rest = &here[length..];
                has_placed_arguments = true;
            }
            Token::EscapedArgument => {
                out.pop(); // The backslash.
                out += "$";
                rest = &here[1..];
            }
            Token::Argument { .. } | Token::Text => {
                out += &here[..1];
                rest = &here[1..];
            }
        }
    }
    out += rest;

    if has_placed_arguments || arguments.raw.is_empty() {
        return out;
    }
    format!("{}\n\n{ALL}: {}", out.trim_end_matches('\n'), arguments.raw)
}

/// What a `$` or a `{` starts. Lengths are in bytes.
enum Token<'a> {
    Variable { length: usize, value: String },
    Argument { length: usize, value: &'a str },
    EscapedArgument,
    Text,
}

impl<'a> Token<'a> {
    /// The token that `here` starts with.
    fn at(
        before: &str,
        here: &str,
        arguments: &'a SkillArguments,
        variables: VariableLookup,
    ) -> Self {
        // A variable cannot be escaped.
        if let Some((length, value)) = variable(here, variables) {
            return Self::Variable { length, value };
        }
        let Some(ArgumentPlaceholder { length, value }) = arguments.placeholder(here) else {
            return Self::Text;
        };
        if ends_in_escape(before) {
            return Self::EscapedArgument;
        }
        match value {
            Some(value) => Self::Argument { length, value },
            None => Self::Text,
        }
    }
}

/// `text` with only its `variables` filled in.
pub(super) fn fill_variables(text: &str, variables: VariableLookup) -> String {
    let mut out = String::new();
    let mut rest = text;
    while let Some(at) = rest.find(['$', '{']) {
        let (before, here) = rest.split_at(at);
        out += before;
        if let Some((length, value)) = variable(here, variables) {
            out += &value;
            rest = &here[length..];
        } else {
            out += &here[..1];
            rest = &here[1..];
        }
    }
    out + rest
}

/// The length and the value of the variable that `text` starts with.
fn variable(text: &str, variables: VariableLookup) -> Option<(usize, String)> {
    if text.starts_with(BASE_DIR) {
        return Some((BASE_DIR.len(), variables(SKILL_DIR)?));
    }
    let (name, rest) = split_word(text.strip_prefix("${")?);
    if !rest.starts_with('}') {
        return None;
    }
    Some((name.len() + "${}".len(), variables(name)?))
}

struct SkillArguments<'a> {
    /// The arguments as they were typed.
    raw: &'a str,
    words: Vec<String>,
    /// The name that the skill gives to each position.
    names: Vec<&'a str>,
}

/// A place for arguments in a body, such as `$1`.
struct ArgumentPlaceholder<'a> {
    /// In bytes, with the `$`.
    length: usize,
    /// `None` if it stays as it was written.
    value: Option<&'a str>,
}

impl SkillArguments<'_> {
    /// The placeholder that `text` starts with.
    fn placeholder(&self, text: &str) -> Option<ArgumentPlaceholder<'_>> {
        let after_sign = text.strip_prefix('$')?;
        let (word, rest) = split_word(after_sign);
        let length = "$".len() + word.len();
        if word == ALL {
            return Some(match index_in_brackets(rest) {
                Some(index) => ArgumentPlaceholder {
                    length: length + index.len() + "[]".len(),
                    value: self.word_at(index),
                },
                None => ArgumentPlaceholder { length, value: Some(self.raw) },
            });
        }
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            return Some(ArgumentPlaceholder { length, value: self.word_at(word) });
        }
        self.named_placeholder(after_sign)
    }

    /// The placeholder for the longest declared name that `after_sign` starts with.
    fn named_placeholder(&self, after_sign: &str) -> Option<ArgumentPlaceholder<'_>> {
        let names = self.names.iter().enumerate();
        let matching = names.filter(|(_, name)| starts_with_name(after_sign, name));
        let (position, name) = matching.max_by_key(|(_, name)| name.len())?;
        let value = self.words.get(position).map_or("", String::as_str);
        Some(ArgumentPlaceholder { length: "$".len() + name.len(), value: Some(value) })
    }

    fn word_at(&self, digits: &str) -> Option<&str> {
        let position: usize = digits.parse().ok()?;
        self.words.get(position).map(String::as_str)
    }
}

/// The names under `arguments`, which is a list or words with spaces between.
fn declared_names(frontmatter: Value<'_>) -> Vec<&str> {
    let Some(value) = frontmatter.get("arguments") else { return Vec::new() };
    if value.kind() == ValueKind::Null {
        return Vec::new();
    }
    if let Some(text) = value.as_str() {
        return text.split([' ', '\t', '\n', ',']).filter(|name| !name.is_empty()).collect();
    }
    let mut names = Vec::new();
    for item in value.items() {
        let name = item.get("name").unwrap_or(item);
        // An item that is no name still takes up its position.
        names.push(name.as_str().unwrap_or_default());
    }
    names
}

/// Whether `text` starts with `name`, and not with a longer word.
fn starts_with_name(text: &str, name: &str) -> bool {
    let Some(rest) = text.strip_prefix(name) else { return false };
    !name.is_empty() && !rest.starts_with(is_word_character)
}

/// The digits of the `[12]` that `text` starts with.
fn index_in_brackets(text: &str) -> Option<&str> {
    let (index, rest) = split_word(text.strip_prefix('[')?);
    let is_number = !index.is_empty() && index.bytes().all(|byte| byte.is_ascii_digit());
    (is_number && rest.starts_with(']')).then_some(index)
}

/// The word that `text` starts with, which may be empty, and the rest.
fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_word_character(c)).unwrap_or(text.len()))
}

fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
