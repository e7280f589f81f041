//! Repairs invalid YAML whose intent is clear.
//!
//! Each value is parsed alone, and one that fails is quoted. The repairs are also the fixes that
//! are offered, so a recovered skill reads just as the fixed file will.

use std::ops::Range;

use skills_core::escape::{needs_yaml_escape, yaml_string};
use skills_core::spec::Key;
use skills_core::text::lines;
use skills_core::tool_list;
use skills_core::value::{ValueKind, parse_flag};

use super::escapes::escape_stray_backslashes;
use super::node::YamlNode;
use super::outline::{Leaf, is_key_like, leaves, split_indent};
use super::parser::{self, YamlError};

/// With more mistakes than this, the text was not meant as YAML.
const MAX_REPAIRS: usize = 32;

/// An edit without which the YAML does not parse.
#[derive(Clone, Debug)]
pub struct Repair {
    pub span: Range<usize>,
    pub replacement: String,
    /// Whether the author may have meant something else.
    pub is_guess: bool,
    pub problem: String,
    pub help: &'static str,
}

/// Parses `source`, which failed with `error`, after repairing it.
pub(crate) fn recover(
    source: &str,
    error: YamlError,
) -> Result<(YamlNode, Vec<Repair>), YamlError> {
    if matches!(error, YamlError::Limit(_)) {
        return Err(error);
    }
    let repairs = find_repairs(source)?;
    if repairs.is_empty() {
        return Err(error);
    }
    let mut repaired = source.to_owned();
    for repair in repairs.iter().rev() {
        repaired.replace_range(repair.span.clone(), &repair.replacement);
    }
    match parser::parse(&repaired) {
        Ok(root) => Ok((root, repairs)),
        // What is still wrong says more than the first error, if it is in the author's own text.
        Err(YamlError::Syntax { offset, problem }) => {
            let Some(span) = original_span(&repairs, offset..offset) else { return Err(error) };
            Err(YamlError::Syntax { offset: span.start, problem })
        }
        Err(limit) => Err(limit),
    }
}

/// The repairs in order, or none if the values need too many.
fn find_repairs(source: &str) -> Result<Vec<Repair>, YamlError> {
    let leaves = leaves(source);
    let mut repairs = indentation_repairs(source, &leaves);
    for leaf in &leaves {
        if let Some(repair) = separator_repair(source, leaf) {
            repairs.push(repair);
        }
        if let Some(repair) = value_repair(source, leaf)? {
            repairs.push(repair);
        }
        if repairs.len() > MAX_REPAIRS {
            return Ok(Vec::new());
        }
    }
    repairs.sort_by_key(|repair| repair.span.start);
    Ok(repairs)
}

/// Where a span of the repaired text was before `repairs`, unless it lies in one.
pub(crate) fn original_span(repairs: &[Repair], span: Range<usize>) -> Option<Range<usize>> {
    // The bytes that the repairs before the span have put in, and taken out.
    let mut added = 0;
    let mut removed = 0;
    for repair in repairs {
        let start_in_repaired = repair.span.start + added - removed;
        let end_in_repaired = start_in_repaired + repair.replacement.len();
        if span.end <= start_in_repaired {
            break;
        }
        if span.start < end_in_repaired {
            return None;
        }
        added += repair.replacement.len();
        removed += repair.span.len();
    }
    let start = span.start + removed - added;
    Some(start..start + span.len())
}

/// Replaces the tabs that indent a line, unless the line is inside a value.
fn indentation_repairs(source: &str, leaves: &[Leaf]) -> Vec<Repair> {
    let mut repairs = Vec::new();
    for (start, line) in lines(source) {
        let (indent, _) = split_indent(line);
        if !indent.contains('\t') || is_inside_value(leaves, start) {
            continue;
        }
        repairs.push(Repair {
            span: start..start + indent.len(),
            replacement: indent.replace('\t', "  "),
            is_guess: false,
            problem: "this line is indented with a tab".into(),
            help: "indent with spaces",
        });
        if repairs.len() > MAX_REPAIRS {
            break;
        }
    }
    repairs
}

fn is_inside_value(leaves: &[Leaf], offset: usize) -> bool {
    let next = leaves.partition_point(|leaf| leaf.value.end < offset);
    leaves.get(next).is_some_and(|leaf| leaf.value.start < offset)
}

fn separator_repair(source: &str, leaf: &Leaf) -> Option<Repair> {
    let separator = source[leaf.separator.clone()].trim_start_matches([' ', '\t']);
    let is_list_item = leaf.key.is_empty();
    let is_value_below = leaf.separator.end < leaf.value.start;
    let is_valid = separator.starts_with(": ")
        || separator.starts_with(":\t")
        || (separator == ":" && is_value_below);
    if is_list_item || is_valid {
        return None;
    }
    Some(Repair {
        span: leaf.separator.clone(),
        replacement: ": ".into(),
        is_guess: false,
        problem: format!("`{}` is not followed by a colon and a plain space", leaf.key),
        help: "write `key: value`",
    })
}

