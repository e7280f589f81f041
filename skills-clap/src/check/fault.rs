//! Something stale, before it is drawn.

use std::ops::Range;

/// The Jaro similarity above which clap, too, suggests a name.
const MIN_SIMILARITY: f64 = 0.7;

pub(super) struct Fault {
    pub rule: &'static str,
    /// Where it is in the page's text.
    pub span: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

impl Fault {
    pub fn new(rule: &'static str, span: Range<usize>, message: String) -> Self {
        Self { rule, span, message, help: None }
    }

    pub fn suggesting(mut self, near: Option<String>) -> Self {
        if let Some(near) = near {
            self.message += &format!("; did you mean `{near}`?");
        }
        self
    }
}

pub(super) fn nearest<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let scored = names.map(|name| (strsim::jaro(&typed, &name.to_lowercase()), name));
    let best =
        scored.filter(|(score, _)| *score > MIN_SIMILARITY).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, name)| name)
}
