//! Mends invalid YAML whose intent is clear.
//!
//! Each value is parsed alone, and one that fails is quoted. The repairs are also the fixes that
//! are offered, so a recovered skill reads just as the fixed file will.

use std::ops::Range;

use super::outline::{Leaf, leaves};
use super::quote::{indent_continuations, requote};
use super::yaml::{self, YamlError};
use super::{Node, lines};
use crate::fix::Safety;

/// With more faults than this, the text was not meant as YAML.
const MAX_REPAIRS: usize = 32;

/// An edit without which the YAML does not parse.
#[derive(Debug)]
pub(crate) struct Repair {
    pub span: Range<usize>,
    pub replacement: String,
    pub safety: Safety,
    pub problem: String,
    pub help: &'static str,
}

/// Parses `source`, which failed with `error`, after mending it.
pub(super) fn recover(source: &str, error: YamlError) -> Result<(Node, Vec<Repair>), YamlError> {
    if matches!(error, YamlError::Limit(_)) {
        return Err(error);
    }
    let leaves = leaves(source);
    let mut repairs = indentation_repairs(source, &leaves);
    for leaf in &leaves {
        repairs.extend(separator_repair(source, leaf));
        repairs.extend(value_repair(source, leaf)?);
        if repairs.len() > MAX_REPAIRS {
            return Err(error);
        }
    }
    if repairs.is_empty() {
        return Err(error);
    }
    crate::sort::by(&mut repairs, |a, b| a.span.start.cmp(&b.span.start));
    let mut mended = source.to_owned();
    for repair in repairs.iter().rev() {
        mended.replace_range(repair.span.clone(), &repair.replacement);
    }
    match yaml::parse(&mended) {
        Ok(root) => Ok((root, repairs)),
        Err(YamlError::Syntax { offset, problem }) => match original_span(&repairs, offset..offset) {
            Some(span) => Err(YamlError::Syntax { offset: span.start, problem }),
            None => Err(error),
        },
        Err(limit) => Err(limit),
    }
}

/// Where a span of the mended text was before `repairs`, unless it lies in one.
pub(super) fn original_span(repairs: &[Repair], mut span: Range<usize>) -> Option<Range<usize>> {
    for repair in repairs.iter() {
        if span.end <= repair.span.start {
            break;
        }
        let past = span.start.checked_sub(repair.span.start + repair.replacement.len())?;
        span = repair.span.end + past..repair.span.end + past + span.len();
    }
    Some(span)
}

fn indentation_repairs(source: &str, leaves: &[Leaf]) -> Vec<Repair> {
    let tabbed = lines(source).filter_map(|(start, line)| {
        let text = line.trim_start_matches([' ', '\t']);
        let indent = &line[..line.len() - text.len()];
        if !indent.contains('\t') {
            return None;
        }
        let next = leaves.partition_point(|leaf| leaf.value.end < start);
        let in_value = leaves.get(next).is_some_and(|leaf| leaf.value.start < start);
        (!in_value).then(|| Repair {
            span: start..start + indent.len(),
            replacement: indent.replace('\t', "  "),
            safety: Safety::Safe,
            problem: "this line is indented with a tab".into(),
            help: "indent with spaces",
        })
    });
    tabbed.take(MAX_REPAIRS + 1).collect()
}

fn separator_repair(source: &str, leaf: &Leaf) -> Option<Repair> {
    let separator = source[leaf.separator.clone()].trim_start_matches([' ', '\t']);
    let fine = leaf.key.is_empty()
        || separator.starts_with(": ")
        || separator.starts_with(":\t")
        || (separator == ":" && leaf.separator.end < leaf.value.start);
    (!fine).then(|| Repair {
        span: leaf.separator.clone(),
        replacement: ": ".into(),
        safety: Safety::Safe,
        problem: format!("`{}` is not followed by a colon and a plain space", leaf.key),
        help: "write `key: value`",
    })
}

