//! Reads `allowed-tools` in each of the forms that clients accept.

use super::Node;
use crate::packed::ValueKind;

/// The tools that `value` names, or `None` if it is neither text nor a list of it.
pub(crate) fn allowed_tools(value: &Node) -> Option<Vec<String>> {
    match value.kind {
        ValueKind::Null => Some(Vec::new()),
        ValueKind::Map => None,
        ValueKind::List => {
            // Joined and split again, because a flow list cuts `Bash(a, b)` at its comma.
            let items: Option<Vec<_>> = value.children.iter().map(Node::as_text).collect();
            Some(split(&items?.join(", "), |c| c == ','))
        }
        _ => Some(split(&value.text, |c| c == ',' || c.is_whitespace())),
    }
}

/// Splits at each separator that is outside parentheses.
pub(super) fn split(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<String> {
    // A parenthesis that never closes must not swallow the tools after it.
    let last_close = text.rfind(')').unwrap_or(0);
    let (mut depth, mut offset) = (0_usize, 0);
    let pieces = text.split(|c: char| {
        match c {
            '(' if offset < last_close => depth += 1,
            ')' if offset == last_close => depth = 0,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        offset += c.len_utf8();
        depth == 0 && is_separator(c)
    });
    pieces.map(str::trim).filter(|tool| !tool.is_empty()).map(String::from).collect()
}
