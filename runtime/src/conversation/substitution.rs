//! Puts arguments and variables into a skill's body, by Claude Code's rules. Unlike there, a price
//! or awk's `$1` stays as it is.
//!
//! It makes one pass over the body, so nothing that is inserted is ever expanded again.

use skills_core::arguments::{KEYS, ends_in_escape, lookalikes};
use skills_core::value::{Value, ValueKind};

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
        words: split_arguments(arguments),
        names: declared_names(frontmatter),
    };

    let mut out = String::new();
    let mut has_placed_arguments = false;
    let mut rest = body;
    while let Some(at) = rest.find(['$', '{']) {
        let (before, here) = rest.split_at(at);
        out += before;
        let is_lookalike = starts_lookalike(body.len() - here.len());
        let placeholder = arguments.placeholder(here);
        // A variable comes first, because it cannot be escaped.
        if let Some((length, value)) = variable(here, variables) {
            out += &value;
            rest = &here[length..];
        } else if placeholder.is_some() && ends_in_escape(before) {
            out.pop(); // The backslash.
            out += "$";
            rest = &here[1..];
        } else if let Some(Placeholder { length, value: Some(value) }) = placeholder
            && !is_lookalike
        {
            out += value;
            rest = &here[length..];
            has_placed_arguments = true;
        } else {
            out += &here[..1];
            rest = &here[1..];
        }
    }
    out += rest;

    if has_placed_arguments || arguments.raw.is_empty() {
        return out;
    }
    format!("{}\n\n{ALL}: {}", out.trim_end_matches('\n'), arguments.raw)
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
struct Placeholder<'a> {
    /// In bytes, with the `$`.
    length: usize,
    /// `None` if it stays as it was written.
    value: Option<&'a str>,
}

impl SkillArguments<'_> {
    /// The placeholder that `text` starts with.
    fn placeholder(&self, text: &str) -> Option<Placeholder<'_>> {
        let after_sign = text.strip_prefix('$')?;
        let (word, rest) = split_word(after_sign);
        let length = "$".len() + word.len();
        if word == ALL {
            return Some(match index_in_brackets(rest) {
                Some(index) => Placeholder {
                    length: length + index.len() + "[]".len(),
                    value: self.word_at(index),
                },
                None => Placeholder { length, value: Some(self.raw) },
            });
        }
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            return Some(Placeholder { length, value: self.word_at(word) });
        }
        self.named_placeholder(after_sign)
    }

    /// The placeholder for the longest declared name that `after_sign` starts with.
    fn named_placeholder(&self, after_sign: &str) -> Option<Placeholder<'_>> {
        let names = self.names.iter().enumerate();
        let matching = names.filter(|(_, name)| starts_with_name(after_sign, name));
        let (position, name) = matching.max_by_key(|(_, name)| name.len())?;
        let value = self.words.get(position).map_or("", String::as_str);
        Some(Placeholder { length: "$".len() + name.len(), value: Some(value) })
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

/// Splits a skill's arguments into words, at spaces outside quotes.
///
/// People type these words, so unlike in a shell, `#42` is no comment, `C:\notes` keeps its
/// backslash, and `it's` or a quote that never closes opens nothing.
fn split_arguments(raw: &str) -> Vec<String> {
    let mut words = Vec::new();
    // It is `None` between words, since `""` is a word too.
    let mut word: Option<String> = None;
    let mut open_quote = None;
    let mut characters = raw.char_indices().peekable();
    while let Some((at, c)) = characters.next() {
        if c == '\\' {
            let escaped = characters.next_if(|&(_, next)| can_be_escaped(next, open_quote));
            word.get_or_insert_default().push(escaped.map_or(c, |(_, next)| next));
        } else if open_quote == Some(c) {
            open_quote = None;
        } else if open_quote.is_none() && opens_quote(raw, at, c) {
            open_quote = Some(c);
            word.get_or_insert_default();
        } else if open_quote.is_none() && c.is_whitespace() {
            words.extend(word.take());
        } else {
            word.get_or_insert_default().push(c);
        }
    }
    words.extend(word);
    words
}

fn can_be_escaped(c: char, open_quote: Option<char>) -> bool {
    match open_quote {
        None => matches!(c, ' ' | '"' | '\''),
        Some(quote) => quote == '"' && c == '"',
    }
}

/// Whether `c`, which is at `at` in `raw`, is a quote that is closed later.
fn opens_quote(raw: &str, at: usize, c: char) -> bool {
    let is_apostrophe = c == '\'' && raw[..at].ends_with(char::is_alphanumeric);
    matches!(c, '"' | '\'') && !is_apostrophe && raw[at + 1..].contains(c)
}
