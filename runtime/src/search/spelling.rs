//! Gives one spelling to what people type in several ways.

use std::borrow::Cow;

use skills_core::name;

/// `text` in the spelling in which it is split into words.
pub fn normalize(text: &str) -> Cow<'_, str> {
    let text = usual_widths(text);
    if text.contains("++") || text.contains('#') { spell_out_languages(&text).into() } else { text }
}

/// East Asian keyboards type full-width letters and half-width katakana. Normalizing all the text
/// would also join a sign such as `™` to its word.
fn usual_widths(text: &str) -> Cow<'_, str> {
    let is_other_width = |c: char| ('\u{ff01}'..='\u{ffef}').contains(&c);
    if text.is_ascii() || !text.contains(is_other_width) {
        return text.into();
    }
    let mut out = String::new();
    let mut rest = text;
    while let Some(start) = rest.find(is_other_width) {
        let (before, from_run) = rest.split_at(start);
        let length = from_run.find(|c| !is_other_width(c)).unwrap_or(from_run.len());
        out += before;
        out += &name::normalize(&from_run[..length]);
        rest = &from_run[length..];
    }
    (out + rest).into()
}

/// Writes `C++` as `Cpp` and `C#` as `Csharp`, which is how the names of skills have them.
fn spell_out_languages(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut copied = 0;
    for (at, _) in text.match_indices(['+', '#']) {
        if !ends_in_lone_letter(&text[..at]) {
            continue;
        }
        for (signs, letters) in [("#", "sharp "), ("++", "pp ")] {
            if text[at..].starts_with(signs) {
                out += &text[copied..at];
                out += letters;
                copied = at + signs.len();
            }
        }
    }
    out + &text[copied..]
}

fn ends_in_lone_letter(text: &str) -> bool {
    match text.as_bytes() {
        [.., before, _] if before.is_ascii_alphanumeric() => false,
        [.., letter] => letter.is_ascii_alphabetic(),
        [] => false,
    }
}
