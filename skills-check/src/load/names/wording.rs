//! What the sentence around a name says of it. Only its words can tell, so these are word lists:
//! English, with the few words that Chinese, Japanese and Korean skills use for the same.

use super::layout::item_text;

/// How many bytes of a sentence are read on each side of a name.
const REACH: usize = 160;

/// The verbs that send the model to a skill.
const VERBS: [&str; 14] = [
    "use", "using", "invoke", "invoking", "load", "run", "call", "activate", "follow", "read",
    "apply", "type", "see", "consult",
];
const SKILL_ELSEWHERE: [&str; 3] = ["技能", "스킬", "スキル"];

/// The parts of a sentence before and after a name.
pub(super) struct Sentence<'a> {
    before: &'a str,
    after: &'a str,
}

impl<'a> Sentence<'a> {
    /// `before` and `after` are the rest of the name's line or cell.
    pub fn new(before: &'a str, after: &'a str) -> Self {
        let mut start = before.len().saturating_sub(REACH);
        while !before.is_char_boundary(start) {
            start += 1;
        }
        Self { before: &before[start..], after: skills_core::text::head(after, REACH) }
    }

    /// The words before the name, nearest first, as far as only spaces and marks part them.
    fn words_before(&self) -> impl Iterator<Item = &'a str> {
        self.before.rsplit([' ', '`', '*', '"', '\'', '(', '“']).filter(|word| !word.is_empty())
    }

    fn rest(&self) -> &'a str {
        self.after.trim_start_matches([' ', '`', '*', '"', '\'', '”'])
    }

    fn word_after(&self) -> &'a str {
        let rest = self.rest();
        &rest[..rest.find(|c: char| !c.is_ascii_alphabetic() && c != '-').unwrap_or(rest.len())]
    }

    /// The verb whose object the name is, as in "use the NAME".
    pub fn verb(&self) -> Option<&'static str> {
        let word = self.words_before().find(|word| *word != "the")?;
        VERBS.into_iter().find(|verb| verb.eq_ignore_ascii_case(word))
    }

    /// Whether no noun follows, of which the name would only be the kind: "the `/health` route".
    pub fn stands_alone(&self) -> bool {
        let followers = "skill is as which that via from by at to for first next instead when if and or before after with on in then command";
        self.word_after().is_empty() || is_one_of(followers, self.word_after())
    }

    /// Whether it says "NAME skill", and not of a kind of skill, as in "a `research` skill".
    pub fn has_skill_after(&self) -> bool {
        let is_called = is_one_of("skill sub-skill subskill", self.word_after())
            || SKILL_ELSEWHERE.iter().any(|word| self.rest().starts_with(word));
        is_called
            && !self
                .words_before()
                .next()
                .is_some_and(|word| is_one_of("a an any each every per no", word))
    }

    /// Whether it says "the skill NAME", `Skill(NAME)` or `"skill": "NAME"`.
    pub fn has_skill_before(&self) -> bool {
        let mut words = self
            .words_before()
            .map(|word| word.trim_end_matches([':', '=']))
            .filter(|word| !word.is_empty());
        words.next().is_some_and(|word| is_one_of("skill sub-skill subskill", word))
            && !words.next().is_some_and(|word| is_one_of("this each every a one per", word))
    }

    pub fn mentions_skills(&self) -> bool {
        mentions_skills(self.own_before()) || mentions_skills(self.own_after())
    }

    /// Whether the words before the name say that skills follow.
    pub fn announces_skills(&self) -> bool {
        announces_skills(self.own_before())
    }

    /// Whether the name is only an example, or that of a skill which is yet to be made.
    pub fn is_hypothetical(&self) -> bool {
        let before = self.own_before().to_lowercase();
        ["e.g", "example", "such as", "suppose", "imagine", "例如"]
            .iter()
            .any(|words| before.contains(words))
            || self.words_before().take(3).any(|word| {
                is_one_of("create creates creating named called future planned former old", word)
            })
    }

    /// Whether it, or the `label` of its list, says that the skill is needed.
    pub fn has_need(&self, label: &str) -> bool {
        has_need(self.own_before()) || has_need(label) || is_need_after(self.own_after())
    }

    /// Whether it holds only for some tasks, or is only a suggestion.
    pub fn has_condition(&self, label: &str, heading: &str) -> bool {
        let (before, after) = (self.own_before(), self.own_after());
        [before, after, label, heading].into_iter().any(has_doubt) || is_for_one_case(before)
    }

    /// Whether it starts with "Use NAME", or the like.
    pub fn is_order(&self) -> bool {
        let before = self.own_before();
        let mut words = plain_words(item_text(before).unwrap_or(before))
            .filter(|word| !is_one_of("the skill first then next now always finally and", word));
        let is_command = words.next().is_some_and(|word| {
            is_one_of("use invoke load run call activate follow read apply", word)
        });
        // "Use NAME for tables" sends some tasks elsewhere.
        is_command && words.next().is_none() && !has_word("for", self.own_after())
    }

    fn own_before(&self) -> &'a str {
        let ends = self.before.rmatch_indices(['.', '!', '?', ';', '。', '；']);
        let mut starts = ends.map(|(at, end)| (at, &self.before[at + end.len()..], end.is_ascii()));
        let start = starts.find(|&(at, rest, is_ascii)| {
            !is_ascii || (rest.starts_with(' ') && !self.before[..at].ends_with("e.g"))
        });
        start.map_or(self.before, |(_, rest, _)| rest)
    }

    fn own_after(&self) -> &'a str {
        let clause = self.after.split(['。', '；', ';', '|']).next().unwrap_or_default();
        clause.split(". ").next().unwrap_or_default()
    }
}

