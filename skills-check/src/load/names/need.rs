//! Whether the text says that a skill which it names is needed for every task.

use super::cursor::LineCursor;
use super::wording::{Sentence, has_word, is_one_of, plain_words};

const NEEDS: &[&str] = &[
    "must",
    "required",
    "require",
    "requires",
    "prerequisite",
    "prerequisites",
    "depends",
    "dependencies",
    "needs",
    "mandatory",
];
const NEEDS_IN_OTHER_LANGUAGES: [&str; 4] = ["必须", "前置", "必ず", "반드시"];
const ORDERS: &[&str] = &[
    "use", "using", "invoke", "invoking", "load", "loading", "run", "running", "call", "activate",
    "follow", "read", "apply",
];
/// These may come before an order, and leave it one.
const OPENERS: &[&str] = &[
    "the", "skill", "first", "then", "next", "now", "always", "finally", "and", "step", "start",
    "begin", "by", "before", "starting", "you", "anything", "else",
];
/// These make a skill optional, or say that it is not wanted. The `t` is that of "doesn't".
const DOUBTS: &[&str] = &[
    "if",
    "when",
    "whenever",
    "where",
    "unless",
    "only",
    "optional",
    "optionally",
    "not",
    "t",
    "never",
    "no",
    "avoid",
    "without",
    "instead",
    "or",
    "may",
    "can",
    "could",
    "consider",
    "see",
    "related",
    "also",
    "alternatives",
    "alternatively",
    "otherwise",
    "further",
    "scope",
];
/// These need not be whole words. "equired by" matches with a capital and without.
const DOUBTS_AS_SUBSTRINGS: [&str; 12] =
    ["如果", "如需", "若", "时", "不", "可", "경우", "場合", "→", "?", "as needed", "equired by"];

/// What a Markdown file is to its skill.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DocumentKind {
    SkillMd,
    Resource,
}

/// The words around a name. Judging them is slow, so it waits until the name proves to be a skill's.
#[derive(Clone, Debug)]
pub(crate) struct WordsAround {
    before: String,
    after: String,
    /// What brings in its list or its table.
    label: String,
    /// The heading and the items that it is under.
    above: String,
    /// Whether every task reads it. That is not so of a bundled file, or of one row of a table.
    is_always_read: bool,
    is_row: bool,
}

impl WordsAround {
    pub(super) fn new(sentence: &Sentence, cursor: &LineCursor, kind: DocumentKind) -> Self {
        let is_row = cursor.is_row();
        let mut above = cursor.heading.to_owned();
        for item in cursor.outer_items() {
            above += " ";
            above += item;
        }
        Self {
            before: sentence.before.into(),
            after: sentence.after.into(),
            label: if is_row { cursor.heading } else { cursor.label() }.into(),
            above,
            is_always_read: kind == DocumentKind::SkillMd && !is_row,
            is_row,
        }
    }

    pub fn says_needed(&self) -> bool {
        let sentence = Sentence::new(&self.before, &self.after);
        let before = sentence.own_before();
        let after = sentence.own_after();
        let is_said = if self.is_row {
            has_need(&self.label) && plain_words(before).next().is_none()
        } else {
            has_need(before)
                || has_need(&self.label)
                || is_said_after(after)
                || (self.is_always_read && is_order(before, after))
        };
        if !is_said || is_for_one_case(before) {
            return false;
        }
        // "You must use NAME, do not skip it" is no less certain.
        let after = after.split(", do not").next().unwrap_or_default();
        ![before, after, &self.label, &self.above].into_iter().any(has_doubt)
    }
}

fn has_need(text: &str) -> bool {
    has_word(NEEDS, text) || NEEDS_IN_OTHER_LANGUAGES.iter().any(|word| text.contains(word))
}

/// "NAME is required" and "NAME must be loaded", but not "NAME must call this one".
fn is_said_after(after: &str) -> bool {
    let words: Vec<_> = plain_words(after).take(4).collect();
    words.iter().any(|word| is_one_of(&["required", "needed", "mandatory", "prerequisite"], word))
        || words.windows(2).any(|pair| pair == ["must", "be"])
}

/// Whether the sentence starts with "Use NAME", or the like.
fn is_order(before: &str, after: &str) -> bool {
    let words: Vec<_> = plain_words(before).filter(|word| !is_one_of(OPENERS, word)).collect();
    // "Use NAME for tables" sends only some tasks there.
    matches!(words[..], [verb] if is_one_of(ORDERS, verb)) && !has_word(&["for"], after)
}

fn has_doubt(text: &str) -> bool {
    has_word(DOUBTS, text) || DOUBTS_AS_SUBSTRINGS.iter().any(|word| text.contains(word))
}

/// "For tables, you must use NAME."
fn is_for_one_case(before: &str) -> bool {
    plain_words(before).next().is_some_and(|word| is_one_of(&["for", "to"], word))
}
