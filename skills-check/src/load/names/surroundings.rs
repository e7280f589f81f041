//! Judges by the text around a word whether it is meant as the name of a skill.

use std::ops::Range;

use skills_core::text::head;

use super::cursor::LineCursor;
use super::mention::{Cue, NameMention, Phrase, Series};
use super::need::{DocumentKind, WordsAround};
use super::wording::{Sentence, announces_skills, is_one_of, lists_other_skills};
use super::words::{Mark, NameWord};

/// How many bytes of a run of words, or of what joins two of them, are read.
pub(super) const MAX_RUN: usize = 200;
/// Commands of Claude Code itself that have the shape of a skill's name.
const CLIENT_COMMANDS: &[&str] = &[
    "add-dir",
    "install-github-app",
    "output-style",
    "pr-comments",
    "release-notes",
    "reload-plugins",
    "security-review",
    "terminal-setup",
];

/// The text of a Markdown file.
#[derive(Clone, Copy)]
pub(super) struct SearchedText<'a> {
    pub text: &'a str,
    pub body_start: usize,
    pub kind: DocumentKind,
}

/// A word, and where it stands.
pub(super) struct Surroundings<'a> {
    pub document: SearchedText<'a>,
    pub word: &'a NameWord<'a>,
    /// The word, and the others that commas or the like join it to.
    pub run: &'a [NameWord<'a>],
    /// It is at the word.
    pub cursor: &'a LineCursor<'a>,
}

impl<'a> Surroundings<'a> {
    /// `None` if it is an ordinary word, or an example.
    pub fn mention(&self) -> Option<NameMention> {
        let word = self.word;
        let sentence = self.sentence();
        let series = self.series();
        let cue = self.cue(&sentence, &series);
        let is_used_as_name = cue != Cue::None || self.is_placed_like_name(&sentence, &series);

        let is_ordinary = !is_used_as_name && series.is_empty();
        let is_other_code = word.mark == Mark::InCode && cue != Cue::Skill;
        let is_example = cue == Cue::Skill && sentence.is_hypothetical();
        if is_ordinary || is_other_code || is_example {
            return None;
        }

        // "You must run `init`" is about a program, even if a skill has that name.
        let words_around = if is_used_as_name && self.can_be_required() {
            Some(WordsAround::new(&sentence, self.cursor, self.document.kind))
        } else {
            None
        };
        let is_explained = self.is_in_frontmatter() || self.cursor.is_heading();
        Some(NameMention {
            span: word.span.clone(),
            name: word.name.into(),
            namespace: word.namespace.map(String::from),
            is_command: word.is_command,
            is_definition: word.is_command && word.namespace.is_some() && is_explained,
            cue,
            series,
            phrase: if cue == Cue::Name { self.phrase(&sentence) } else { None },
            words_around,
        })
    }

    /// Whether it stands where the name of a skill would, though it has no cue of its own.
    fn is_placed_like_name(&self, sentence: &Sentence, series: &[Series]) -> bool {
        let is_marked = self.word.mark != Mark::None;
        let lists_names =
            |series: &Series| series.is_of_skills || (is_marked && !series.is_in_one_line);
        sentence.has_skill_after()
            || (self.word.mark == Mark::Code && sentence.follows_requires())
            || series.iter().any(lists_names)
    }

    /// A part of a path cannot make a skill required, and nor can one choice in "`a` or `b`".
    fn can_be_required(&self) -> bool {
        let is_in_path = matches!(self.word.mark, Mark::Folder | Mark::Path);
        let is_one_choice = self.run.len() > 1 && self.run_text().contains(" or ");
        !is_in_path && !is_one_choice
    }

    fn is_in_frontmatter(&self) -> bool {
        self.word.span.start < self.document.body_start
    }

    fn run_span(&self) -> Range<usize> {
        self.run[0].span.start..self.run[self.run.len() - 1].span.end
    }

