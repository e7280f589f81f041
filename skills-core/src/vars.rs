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
    let (mut out, mut filled_vars, mut copied) = (String::new(), Vec::new(), 0);
    for (start, _) in text.match_indices('{').filter(|_| !vars.is_empty()) {
        let Some(rest) = text[start..].strip_prefix("{{") else { continue };
        let is_here = |name: &str| rest.strip_prefix(name).is_some_and(|end| end.starts_with("}}"));
        if let Some((name, value)) = vars.iter().find(|(name, _)| start >= copied && is_here(name))
        {
            out.push_str(&text[copied..start]);
            copied = start + name.len() + "{{}}".len();
            filled_vars.push(FilledVar {
                span: out.len()..out.len() + value.len(),
                placeholder: text[start..copied].into(),
            });
            out.push_str(value);
        }
    }
    (out + &text[copied..], filled_vars)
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
