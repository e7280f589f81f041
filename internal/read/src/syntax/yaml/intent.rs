//! Guesses what a value that is not valid YAML was meant to say, and writes it validly.
//!
//! `typed` is always the value as it stands in the file. It is never empty.

use skills_core::escape::yaml_string;
use skills_core::spec::Key;
use skills_core::text::lines;
use skills_core::tool_list;

use super::escapes::escape_stray_backslashes;
use super::outline::{Leaf, is_key_like, split_indent};
use super::quote::{indent_continuations, requote};

/// What the author meant by a value that does not parse.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ValueIntent {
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

impl ValueIntent {
    pub fn of(typed: &str, leaf: &Leaf) -> Self {
        let intent = Self::by_first_character(typed);
        if matches!(intent, Self::Plain | Self::Continued(_))
            && let Some(line_start) = misindented_key(typed, leaf)
        {
            return Self::Misindented(line_start);
        }
        let is_tool_list = leaf.key.ends_with("allowed-tools")
            && typed.starts_with(['[', '"', '\''])
            && typed.contains(',');
        if is_tool_list { Self::Tools } else { intent }
    }

    fn by_first_character(typed: &str) -> Self {
        match typed.as_bytes()[0] {
            b'|' | b'>' if starts_with_block_header(typed) => Self::Block,
            b'[' | b'{' if has_unclosed_bracket(typed) => Self::Unclosed,
            quote @ (b'"' | b'\'') => Self::of_quoted(typed, char::from(quote)),
            _ => Self::Plain,
        }
    }

    /// For a value that starts with `quote`.
    fn of_quoted(typed: &str, quote: char) -> Self {
        let later_quotes: Vec<_> = typed.match_indices(quote).map(|(at, _)| at).skip(1).collect();
        let Some(&second) = later_quotes.first() else { return Self::Unclosed };
        // In `"Use "x" here"` the second quote opens something. In `"x" or "y"` it closes.
        let has_inner_string = typed[..second].ends_with([' ', '(', '\\'])
            || typed[second + 1..].starts_with(char::is_alphanumeric);
        let ends_line = |at: usize| starts_with_line_end(&typed[at + 1..]);

        // `"Takes notes."`, with more lines below it.
        if ends_line(second) {
            return Self::Continued(second);
        }
        if typed.ends_with(quote) {
            // In `"x" or "y"` the quotes pair up, and each is a part of the text.
            let quotes = 1 + later_quotes.len();
            let is_several_strings = !has_inner_string && quotes > 2 && quotes % 2 == 0;
            return if is_several_strings { Self::Plain } else { Self::Wrapped };
        }
        // `"Use "x" here"`, with more lines below it.
        if has_inner_string && let Some(&closing) = later_quotes.iter().find(|&&at| ends_line(at)) {
            return Self::Continued(closing);
        }
        // `"x" is a word`.
        Self::Plain
    }

