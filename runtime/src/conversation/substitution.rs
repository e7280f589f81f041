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
pub(super) type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

/// `body` with `arguments` and `variables` filled in. If it has no place for the arguments, they follow it.
pub(super) fn fill(
    body: &str,
    frontmatter: Value,
    arguments: &str,
    variables: Variables,
) -> String {
    let is_declared = KEYS.iter().any(|key| frontmatter.get(key).is_some());
    let lookalikes = lookalikes(body, is_declared);
    let arguments =
        Arguments { raw: arguments, words: split(arguments), names: declared_names(frontmatter) };
    let (mut out, mut rest, mut is_placed) = (String::new(), body, false);
    while let Some(at) = rest.find(['$', '{']) {
        let (before, here) = rest.split_at(at);
        out += before;
        let is_escaped = ends_in_escape(before);
        let is_text =
            lookalikes.binary_search_by_key(&(body.len() - here.len()), |span| span.start).is_ok();
        // A variable cannot be escaped. What is neither stays, less a backslash that disarmed it.
        let length = match (variable(here, variables), arguments.placeholder(here)) {
            (Some((length, value)), _) => {
                out += &value;
                length
            }
            (None, Some((length, Some(value)))) if !is_escaped && !is_text => {
                out += value;
                is_placed = true;
                length
            }
            (None, placeholder) => {
                if is_escaped && placeholder.is_some() {
                    out.pop();
                }
                out += &here[..1];
                1
            }
        };
        rest = &here[length..];
    }
    out += rest;
    if is_placed || arguments.raw.is_empty() {
        return out;
    }
    format!("{}\n\n{ALL}: {}", out.trim_end_matches('\n'), arguments.raw)
}

/// `text` with only its `variables` filled in.
pub(super) fn fill_variables(text: &str, variables: Variables) -> String {
    let (mut out, mut rest) = (String::new(), text);
    while let Some(at) = rest.find(['$', '{']) {
        let (length, value) = variable(&rest[at..], variables).unwrap_or((1, rest[at..=at].into()));
        out.extend([&rest[..at], &value]);
        rest = &rest[at + length..];
    }
    out + rest
}

/// The length and the value of the variable that `text` starts with.
fn variable(text: &str, variables: Variables) -> Option<(usize, String)> {
    if text.starts_with(BASE_DIR) {
        return Some((BASE_DIR.len(), variables(SKILL_DIR)?));
    }
    let inner = text.strip_prefix("${")?;
    let (name, rest) = split_word(inner);
    rest.starts_with('}').then(|| Some((name.len() + "${}".len(), variables(name)?)))?
}

struct Arguments<'a> {
    raw: &'a str,
    words: Vec<String>,
    names: Vec<&'a str>,
}

impl Arguments<'_> {
    /// The length of the placeholder that `text` starts with, and its value unless it stays as written.
    fn placeholder(&self, text: &str) -> Option<(usize, Option<&str>)> {
        let after = text.strip_prefix('$')?;
        let (word, rest) = split_word(after);
        let nth = |digits: &str| self.words.get(digits.parse::<usize>().ok()?).map(String::as_str);
        if word == ALL {
            let index = rest.strip_prefix('[').map(split_word);
            return Some(
                match index.filter(|(index, rest)| is_number(index) && rest.starts_with(']')) {
                    Some((index, _)) => (1 + ALL.len() + index.len() + "[]".len(), nth(index)),
                    None => (1 + ALL.len(), Some(self.raw)),
                },
            );
        }
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            return Some((1 + word.len(), nth(word)));
        }
        let is_here =
            |name: &str| after.strip_prefix(name).is_some_and(|rest| split_word(rest).0.is_empty());
        let named =
            self.names.iter().enumerate().filter(|(_, name)| !name.is_empty() && is_here(name));
        let (position, name) = named.max_by_key(|(_, name)| name.len())?;
        Some((1 + name.len(), Some(self.words.get(position).map_or("", String::as_str))))
    }
}

/// The names under `arguments`, which is a list or words with spaces between.
fn declared_names(frontmatter: Value<'_>) -> Vec<&str> {
    let Some(value) = frontmatter.get("arguments").filter(|value| value.kind() != ValueKind::Null)
    else {
        return Vec::new();
    };
    match value.as_str() {
        Some(text) => text.split([' ', '\t', '\n', ',']).filter(|name| !name.is_empty()).collect(),
        // An item that is no name still takes up its position.
        None => value
            .items()
            .map(|item| item.get("name").unwrap_or(item).as_str().unwrap_or_default())
            .collect(),
    }
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len()))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Splits at spaces outside quotes. People type these words, so unlike in a shell, `#42` is no
/// comment, `C:\notes` keeps its backslash, and `it's` or a quote that never closes opens nothing.
fn split(raw: &str) -> Vec<String> {
    let (mut words, mut word, mut open_quote) = (Vec::new(), None::<String>, None);
    let mut characters = raw.char_indices().peekable();
    while let Some((at, c)) = characters.next() {
        let is_escapable = |&(_, next): &(usize, char)| match open_quote {
            None => matches!(next, ' ' | '"' | '\''),
            Some(quote) => quote == '"' && next == '"',
        };
        match c {
            '\\' => word
                .get_or_insert_default()
                .push(characters.next_if(is_escapable).map_or(c, |(_, next)| next)),
            _ if open_quote == Some(c) => open_quote = None,
            '\'' if open_quote.is_none() && raw[..at].ends_with(char::is_alphanumeric) => {
                word.get_or_insert_default().push(c)
            }
            '"' | '\'' if open_quote.is_none() && raw[at + 1..].contains(c) => {
                open_quote = Some(c);
                word.get_or_insert_default();
            }
            _ if open_quote.is_none() && c.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.into_iter().chain(word).collect()
}