pub(super) fn mentions_skills(text: &str) -> bool {
    // Not `k-skill-proxy`, which is a name of its own.
    let words = text.split(|c: char| !c.is_alphabetic() && c != '-' && c != '_');
    let mut last_parts = words.filter_map(|word| word.rsplit(['-', '_']).next());
    last_parts.any(|word| is_one_of("skill skills", word))
        || SKILL_ELSEWHERE.iter().any(|word| text.contains(word))
}

/// Whether `label` says that skills follow. "This skill covers:" does not.
pub(super) fn announces_skills(label: &str) -> bool {
    let is_about_one =
        has_word("skill", label) && plain_words(label).count() > 3 && !has_word("skills", label);
    let ends_in_skills = SKILL_ELSEWHERE
        .iter()
        .any(|word| label.trim_end_matches(|c: char| !c.is_alphabetic()).ends_with(word));
    ends_in_skills
        || (label.is_ascii() || has_word("skills", label))
            && mentions_skills(label)
            && !is_about_one
}

/// Whether a label can only be that of a list of other skills, and not of what people can do.
pub(super) fn lists_other_skills(label: &str) -> bool {
    has_word("skills", label) && has_word("related companion sibling sub", label)
}

fn has_need(text: &str) -> bool {
    has_word(
        "must required require requires prerequisite prerequisites depends dependencies needs mandatory",
        text,
    ) || ["必须", "前置", "必ず", "반드시"].iter().any(|word| text.contains(word))
}

fn is_need_after(after: &str) -> bool {
    plain_words(after)
        .take(4)
        .any(|word| is_one_of("required needed must mandatory prerequisite", word))
}

/// Whether the text makes the skill optional, or says that it is the other which depends on this one.
fn has_doubt(text: &str) -> bool {
    let words = "if when whenever unless optional optionally not never don no without instead or may can could \
                 consider see related also alternatively otherwise by";
    has_word(words, text)
        || ["如果", "如需", "若", "时", "不", "可", "경우", "場合", "→"]
            .iter()
            .any(|word| text.contains(word))
}

/// "For tables, you must use NAME."
fn is_for_one_case(before: &str) -> bool {
    plain_words(before).next().is_some_and(|word| is_one_of("for to", word))
}

fn plain_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

fn has_word(list: &str, text: &str) -> bool {
    plain_words(text).any(|word| is_one_of(list, word))
}

fn is_one_of(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}