    /// What is wrong with the value, as the end of a sentence about its key.
    pub fn cause(self, typed: &str, parser_says: &str) -> String {
        let first = typed.chars().next().unwrap_or_default();
        let has_bad_escape = parser_says.contains("escape") || parser_says.contains("hexadecimal");
        let has_control = parser_says.starts_with("control characters");
        let starts_with_indicator = "@`%*&!|>[]{},\"'-?".contains(first);
        let has_colon = typed.contains(": ") || typed.contains(":\n") || typed.ends_with(':');
        match self {
            Self::Misindented(_) => "has another key indented under its value".into(),
            Self::Tools => "is not a valid list".into(),
            Self::Block => "has lines that are not indented as its block needs".into(),
            Self::Unclosed => format!("opens a `{first}` that is never closed"),
            Self::Continued(_) => "goes on after its closing quote".into(),
            Self::Wrapped if has_bad_escape => "has a backslash that is no escape".into(),
            Self::Wrapped | Self::Plain if has_control => "contains a control character".into(),
            Self::Wrapped => "has unescaped quotes inside its quotes".into(),
            Self::Plain if starts_with_indicator => {
                format!("starts with {first:?}, which has a meaning in YAML")
            }
            Self::Plain if has_colon => "contains an unquoted `: `".into(),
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
        match self {
            Self::Plain | Self::Unclosed => vec![requote(typed)],
            Self::Block => vec![indented_block(typed, leaf.indent)],
            Self::Misindented(line_start) => {
                vec![with_keys_lined_up(typed, line_start, leaf.indent)]
            }
            Self::Tools => vec![quoted_tool_list(typed)],
            Self::Wrapped => ways_to_quote(typed, &typed[1..typed.len() - 1]),
            Self::Continued(close) => {
                ways_to_quote(typed, &[&typed[1..close], &typed[close + 1..]].concat())
            }
        }
    }
}

/// The start of the first later line of the value that looks like a key.
fn misindented_key(typed: &str, leaf: &Leaf) -> Option<usize> {
    let (start, _) = lines(typed).skip(1).find(|(_, line)| starts_with_key(line, leaf))?;
    Some(start)
}

fn starts_with_key(line: &str, above: &Leaf) -> bool {
    let Some((word, rest)) = line.trim_start().split_once(':') else { return false };
    // Sentences have colons too, so below prose only a key that clients know counts.
    let is_key = if above.is_prose() { Key::find(word).is_some() } else { is_key_like(word) };
    is_key && (rest.is_empty() || rest.starts_with(' '))
}

/// The first word, such as `>-`, and the rest.
fn split_block_header(typed: &str) -> (&str, &str) {
    typed.split_once([' ', '\n']).unwrap_or((typed, ""))
}

/// For a value that starts with `|` or `>`. In `>=1.2` and `> 5 files` that is only a sign.
fn starts_with_block_header(typed: &str) -> bool {
    let (header, text) = split_block_header(typed);
    header[1..].trim_matches(['+', '-']).is_empty() && !text.starts_with(char::is_numeric)
}

fn has_unclosed_bracket(typed: &str) -> bool {
    typed.matches(['[', '{']).count() > typed.matches([']', '}']).count()
}

fn starts_with_line_end(text: &str) -> bool {
    text.trim_start_matches([' ', '\t']).starts_with('\n')
}

/// The header alone on its line, and then every line two spaces further in than the key.
fn indented_block(typed: &str, key_indent: usize) -> String {
    let (header, text) = split_block_header(typed);
    let indent = " ".repeat(key_indent + 2);
    let mut block = header.to_owned();
    for line in text.trim_start().split('\n') {
        block.push('\n');
        block.push_str(&indent);
        block.push_str(line.trim_start_matches([' ', '\t']));
    }
    block
}

/// Moves the line at `line_start` back to `key_indent`, and the lines below it by as much.
fn with_keys_lined_up(typed: &str, line_start: usize, key_indent: usize) -> String {
    // Split before the line feed, so that each line to be moved follows one.
    let (value, keys) = typed.split_at(line_start - 1);
    let (wrong_indent, _) = split_indent(&typed[line_start..]);
    let right_indent = " ".repeat(key_indent);
    let keys = keys.replace(&format!("\n{wrong_indent}"), &format!("\n{right_indent}"));
    format!("{value}{keys}")
}

fn quoted_tool_list(typed: &str) -> String {
    let mut items = typed.trim_end_matches(',');
    if let Some(inside) = items.strip_prefix('[') {
        items = inside.strip_suffix(']').unwrap_or(inside);
    }
    let tools = tool_list::from_items(&items.replace(['\n', '\t'], " "));
    let quoted: Vec<_> =
        tools.iter().map(|tool| yaml_string(tool.trim_matches(['"', '\'']))).collect();
    format!("[{}]", quoted.join(", "))
}

/// Ways to quote `inner`, which is `typed` without its quotes, the most faithful first.
fn ways_to_quote(typed: &str, inner: &str) -> Vec<String> {
    if typed.starts_with('\'') {
        return vec![requote(&inner.replace("''", "'"))];
    }
    let in_double_quotes = |text: &str| indent_continuations(&format!("\"{text}\""));
    let bare = inner.replace("\\\"", "\"");
    let escaped = bare.replace('"', "\\\"").replace('\r', "\\r");

    // Every backslash is taken for an escape, then only the valid ones, and then none.
    let mut ways = vec![in_double_quotes(&escaped)];
    if let Some(text) = escape_stray_backslashes(&escaped) {
        ways.push(in_double_quotes(&text));
    }
    ways.push(requote(&bare));
    ways
}