    fn run_text(&self) -> &'a str {
        head(&self.document.text[self.run_span()], MAX_RUN)
    }

    /// The text before and after it. What is said of "`a` and `b`" is said of each.
    fn sentence(&self) -> Sentence<'a> {
        // In "`reviewer` + `review` skill", the first is of another kind.
        let is_alone = self.word.mark == Mark::None || self.run_text().contains('+');
        let span = if is_alone { self.word.span.clone() } else { self.run_span() };
        let end = self.cursor.passage_end().max(span.end);
        Sentence::new(self.passage_before(span.start), &self.document.text[span.end..end])
    }

    /// The current paragraph, item or cell, up to `at`.
    fn passage_before(&self, at: usize) -> &'a str {
        &self.document.text[self.cursor.passage_start.min(at)..at]
    }

    fn series(&self) -> Vec<Series> {
        let mut series = Vec::new();
        if let Some(list) = self.list_or_column() {
            series.push(list);
        }
        if self.run.len() > 1 {
            series.push(self.run_as_series());
        }
        series
    }

    /// The list or the column, if the word starts one of its items or cells.
    fn list_or_column(&self) -> Option<Series> {
        let &Self { document, word, cursor, .. } = self;
        // "**pricing-page tips**" is a topic.
        let starts_bold_phrase =
            word.mark == Mark::None && document.text[..word.span.start].ends_with("**");
        if starts_bold_phrase {
            return None;
        }
        let start = cursor.series_started_by(word.span.start)?;
        let is_of_skills = announces_skills(cursor.label())
            || (!cursor.is_row() && lists_other_skills(cursor.heading));
        Some(Series { start, is_in_one_line: false, is_of_skills })
    }

    fn run_as_series(&self) -> Series {
        let start = self.run_span().start;
        let lead_in = Sentence::new(self.passage_before(start), "").own_before();
        let is_of_skills = announces_skills(lead_in)
            || (self.cursor.is_row() && announces_skills(self.cursor.label()));
        Series { start, is_in_one_line: true, is_of_skills }
    }

    fn cue(&self, sentence: &Sentence, series: &[Series]) -> Cue {
        let word = self.word;
        match word.mark {
            Mark::Folder => return Cue::Folder,
            Mark::Path => return Cue::Name,
            _ => {}
        }
        let is_one_of_several_skills =
            word.mark == Mark::Code && self.run.len() > 1 && sentence.has_skills_after();
        if self.is_listed_as_skill(series)
            || is_one_of_several_skills
            || is_called_skill(word, sentence)
        {
            return Cue::Skill;
        }
        if let Some(cue) = cue_of_invocation(word, sentence) {
            return cue;
        }
        if self.is_name_of_something(sentence, series) { Cue::Name } else { Cue::None }
    }

    /// Whether it starts an item or a cell under a label such as "Related skills".
    fn is_listed_as_skill(&self, series: &[Series]) -> bool {
        self.word.has_hyphen()
            && self.word.mark != Mark::None
            && series.iter().any(|series| series.is_of_skills && !series.is_in_one_line)
            && lists_other_skills(self.cursor.label())
    }

    fn is_name_of_something(&self, sentence: &Sentence, series: &[Series]) -> bool {
        let word = self.word;
        let has_verb = sentence.verb.is_some();
        if word.namespace.is_some() || (word.is_command && has_verb) {
            return true;
        }
        if !word.has_hyphen() {
            return false;
        }
        let is_marked = word.mark != Mark::None;
        let is_in_series = !series.is_empty();
        if is_marked && is_in_series {
            return true;
        }
        let stands_out = is_marked
            || is_in_series
            || has_verb
            || word.is_command
            || self.is_in_frontmatter()
            || sentence.has_skill_after();
        // In "the `azure-functions` tool" it is not the name of a skill, even if a skill had it.
        stands_out && sentence.stands_alone()
    }

    fn phrase(&self, sentence: &Sentence) -> Option<Phrase> {
        let &NameWord { mark, is_command, .. } = self.word;
        let verb = sentence.verb?;
        if mark == Mark::Path || !sentence.stands_alone() {
            return None;
        }
        let is_in_frontmatter = self.is_in_frontmatter();
        // In a body, one may "use" a method and "invoke" an agent in the same words as a skill.
        let may_be_kept_for_skills = is_in_frontmatter
            || is_command
            || (mark != Mark::None && matches!(verb, "see" | "load"));
        may_be_kept_for_skills.then_some(Phrase { verb, mark, is_command, is_in_frontmatter })
    }
}

/// Whether the word "skill" stands next to it.
fn is_called_skill(word: &NameWord, sentence: &Sentence) -> bool {
    let has_hyphen = word.has_hyphen();
    // "The `k-skill` skills" are a collection.
    if word.name.ends_with("-skill") && sentence.verb.is_none() {
        return false;
    }
    if word.mark == Mark::InCode {
        return has_hyphen && sentence.has_skill_before();
    }
    if is_plainly_name(word) {
        let follows_skill =
            || sentence.has_skill_before() && (has_hyphen || !sentence.may_be_part_of_skill());
        return sentence.has_skill_after() || follows_skill();
    }
    // Any other word needs a whole phrase, as in "use the code-review skill". Not "use the right skill".
    let is_marked = word.mark != Mark::None;
    let may_be_name = is_marked || (has_hyphen && !is_adjective(word.name));
    let is_sent_to = sentence.verb.is_some() || sentence.is_destination();
    may_be_name && is_sent_to && sentence.has_skill_after()
}

/// Whether its spelling or its marks alone show that it is a name, and no word of the sentence.
fn is_plainly_name(word: &NameWord) -> bool {
    let is_marked_as_name = match word.mark {
        Mark::Code => true,
        Mark::Bold | Mark::Quotes => word.has_hyphen(),
        Mark::None | Mark::InCode | Mark::Folder | Mark::Path => false,
    };
    is_marked_as_name || word.is_command || word.namespace.is_some()
}

/// The cue of "run `/write-plan`" or "use superpowers:writing-plans".
fn cue_of_invocation(word: &NameWord, sentence: &Sentence) -> Option<Cue> {
    let verb = sentence.verb?;
    if !word.has_hyphen() || !sentence.stands_alone() {
        return None;
    }
    if word.is_command {
        // "See `/api-docs`" is a page.
        let is_run = matches!(verb, "use" | "invoke" | "run" | "type");
        return (is_run && !is_one_of(CLIENT_COMMANDS, word.name)).then_some(Cue::Skill);
    }
    let may_be_other_code = word.mark == Mark::Code && verb != "invoke";
    match word.namespace {
        None => None,
        Some(_) if may_be_other_code => Some(Cue::Namespaced),
        Some(_) => Some(Cue::Skill),
    }
}

/// As in "use the built-in skill".
fn is_adjective(word: &str) -> bool {
    ["-in", "-specific", "-level", "-based", "-party", "-purpose", "-relevant", "ed"]
        .iter()
        .any(|end| word.ends_with(end))
}
