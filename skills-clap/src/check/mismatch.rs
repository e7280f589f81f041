//! A place where a page and the program disagree, before it is drawn as a finding.

use std::ops::Range;

/// The Jaro similarity above which clap, too, suggests a name.
const MIN_SIMILARITY: f64 = 0.7;

pub(super) struct Mismatch {
    pub rule: &'static str,
    /// Where it is in the page's text.
    pub span: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

impl Mismatch {
    pub fn new(rule: &'static str, span: Range<usize>, message: String) -> Self {
        Self { rule, span, message, help: None }
    }

    /// Suggests the one of `names` that is nearest to `typed`, if any is near.
    pub fn suggest_name<'a>(&mut self, typed: &str, names: impl Iterator<Item = &'a str>) {
        if let Some(name) = nearest(typed, names) {
            self.message += &format!("; did you mean `{name}`?");
        }
    }

    /// The same for a long flag. Neither `typed` nor `names` have the dashes.
    pub fn suggest_flag<'a>(&mut self, typed: &str, names: impl Iterator<Item = &'a str>) {
        if let Some(name) = nearest(typed, names) {
            self.message += &format!("; did you mean `--{name}`?");
        }
    }
}

fn nearest<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let scored = names.map(|name| (strsim::jaro(&typed, &name.to_lowercase()), name));
    let similar = scored.filter(|(score, _)| *score > MIN_SIMILARITY);
    let (_, name) = similar.max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(name)
}
