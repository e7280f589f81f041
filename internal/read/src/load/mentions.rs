//! Finds the words of a Markdown file whose form shows that they may name a skill.

use std::ops::Range;

use skills_core::name;

use super::document::SkillDocument;
use crate::syntax::markdown::is_within;
use crate::text_file::{is_part_of_word, run_around};

/// A name in backticks before "skill", or any `namespace:name`.
#[derive(Clone, Debug)]
pub(crate) struct NameMention {
    /// With its namespace.
    pub written: String,
    pub span: Range<usize>,
    pub is_called_skill: bool,
}

impl NameMention {
    pub fn name(&self) -> &str {
        name::without_namespace(&self.written)
    }
}

/// The mentions outside code blocks and comments, in order.
pub(crate) fn name_mentions(document: &SkillDocument) -> Vec<NameMention> {
    let text = &document.file.text;
    let mut spans = Vec::new();
    for code in document.code.iter().filter(|code| starts_with_skill(&text[code.end..])) {
        let written = text[code.clone()].trim_matches('`').trim_start_matches('/');
        let end = code.start + text[code.clone()].trim_end_matches('`').len();
        spans.push((end - written.len()..end, true));
    }
    let mut last_word_end = document.body_start();
    for (colon, _) in text.match_indices(':') {
        if colon < last_word_end || !text[colon + 1..].starts_with(|c: char| c.is_ascii_lowercase())
        {
            continue;
        }
        let word = run_around(text, last_word_end, colon, |c| is_part_of_word(c) || c == ':');
        last_word_end = word.end;
        if !is_within(&document.blocks, colon) && !is_within(&document.comments, colon) {
            spans.push((word.start..word.start + text[word].trim_end_matches(':').len(), false));
        }
    }
    spans.retain(|(span, _)| {
        text[span.clone()].splitn(2, ':').all(|part| name::fault(part).is_none())
    });
    spans.sort_by_key(|(span, _)| span.start);
    spans.dedup_by_key(|(span, _)| span.start);
    let mention = |(span, is_called_skill): (Range<usize>, bool)| NameMention {
        written: text[span.clone()].into(),
        span,
        is_called_skill,
    };
    spans.into_iter().map(mention).collect()
}

fn starts_with_skill(text: &str) -> bool {
    let next_word = text.trim_start_matches(['*', ' ', '\n']);
    let is_in_same_paragraph = !text[..text.len() - next_word.len()].contains("\n\n");
    is_in_same_paragraph
        && next_word.strip_prefix("skill").is_some_and(|rest| !rest.starts_with(is_part_of_word))
}
