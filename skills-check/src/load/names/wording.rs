//! What the words next to a name say of it. Only words can tell, so these are word lists: English,
//! with the few words that Chinese, Japanese and Korean skills use for the same.

use skills_core::text::head;

/// How many bytes of a sentence are read on each side of a name.
const REACH: usize = 160;

/// The verbs that send the model to a skill.
const VERBS: &[&str] = &[
    "use", "using", "invoke", "invoking", "load", "loading", "run", "call", "activate", "follow",
    "read", "apply", "type", "see", "consult",
];
/// After a name, these show that it does not describe a noun, as it does in "the `/health` route".
const FOLLOWERS: &[&str] = &[
    "", "skill", "command", "is", "as", "which", "that", "via", "from", "by", "at", "to", "for",
    "first", "next", "now", "again", "instead", "when", "if", "and", "or", "before", "after",
    "with", "on", "in", "then",
];
const SKILL: &[&str] = &["skill", "sub-skill", "subskill"];
const SKILL_IN_OTHER_LANGUAGES: [&str; 3] = ["技能", "스킬", "スキル"];

/// The text on each side of a name, or of a run of names.
pub(super) struct Sentence<'a> {
    pub before: &'a str,
    pub after: &'a str,
    /// The nearest word before it that is not "the".
    previous: &'a str,
    next: &'a str,
    /// The verb whose object it is, as in "use the NAME".
    pub verb: Option<&'static str>,
}

impl<'a> Sentence<'a> {
    /// `before` and `after` are the rest of the name's paragraph, item or cell.
    pub fn new(before: &'a str, after: &'a str) -> Self {
        let out_of_reach = head(before, before.len().saturating_sub(REACH));
        let before = &before[out_of_reach.len()..];
        let after = head(after, REACH);
        let previous = words_backwards(before).next().unwrap_or_default();
        let ends_word = |c: char| !c.is_ascii_alphabetic() && c != '-';
        let next = after.trim_start_matches(is_gap).split(ends_word).next().unwrap_or_default();
        let verb = VERBS.iter().copied().find(|verb| verb.eq_ignore_ascii_case(previous));
        Self { before, after, previous, next, verb }
    }

    pub fn follows_requires(&self) -> bool {
        self.previous.eq_ignore_ascii_case("requires")
    }

    /// Whether no noun follows, of which the name would only be the kind.
    pub fn stands_alone(&self) -> bool {
        is_one_of(FOLLOWERS, self.next) || self.next.starts_with("--")
    }

    /// Whether it says "NAME skill", and not of a kind of skill, as in "a `research` skill".
    pub fn has_skill_after(&self) -> bool {
        let is_called = if self.next.is_empty() {
            let rest = self.after.trim_start_matches(is_gap);
            SKILL_IN_OTHER_LANGUAGES.iter().any(|word| rest.starts_with(word))
        } else {
            is_one_of(SKILL, self.next)
        };
        is_called && !is_one_of(&["a", "an", "any", "each", "every", "per", "no"], self.previous)
    }

    pub fn has_skills_after(&self) -> bool {
        self.next == "skills"
    }

    /// Whether the model is sent "to the NAME".
    pub fn is_destination(&self) -> bool {
        self.previous == "to" && self.before.trim_end_matches(is_gap).ends_with("the")
    }

    /// Whether it says "the skill NAME", `Skill(NAME)`, "SKILL: use NAME" or "the Skill tool with NAME".
    pub fn has_skill_before(&self) -> bool {
        // Most text lacks even the `k` of "skill", and this test is much faster than the rest.
        if !self.before.contains('k') && !self.before.contains('K') {
            return false;
        }
        let mut words: Vec<_> = words_backwards(self.before).take(5).collect();
        words.reverse();
        let is_one_skill =
            |lead: &str| !is_one_of(&["this", "each", "every", "a", "one", "per", "new"], lead);
        match words[..] {
            // "the skill named NAME"
            [.., lead, skill, "named" | "called"] if is_skill_word(skill) => is_one_skill(lead),
            // "the skill NAME"
            [.., lead, skill] if is_skill_word(skill) => is_one_skill(lead),
            // `Skill(NAME)`
            [skill] => is_skill_word(skill),
            // "SKILL: use NAME"
            [.., label, _] if label.ends_with(':') && self.verb.is_some() => is_skill_word(label),
            // "the Skill tool with NAME"
            _ => words.windows(2).any(|pair| pair == ["Skill", "tool"]),
        }
    }

