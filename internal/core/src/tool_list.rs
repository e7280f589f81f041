//! Reads `allowed-tools` and `disallowed-tools` in each of the forms that clients accept.

/// The tools in one piece of text.
pub fn from_text(text: &str) -> Vec<String> {
    if text.trim_start().starts_with('[') {
        return from_list(text);
    }
    // A list that was put inside a block has a dash before each item.
    let words = split(text, |c| c == ',' || c.is_whitespace());
    words.iter().filter(|word| *word != "-").map(|word| unquote(word)).collect()
}

/// The tools in a list, which may still have the brackets and quotes of JSON.
pub fn from_list(list: &str) -> Vec<String> {
    let inner = list.trim().strip_prefix('[').and_then(|items| items.strip_suffix(']'));
    from_items(inner.unwrap_or(list)).iter().map(|item| unquote(item)).collect()
}

fn unquote(tool: &str) -> String {
    let between = |quote| tool.strip_prefix(quote)?.strip_suffix(quote);
    if let Some(text) = between('"') {
        return text.replace("\\\"", "\"");
    }
    between('\'').unwrap_or(tool).into()
}

/// The tools in the items of a list, with the commas still between them.
pub fn from_items(items: &str) -> Vec<String> {
    split(items, |c| c == ',')
}

/// Splits at each separator that is outside parentheses.
fn split(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<String> {
    // A parenthesis that never closes must not swallow the tools after it.
    let last_close = text.rfind(')').unwrap_or(0);
    let mut depth = 0_usize;
    let mut pieces = Vec::new();
    let mut piece_start = 0;
    for (at, c) in text.char_indices() {
        match c {
            '(' if at < last_close => depth += 1,
            ')' if at == last_close => depth = 0,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 && is_separator(c) {
            pieces.push(&text[piece_start..at]);
            piece_start = at + c.len_utf8();
        }
    }
    pieces.push(&text[piece_start..]);
    pieces.into_iter().map(str::trim).filter(|tool| !tool.is_empty()).map(String::from).collect()
}
