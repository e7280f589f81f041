//! What makes a skill's name valid.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::spec::MAX_NAME;

/// Says what the specification forbids in `name`, as the end of a sentence about it.
pub fn fault(name: &str) -> Option<String> {
    first_problem(&normalize(name), is_letter_or_digit)
}

/// As [`fault`], for a skill that is made in code. Its name may also have the vowel signs that
/// Unicode counts as letters and the reference validator does not, as in `हिंदी`.
pub fn fault_in_code(name: &str) -> Option<String> {
    let is_valid_as_written = first_problem(name, char::is_alphanumeric).is_none();
    if is_valid_as_written { None } else { fault(name) }
}

fn first_problem(name: &str, is_allowed: fn(char) -> bool) -> Option<String> {
    let length = name.chars().count();
    if length == 0 {
        Some("is empty".into())
    } else if length > MAX_NAME {
        Some(format!("has {length} characters, more than {MAX_NAME}"))
    } else if let Some(c) = name.chars().find(|&c| c != '-' && !is_allowed(c)) {
        Some(format!("contains {c:?}"))
    } else if name.to_lowercase() != name {
        Some("contains capitals".into())
    } else if name.starts_with('-') || name.ends_with('-') {
        Some("starts or ends with a hyphen".into())
    } else if name.contains("--") {
        Some("has two hyphens in a row".into())
    } else {
        None
    }
}

/// The valid name nearest to `text`, if it contains a letter or a digit.
pub fn slug(text: &str) -> Option<String> {
    let lowercase = camel_to_kebab_case(&normalize(text));
    let words = lowercase.split(|c| !is_letter_or_digit(c));
    let joined = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    let cut: String = joined.chars().take(MAX_NAME).collect();
    let slug = cut.trim_end_matches('-');
    if fault(slug).is_none() { Some(slug.into()) } else { None }
}

/// `text` in lowercase, with a hyphen wherever a capital followed a small letter.
fn camel_to_kebab_case(text: &str) -> String {
    let mut out = String::new();
    let mut after_lowercase = false;
    for c in text.chars() {
        if c.is_uppercase() && after_lowercase {
            out.push('-');
        }
        after_lowercase = c.is_lowercase();
        out.extend(c.to_lowercase());
    }
    out
}

/// `brief` of `sales:brief`.
pub fn without_namespace(name: &str) -> &str {
    name.rsplit_once(':').map_or(name, |(_, own)| own)
}

/// The NFKC form, in which names are compared.
pub fn normalize(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { name.nfkc().collect() }
}

fn is_letter_or_digit(c: char) -> bool {
    // Rust counts some combining marks as letters; the reference validator counts none.
    c.is_ascii_alphanumeric() || (c.is_alphanumeric() && !is_combining_mark(c))
}