    /// Whether the name may be that of a part of a skill, as in "edit the skill `description`".
    pub fn may_be_part_of_skill(&self) -> bool {
        let mut words = words_backwards(self.before);
        let is_call = self.before.trim_end_matches(['`', '"']).ends_with('(');
        if words.next() != Some("skill") || is_call {
            return false;
        }
        let verb = words.next().unwrap_or_default();
        !is_one_of(&["use", "load", "invoke", "activate"], verb)
    }

    /// Whether the name is only an example, or that of a skill which is yet to be made.
    pub fn is_hypothetical(&self) -> bool {
        let before = self.own_before().to_lowercase();
        // An example in brackets ends with them.
        let clause = before.rsplit(')').next().unwrap_or_default();
        let marks = ["e.g", "for example", "example:", "such as", "suppose", "imagine", "例如"];
        let makers = ["create", "creates", "creating", "future", "planned", "former", "old"];
        marks.iter().any(|words| clause.contains(words)) || is_one_of(&makers, self.previous)
    }

    /// The start of its own sentence.
    pub fn own_before(&self) -> &'a str {
        // A question is a condition of the sentence that answers it.
        for (at, end) in self.before.rmatch_indices(['.', '!', ';', '。', '；']) {
            let rest = &self.before[at + end.len()..];
            let is_abbreviation = self.before[..at].ends_with("e.g");
            let needs_no_space = !end.is_ascii();
            if needs_no_space || (rest.starts_with(char::is_whitespace) && !is_abbreviation) {
                return rest;
            }
        }
        self.before
    }

    /// The rest of its own clause.
    pub fn own_after(&self) -> &'a str {
        for (at, end) in self.after.match_indices(['.', ';', '|', '。', '；']) {
            if end != "." || self.after[at + 1..].starts_with(char::is_whitespace) {
                return &self.after[..at];
            }
        }
        self.after
    }
}

/// Whether `c` is a space, or a mark that may stand around a word.
fn is_gap(c: char) -> bool {
    matches!(c, ' ' | '\n' | '\t' | '\u{a0}' | '`' | '*' | '"' | '\'' | '“' | '”')
}

/// The words of `text` other than "the", from its end.
fn words_backwards(text: &str) -> impl Iterator<Item = &str> {
    text.rsplit(|c| is_gap(c) || c == '(').filter(|word| !matches!(*word, "" | ":" | "the" | "The"))
}

fn is_skill_word(word: &str) -> bool {
    is_one_of(SKILL, word.trim_end_matches([':', '=']))
}

/// Whether `label` says that skills follow. "This skill covers:" does not.
pub(super) fn announces_skills(label: &str) -> bool {
    if !label.is_ascii() {
        let bare = label.trim_end_matches(|c: char| !c.is_alphabetic());
        if SKILL_IN_OTHER_LANGUAGES.iter().any(|word| bare.ends_with(word)) {
            return true;
        }
    }
    let label = label.to_ascii_lowercase();
    if !label.contains("skill") {
        return false;
    }
    // `related-skills` counts, and `k-skill-proxy` is a name of its own.
    let words = label.split(|c: char| !c.is_alphabetic() && c != '-' && c != '_');
    let last_parts: Vec<_> =
        words.filter_map(|word| word.rsplit(['-', '_']).find(|part| !part.is_empty())).collect();
    let is_short_title = last_parts.len() <= 3 && label.is_ascii();
    last_parts.contains(&"skills") || (is_short_title && last_parts.contains(&"skill"))
}

/// Whether a label can only be that of a list of other skills, and not of what people can do.
pub(super) fn lists_other_skills(label: &str) -> bool {
    announces_skills(label)
        && has_word(&["related", "companion", "sibling", "sub", "required"], label)
}

pub(super) fn plain_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty())
}

pub(super) fn has_word(list: &[&str], text: &str) -> bool {
    plain_words(text).any(|word| is_one_of(list, word))
}

pub(super) fn is_one_of(list: &[&str], word: &str) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}
