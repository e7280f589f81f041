//! `$NAME` and `${NAME}` in the settings and in a macro's paths.

use std::collections::BTreeMap;
use std::fmt;

/// A variable that has no value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unset(pub String);

impl fmt::Display for Unset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`${}` is not set", self.0)
    }
}

/// The values of the variables that are in use.
pub type Variables = BTreeMap<String, String>;

/// `text` with each variable replaced by what `value` gives. `$$` is one `$`.
pub(super) fn expand(
    text: &str,
    mut value: impl FnMut(&str) -> Option<String>,
) -> Result<String, Unset> {
    let (mut out, mut rest) = (String::new(), text);
    while let Some((plain, after)) = rest.split_once('$') {
        out.push_str(plain);
        let braced = after.strip_prefix('{').and_then(|inner| inner.split_once('}'));
        let end = after.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let (name, tail) = braced.unwrap_or(after.split_at(end.unwrap_or(after.len())));
        if name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            out += &value(name).ok_or_else(|| Unset(name.into()))?;
            rest = tail;
        } else {
            out.push('$');
            rest = after.strip_prefix('$').unwrap_or(after);
        }
    }
    Ok(out + rest)
}

/// The names of the variables in `text`.
pub(super) fn names(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    let _ = expand(text, |name| {
        names.push(name.into());
        Some(String::new())
    });
    names
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_dollar_that_opens_no_name_is_text() {
        let expand = |text| super::expand(text, |name| (name == "A").then(|| "$B".into()));
        assert_eq!(expand("$A/${A}x $$A $5 ${} $").unwrap(), "$B/$Bx $A $5 ${} $");
        assert_eq!(expand("$A/$AB").unwrap_err().to_string(), "`$AB` is not set");
    }
}