fn value_repair(source: &str, leaf: &Leaf) -> Result<Option<Repair>, YamlError> {
    let typed = &source[leaf.value.clone()];
    let is_simple = |c: char| c.is_ascii_alphanumeric() || c == ' ';
    let is_alias = |anchor| source.contains(&format!("&{anchor}"));
    if typed.chars().all(is_simple) || typed.strip_prefix('*').is_some_and(is_alias) {
        return Ok(None);
    }
    let gap = if leaf.is_prose() { &source[leaf.separator.end..leaf.value.start] } else { "" };
    let parse_alone = |value: &str| yaml::parse(&format!("{}key: {gap}{value}\n", " ".repeat(leaf.indent)));
    let problem = match parse_alone(typed) {
        Ok(_) => return Ok(None),
        Err(YamlError::Syntax { problem, .. }) if problem == "unknown anchor" && !typed.starts_with('*') => {
            return Ok(None);
        }
        Err(YamlError::Syntax { problem, .. }) => problem,
        Err(limit) => return Err(limit),
    };
    let subject = if leaf.key.is_empty() { "this item".into() } else { format!("`{}`", leaf.key) };
    let reading = Reading::of(typed);
    let problem = format!("{subject} {}", reading.cause(typed, &problem));
    if reading == Reading::Unclosed && (leaf.is_prose() || leaf.key == "name") {
        return Err(YamlError::Syntax { offset: leaf.value.start, problem });
    }
    let replacement = reading.rewrites(typed).into_iter().find(|value| parse_alone(value).is_ok());
    Ok(replacement.map(|replacement| Repair {
        span: leaf.value.clone(),
        replacement,
        safety: if reading == Reading::Unclosed { Safety::Unsafe } else { Safety::Safe },
        problem,
        help: match reading {
            Reading::Block => "indent every line of the text by the same amount",
            Reading::Wrapped => "escape the inner quotes and backslashes, or use the other kind of quote",
            Reading::Unclosed => "close it, or put the whole value in quotes",
            Reading::Plain | Reading::Continued(_) => "put the whole value in quotes",
        },
    }))
}

/// What the author meant by a value that does not parse.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reading {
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
}

impl Reading {
    fn of(typed: &str) -> Self {
        let first_line = typed.lines().next().unwrap_or_default().trim_end();
        match typed.as_bytes()[0] {
            b'|' | b'>' if first_line[1..].trim_matches(['+', '-']).is_empty() => Self::Block,
            b'[' | b'{' if typed.matches(['[', '{']).count() > typed.matches([']', '}']).count() => {
                Self::Unclosed
            }
            quote @ (b'"' | b'\'') => Self::of_quoted(typed, char::from(quote)),
            _ => Self::Plain,
        }
    }

    fn of_quoted(typed: &str, quote: char) -> Self {
        let quotes: Vec<_> = typed.match_indices(quote).map(|(at, _)| at).skip(1).collect();
        let Some(&first) = quotes.first() else { return Self::Unclosed };
        let ends_line = |&at: &usize| typed[at + 1..].trim_start_matches([' ', '\t']).starts_with('\n');
        // In `"Use "x" here"` the second quote opens something. In `"x" or "y"` it closes.
        let opens = typed[..first].ends_with([' ', '(', '\\']) || typed[first + 1..].starts_with(char::is_alphanumeric);
        match quotes.iter().copied().find(ends_line) {
            Some(close) if close == first || (opens && !typed.ends_with(quote)) => Self::Continued(close),
            _ if typed.ends_with(quote) && (opens || quotes.len() == 1 || quotes.len() % 2 == 0) => Self::Wrapped,
            _ => Self::Plain,
        }
    }

    fn cause(self, typed: &str, parser_says: &str) -> String {
        let first = typed.chars().next().unwrap_or_default();
        match self {
            Self::Block => "has lines that are not indented as its block needs".into(),
            Self::Unclosed => format!("opens a `{first}` that is never closed"),
            Self::Continued(_) => "goes on after its closing quote".into(),
            Self::Wrapped if parser_says.contains("escape") || parser_says.contains("hexadecimal") => {
                "has a backslash that is no escape".into()
            }
            _ if parser_says.starts_with("control characters") => "contains a control character".into(),
            Self::Wrapped => "has unescaped quotes inside its quotes".into(),
            Self::Plain if "@`%*&!|>[]{},\"'-?".contains(first) => {
                format!("starts with {first:?}, which has a meaning in YAML")
            }
            Self::Plain if typed.contains(": ") || typed.contains(":\n") || typed.ends_with(':') => {
                "contains an unquoted `: `".into()
            }
            Self::Plain => format!("cannot be read without quotes ({parser_says})"),
        }
    }

    /// Ways to write the value validly, the most faithful first.
    fn rewrites(self, typed: &str) -> Vec<String> {
        let inner = match self {
            Self::Plain | Self::Unclosed => return vec![requote(typed)],
            Self::Block => {
                let lines: Vec<_> = typed.split('\n').map(|line| line.trim_start_matches([' ', '\t'])).collect();
                return vec![indent_continuations(&lines.join("\n"))];
            }
            Self::Wrapped => typed[1..typed.len() - 1].to_owned(),
            Self::Continued(close) => [&typed[1..close], &typed[close + 1..]].concat(),
        };
        if typed.starts_with('\'') {
            return vec![requote(&inner.replace("''", "'"))];
        }
        let bare = inner.replace("\\\"", "\"");
        let escapes_kept = format!("\"{}\"", bare.replace('"', "\\\"").replace('\r', "\\r"));
        vec![indent_continuations(&escapes_kept), requote(&bare)]
    }
}
