//! Repairs invalid YAML whose intent is clear.
//!
//! Each value is parsed alone, and one that fails is quoted. The repairs are also the fixes that
//! are offered, so a recovered skill reads just as the fixed file will.

use std::ops::Range;

use skills_core::text::lines;

use super::intent::ValueIntent;
use super::node::YamlNode;
use super::outline::{Leaf, leaves, split_indent};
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
    let intent = ValueIntent::of(typed, leaf);
    let subject = if leaf.key.is_empty() { "this item".into() } else { format!("`{}`", leaf.key) };
    let problem = format!("{subject} {}", intent.cause(typed, &parser_says));

    // A name or a description that may be cut short is not worth guessing at.
    if intent == ValueIntent::Unclosed && (leaf.is_prose() || leaf.key == "name") {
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
