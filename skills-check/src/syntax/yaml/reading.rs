//! Guesses what a value that is not valid YAML was meant to say, and writes it validly.

use skills_core::escape::yaml_string;
use skills_core::spec::Key;
use skills_core::tool_list;

use super::escapes::keep_valid;
use super::outline::{Leaf, is_key_like};
use super::quote::{indent_continuations, requote};
use crate::text_file::lines;

/// What the author meant by a value that does not parse.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    /// Text, with every character counting.
    Plain,
    /// Text between the first and the last quote.
    Wrapped,
    /// A string whose quote closes at this offset, and then more lines of it.
    Continued(usize),
    /// The lines under a `|` or a `>`.
    Block,
    /// A quote or a bracket is never closed, so the value may be cut short.
    Unclosed,
    /// The line at this offset is the next key, indented too far.
    Misindented(usize),
    /// A list of tools.
    Tools,
}

impl Reading {
    pub fn of(typed: &str, leaf: &Leaf) -> Self {
        let reading = Self::of_value(typed);
        // Sentences have colons too, so below prose only a key that clients know counts.
        let is_key =
            |word| if leaf.is_prose() { Key::find(word).is_some() } else { is_key_like(word) };
        let opens_key = |line| {
            str::trim_start(line).split_once(':').is_some_and(|(word, rest)| {
                is_key(word) && (rest.is_empty() || rest.starts_with(' '))
            })
        };
        match (reading, lines(typed).skip(1).find(|&(_, line)| opens_key(line))) {
            (Self::Plain | Self::Continued(_), Some((at, _))) => Self::Misindented(at),
            _ if leaf.key.ends_with("allowed-tools")
                && typed.starts_with(['[', '"', '\''])
                && typed.contains(',') =>
            {
                Self::Tools
            }
            _ => reading,
        }
    }

    fn of_value(typed: &str) -> Self {
        let (header, after) = typed.split_once([' ', '\n']).unwrap_or((typed, ""));
        match typed.as_bytes()[0] {
            b'|' | b'>'
                if header[1..].trim_matches(['+', '-']).is_empty()
                    && !after.starts_with(char::is_numeric) =>
            {
                Self::Block
            }
            b'[' | b'{'
                if typed.matches(['[', '{']).count() > typed.matches([']', '}']).count() =>
            {
                Self::Unclosed
            }
            quote @ (b'"' | b'\'') => Self::of_quoted(typed, char::from(quote)),
            _ => Self::Plain,
        }
    }

    fn of_quoted(typed: &str, quote: char) -> Self {
        let quotes: Vec<_> = typed.match_indices(quote).map(|(at, _)| at).skip(1).collect();
        let Some(&first) = quotes.first() else { return Self::Unclosed };
        let ends_line =
            |&at: &usize| typed[at + 1..].trim_start_matches([' ', '\t']).starts_with('\n');
        // In `"Use "x" here"` the second quote opens something. In `"x" or "y"` it closes.
        let opens = typed[..first].ends_with([' ', '(', '\\'])
            || typed[first + 1..].starts_with(char::is_alphanumeric);
        match quotes.iter().copied().find(ends_line) {
            Some(close) if close == first || (opens && !typed.ends_with(quote)) => {
                Self::Continued(close)
            }
            _ if typed.ends_with(quote)
                && (opens || quotes.len() == 1 || quotes.len() % 2 == 0) =>
            {
                Self::Wrapped
            }
            _ => Self::Plain,
        }
    }

    pub fn cause(self, typed: &str, parser_says: &str) -> String {
        let first = typed.chars().next().unwrap_or_default();
        match self {
            Self::Misindented(_) => "has another key indented under its value".into(),
            Self::Tools => "is not a valid list".into(),
            Self::Block => "has lines that are not indented as its block needs".into(),
            Self::Unclosed => format!("opens a `{first}` that is never closed"),
            Self::Continued(_) => "goes on after its closing quote".into(),
            Self::Wrapped
                if parser_says.contains("escape") || parser_says.contains("hexadecimal") =>
            {
                "has a backslash that is no escape".into()
            }
            _ if parser_says.starts_with("control characters") => {
                "contains a control character".into()
            }
            Self::Wrapped => "has unescaped quotes inside its quotes".into(),
            Self::Plain if "@`%*&!|>[]{},\"'-?".contains(first) => {
                format!("starts with {first:?}, which has a meaning in YAML")
            }
            Self::Plain
                if typed.contains(": ") || typed.contains(":\n") || typed.ends_with(':') =>
            {
                "contains an unquoted `: `".into()
            }
            Self::Plain => format!("cannot be read without quotes ({parser_says})"),
        }
    }

    /// Whether the author may have meant something else.
    pub fn is_guess(self) -> bool {
        matches!(self, Self::Unclosed | Self::Misindented(_))
    }

    pub fn help(self) -> &'static str {
        match self {
            Self::Block => {
                "start the text on the next line, and indent every line by the same amount"
            }
            Self::Wrapped => {
                "escape the inner quotes and backslashes, or use the other kind of quote"
            }
            Self::Unclosed => "close it, or put the whole value in quotes",
            Self::Misindented(_) => "line the keys up",
            Self::Tools => "quote each tool, and put the list in brackets",
            Self::Plain | Self::Continued(_) => "put the whole value in quotes",
        }
    }

    /// Ways to write the value validly, the most faithful first.
    pub fn rewrites(self, typed: &str, leaf: &Leaf) -> Vec<String> {
        let inner = match self {
            Self::Plain | Self::Unclosed => return vec![requote(typed)],
            Self::Block => {
                let (header, text) = typed.split_once([' ', '\n']).unwrap_or((typed, ""));
                let margin = format!("\n{}", " ".repeat(leaf.indent + 2));
                let lines =
                    text.trim_start().split('\n').map(|line| line.trim_start_matches([' ', '\t']));
                return vec![[header].into_iter().chain(lines).collect::<Vec<_>>().join(&margin)];
            }
            Self::Misindented(at) => {
                let keys = &typed[at..];
                let indent = &keys[..keys.len() - keys.trim_start_matches([' ', '\t']).len()];
                let keys = format!("\n{keys}")
                    .replace(&format!("\n{indent}"), &format!("\n{}", " ".repeat(leaf.indent)));
                return vec![format!("{}{keys}", &typed[..at - 1])];
            }
            Self::Tools => {
                let list = typed.trim_end_matches(',');
                let list = list
                    .strip_prefix('[')
                    .map_or(list, |items| items.strip_suffix(']').unwrap_or(items));
                let tools = tool_list::from_items(&list.replace(['\n', '\t'], " "));
                let items: Vec<_> =
                    tools.iter().map(|tool| yaml_string(tool.trim_matches(['"', '\'']))).collect();
                return vec![format!("[{}]", items.join(", "))];
            }
            Self::Wrapped => typed[1..typed.len() - 1].to_owned(),
            Self::Continued(close) => [&typed[1..close], &typed[close + 1..]].concat(),
        };
        if typed.starts_with('\'') {
            return vec![requote(&inner.replace("''", "'"))];
        }
        let bare = inner.replace("\\\"", "\"");
        let escapes_kept = format!("\"{}\"", bare.replace('"', "\\\"").replace('\r', "\\r"));
        let some_kept = keep_valid(&escapes_kept[1..escapes_kept.len() - 1])
            .map(|inner| format!("\"{inner}\""));
        let quoted = [escapes_kept].into_iter().chain(some_kept);
        quoted.map(|value| indent_continuations(&value)).chain([requote(&bare)]).collect()
    }
}
