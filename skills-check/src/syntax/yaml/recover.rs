//! Repairs invalid YAML whose intent is clear.
//!
//! Each value is parsed alone, and one that fails is quoted. The repairs are also the fixes that
//! are offered, so a recovered skill reads just as the fixed file will.

use std::ops::Range;

use super::node::Node;
use super::outline::{Leaf, leaves};
use super::parser::{self, YamlError};
use super::reading::Reading;
use crate::text_file::lines;

/// With more mistakes than this, the text was not meant as YAML.
const MAX_REPAIRS: usize = 32;

/// An edit without which the YAML does not parse.
#[derive(Clone, Debug)]
pub(crate) struct Repair {
    pub span: Range<usize>,
    pub replacement: String,
    /// Whether the author may have meant something else.
    pub is_guess: bool,
    pub problem: String,
    pub help: &'static str,
}

/// Parses `source`, which failed with `error`, after repairing it.
pub(crate) fn recover(source: &str, error: YamlError) -> Result<(Node, Vec<Repair>), YamlError> {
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
    repairs.sort_by_key(|repair| repair.span.start);
    let mut repaired = source.to_owned();
    for repair in repairs.iter().rev() {
        repaired.replace_range(repair.span.clone(), &repair.replacement);
    }
    match parser::parse(&repaired) {
        Ok(root) => Ok((root, repairs)),
        Err(YamlError::Syntax { offset, problem }) => match original_span(&repairs, offset..offset)
        {
            Some(span) => Err(YamlError::Syntax { offset: span.start, problem }),
            None => Err(error),
        },
        Err(limit) => Err(limit),
    }
}

/// Where a span of the repaired text was before `repairs`, unless it lies in one.
pub(crate) fn original_span(repairs: &[Repair], mut span: Range<usize>) -> Option<Range<usize>> {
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
            is_guess: false,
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
        is_guess: false,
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
    let parse_alone =
        |value: &str| parser::parse(&format!("{}key: {gap}{value}\n", " ".repeat(leaf.indent)));
    let problem = match parse_alone(typed) {
        Ok(_) => return Ok(None),
        Err(YamlError::Syntax { problem, .. })
            if problem == "unknown anchor" && !typed.starts_with('*') =>
        {
            return Ok(None);
        }
        Err(YamlError::Syntax { problem, .. }) => problem,
        Err(limit) => return Err(limit),
    };
    let subject = if leaf.key.is_empty() { "this item".into() } else { format!("`{}`", leaf.key) };
    let typed = without_comment(typed);
    let reading = Reading::of(typed, leaf);
    let problem = format!("{subject} {}", reading.cause(typed, &problem));
    if reading == Reading::Unclosed && (leaf.is_prose() || leaf.key == "name") {
        return Err(YamlError::Syntax { offset: leaf.value.start, problem });
    }
    let replacement =
        reading.rewrites(typed, leaf).into_iter().find(|value| parse_alone(value).is_ok());
    Ok(replacement.map(|replacement| Repair {
        span: leaf.value.start..leaf.value.start + typed.len(),
        replacement,
        is_guess: reading.is_guess(),
        problem,
        help: reading.help(),
    }))
}

/// A value less the comment that ends it. `#standup` is text, and so is whatever is inside quotes.
fn without_comment(typed: &str) -> &str {
    let last_line = typed.rfind('\n').unwrap_or(0);
    let is_wrapped =
        ['"', '\''].iter().any(|&quote| typed.starts_with(quote) && typed.ends_with(quote));
    match typed[last_line..]
        .find(" # ")
        .map(|at| typed[..last_line + at].trim_end_matches([' ', '\t']))
    {
        Some(value) if !is_wrapped && !value.is_empty() => value,
        _ => typed,
    }
}
