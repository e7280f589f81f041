//! Reads `allowed-tools` in each of the forms that clients accept.

/// The tools in one piece of text.
pub(crate) fn from_text(text: &str) -> Vec<String> {
    split(text, |c| c == ',' || c.is_whitespace())
}

/// The tools in the items of a list, with the commas still between them.
pub(crate) fn from_items(items: &str) -> Vec<String> {
    split(items, |c| c == ',')
}

/// Splits at each separator that is outside parentheses.
fn split(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<String> {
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
