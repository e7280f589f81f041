//! `$NAME`, `${NAME}` and `${NAME:-default}` in the settings and in a macro's paths.

use std::fmt;

/// A variable that has no value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unset(pub String);

impl fmt::Display for Unset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`${}` is not set", self.0)
    }
}

/// `text` with each variable replaced by what `value` gives. `$$` is one `$`.
pub(super) fn expand(
    text: &str,
    value: &mut dyn FnMut(&str) -> Option<String>,
) -> Result<String, Unset> {
    let mut out = String::new();
    let mut rest = text;
    while let Some((plain, after)) = rest.split_once('$') {
        out.push_str(plain);
        let (reference, tail) = split_reference(after);
        if reference.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            out += &value_of_reference(reference, value)?;
            rest = tail;
        } else {
            out.push('$');
            rest = after.strip_prefix('$').unwrap_or(after);
        }
    }
    Ok(out + rest)
}

/// What `NAME` or `NAME:-default` stands for.
fn value_of_reference(
    reference: &str,
    value: &mut dyn FnMut(&str) -> Option<String>,
) -> Result<String, Unset> {
    let Some((name, default)) = reference.split_once(":-") else {
        return value(reference).ok_or_else(|| Unset(reference.into()));
    };
    match value(name) {
        // As in a shell, an empty value counts as none.
        Some(set) if !set.is_empty() => Ok(set),
        _ => expand(default, value),
    }
}

/// Splits what follows a `$` into the name, or all that is in braces, and the rest.
fn split_reference(text: &str) -> (&str, &str) {
    if let Some(inner) = text.strip_prefix('{')
        && let Some(end) = closing_brace(inner)
    {
        return (&inner[..end], &inner[end + 1..]);
    }
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    text.split_at(text.len() - rest.len())
}

/// Where the brace that was opened just before `text` is closed.
fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 0;
    for (at, c) in text.char_indices() {
        match c {
            '{' => depth += 1,
            '}' if depth == 0 => return Some(at),
            '}' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// The names of the variables in `text`.
pub(super) fn names(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    // With every value empty, each default is looked into, and nothing fails.
    let _ = expand(text, &mut |name| {
        names.push(name.into());
        Some(String::new())
    });
    names
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_dollar_that_opens_no_name_is_text() {
        let expand = |text| super::expand(text, &mut |name| (name == "A").then(|| "$B".into()));
        assert_eq!(expand("$A/${A}x $$A $5 ${} $").unwrap(), "$B/$Bx $A $5 ${} $");
        assert_eq!(expand("$A/$AB").unwrap_err().to_string(), "`$AB` is not set");
    }

    #[test]
    fn a_default_stands_in_for_a_missing_or_empty_value() {
        let mut value = |name: &str| {
            [("A", "1"), ("E", "")].iter().find(|own| own.0 == name).map(|own| own.1.into())
        };
        let text = "${A:-x} ${E:-x} ${B:-a b} ${B:-${C:-$A}}. [${B:-}]";
        assert_eq!(super::expand(text, &mut value).unwrap(), "1 x a b 1. []");
        assert_eq!(super::names("${B:-${C:-$A}}"), ["B", "C", "A"]);
    }
}
