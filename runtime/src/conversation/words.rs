//! Splits a skill's arguments into words.
//!
//! People type these words, so unlike in a shell, `#42` is no comment, `C:\notes` keeps its
//! backslash, and `it's` or a quote that never closes opens nothing.

/// Splits at spaces outside quotes.
pub(super) fn split(raw: &str) -> Vec<String> {
    let mut words = Vec::new();
    // It is `None` between words, since `""` is a word too.
    let mut word: Option<String> = None;
    let mut open_quote = None;
    let mut characters = raw.char_indices().peekable();
    while let Some((at, c)) = characters.next() {
        if c == '\\' {
            let escaped = characters.next_if(|&(_, next)| can_be_escaped(next, open_quote));
            word.get_or_insert_default().push(escaped.map_or(c, |(_, next)| next));
        } else if open_quote == Some(c) {
            open_quote = None;
        } else if open_quote.is_none() && opens_quote(raw, at, c) {
            open_quote = Some(c);
            word.get_or_insert_default();
        } else if open_quote.is_none() && c.is_whitespace() {
            if let Some(finished) = word.take() {
                words.push(finished);
            }
        } else {
            word.get_or_insert_default().push(c);
        }
    }
    if let Some(last) = word {
        words.push(last);
    }
    words
}

fn can_be_escaped(c: char, open_quote: Option<char>) -> bool {
    match open_quote {
        None => matches!(c, ' ' | '"' | '\''),
        Some(quote) => quote == '"' && c == '"',
    }
}

/// Whether `c`, which is at `at` in `raw`, is a quote that is closed later.
fn opens_quote(raw: &str, at: usize, c: char) -> bool {
    let is_apostrophe = c == '\'' && raw[..at].ends_with(char::is_alphanumeric);
    matches!(c, '"' | '\'') && !is_apostrophe && raw[at + 1..].contains(c)
}
