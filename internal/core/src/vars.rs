//! Fills `{{name}}` in Markdown.

use std::collections::BTreeMap;
use std::ops::Range;

/// Values by their names.
pub type Vars = BTreeMap<String, String>;

/// A value that stands where its placeholder did.
#[derive(Clone, Debug)]
pub struct FilledVar {
    /// Where the value is in the filled text.
    pub span: Range<usize>,
    /// What was written there.
    pub placeholder: String,
}

/// `text` with each declared name filled in. Others stay as written, and a value is not searched.
pub fn fill(text: &str, vars: &Vars) -> (String, Vec<FilledVar>) {
    if vars.is_empty() {
        return (text.into(), Vec::new());
    }
    let mut out = String::new();
    let mut filled_vars = Vec::new();
    let mut copied = 0;
    // Each brace is tried, because a placeholder may follow one, as in `{{{name}}}`.
    for (start, _) in text.match_indices('{') {
        if start < copied {
            continue;
        }
        let Some((name, value)) = leading_placeholder(&text[start..], vars) else { continue };
        let end = start + name.len() + "{{}}".len();
        out.push_str(&text[copied..start]);
        let span = out.len()..out.len() + value.len();
        filled_vars.push(FilledVar { span, placeholder: text[start..end].into() });
        out.push_str(value);
        copied = end;
    }
    out.push_str(&text[copied..]);
    (out, filled_vars)
}

/// The name and the value of the variable whose `{{name}}` starts `text`.
fn leading_placeholder<'a>(text: &str, vars: &'a Vars) -> Option<(&'a String, &'a String)> {
    let inside = text.strip_prefix("{{")?;
    vars.iter().find(|(name, _)| {
        inside.strip_prefix(name.as_str()).is_some_and(|rest| rest.starts_with("}}"))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_declared_names_are_filled_and_only_once() {
        let vars = [("a", "{{b}}"), ("b", "é")].map(|(name, value)| (name.into(), value.into()));
        let (text, filled_vars) = super::fill("{{a}} {{{b}}} {{c}} {{ b }} {{b", &vars.into());
        assert_eq!(text, "{{b}} {é} {{c}} {{ b }} {{b");
        assert_eq!(
            (filled_vars.len(), filled_vars[1].span.clone(), &*filled_vars[1].placeholder),
            (2, 7..9, "{{b}}")
        );
    }
}