/// It is `None` if the value is valid, or no rewrite of it is. An error ends the recovery.
fn value_repair(source: &str, leaf: &Leaf) -> Result<Option<Repair>, YamlError> {
    let Some(parser_says) = syntax_problem(source, leaf)? else { return Ok(None) };
    let typed = without_comment(&source[leaf.value.clone()]);
    let intent = Intent::of(typed, leaf);
    let subject = if leaf.key.is_empty() { "this item".into() } else { format!("`{}`", leaf.key) };
    let problem = format!("{subject} {}", intent.cause(typed, &parser_says));

    // A name or a description that may be cut short is not worth guessing at.
    if intent == Intent::Unclosed && (leaf.is_prose() || leaf.key == "name") {
        return Err(YamlError::Syntax { offset: leaf.value.start, problem });
    }
    let mut rewrites = intent.rewrites(typed, leaf).into_iter();
    let Some(replacement) = rewrites.find(|value| parse_alone(source, leaf, value).is_ok()) else {
        return Ok(None);
    };
    Ok(Some(Repair {
        span: leaf.value.start..leaf.value.start + typed.len(),
        replacement,
        is_guess: intent.is_guess(),
        problem,
        help: intent.help(),
    }))
}

/// What the parser says is wrong with the value of `leaf`. It fails if a limit is exceeded.
fn syntax_problem(source: &str, leaf: &Leaf) -> Result<Option<String>, YamlError> {
    let typed = &source[leaf.value.clone()];
    let is_only_words = typed.chars().all(|c| c.is_ascii_alphanumeric() || c == ' ');
    let is_alias =
        typed.strip_prefix('*').is_some_and(|anchor| source.contains(&format!("&{anchor}")));
    if is_only_words || is_alias {
        return Ok(None);
    }
    match parse_alone(source, leaf, typed) {
        Ok(_) => Ok(None),
        Err(YamlError::Syntax { problem, .. }) => {
            // In `[*name]` the anchor is in another value, which the parser was not shown.
            let has_alias_inside = problem == "unknown anchor" && !typed.starts_with('*');
            Ok(if has_alias_inside { None } else { Some(problem) })
        }
        Err(limit) => Err(limit),
    }
}

/// Parses a document that has only `value`, placed as the value of `leaf` is.
fn parse_alone(source: &str, leaf: &Leaf, value: &str) -> Result<YamlNode, YamlError> {
    let indent = " ".repeat(leaf.indent);
    // Prose may start on a later line than its key.
    let gap = if leaf.is_prose() { &source[leaf.separator.end..leaf.value.start] } else { "" };
    parser::parse(&format!("{indent}key: {gap}{value}\n"))
}

/// A value less the comment that ends it. `#standup` is text, and so is whatever is inside quotes.
fn without_comment(typed: &str) -> &str {
    let is_wrapped_in = |quote| typed.starts_with(quote) && typed.ends_with(quote);
    if is_wrapped_in('"') || is_wrapped_in('\'') {
        return typed;
    }
    let last_line = typed.rfind('\n').unwrap_or(0);
    let Some(comment) = typed[last_line..].find(" # ") else { return typed };
    let value = typed[..last_line + comment].trim_end_matches([' ', '\t']);
    if value.is_empty() { typed } else { value }
}

/// What the author meant by a value that does not parse. In its methods, `typed` is the value as it
/// stands in the file, which is never empty.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Intent {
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

impl Intent {
    fn of(typed: &str, leaf: &Leaf) -> Self {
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
    fn cause(self, typed: &str, parser_says: &str) -> String {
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
    fn is_guess(self) -> bool {
        matches!(self, Self::Unclosed | Self::Misindented(_))
    }

    fn help(self) -> &'static str {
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
    fn rewrites(self, typed: &str, leaf: &Leaf) -> Vec<String> {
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

/// `text` as a one-line scalar that every YAML parser reads back as the same string.
pub fn scalar(text: &str) -> String {
    // YAML 1.1 parsers also take `no` for a boolean, and `1_000` or `2026-01-05` for numbers.
    let is_word = text.starts_with(char::is_alphabetic) && parse_flag(text).is_none();
    let has_odd_character = text.contains(needs_yaml_escape) || text.contains('\t');
    if is_word && !has_odd_character && reads_back_unquoted(text) {
        return text.into();
    }
    yaml_string(text)
}

fn reads_back_unquoted(text: &str) -> bool {
    let Ok(root) = parser::parse(&format!("key: {text}")) else { return false };
    let Some((_, value)) = root.entries().next() else { return false };
    value.kind == ValueKind::String && value.text == text
}

/// Puts quotes around a value as it was typed. Its line breaks stay, and fold as they did before.
pub fn requote(typed: &str) -> String {
    let single_quotes_save_escapes = typed.contains(['"', '\\'])
        && !typed.contains('\'')
        && !typed.contains(|c| c != '\n' && needs_yaml_escape(c));
    if single_quotes_save_escapes {
        return indent_continuations(&format!("'{typed}'"));
    }
    // Each line is escaped alone, so that the line breaks are not.
    let quoted_lines: Vec<_> = typed.split('\n').map(yaml_string).collect();
    let inner: Vec<_> = quoted_lines.iter().map(|line| &line[1..line.len() - 1]).collect();
    indent_continuations(&format!("\"{}\"", inner.join("\n")))
}

/// Strict parsers want the later lines of a value indented.
fn indent_continuations(value: &str) -> String {
    let mut out = String::new();
    for line in value.split_inclusive('\n') {
        if !out.is_empty() && !line.starts_with([' ', '\n']) {
            out.push_str("  ");
        }
        out.push_str(line);
    }
    out
}
