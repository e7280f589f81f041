//! The places where a page may name a skill, with all that the page alone can tell of them.

use std::ops::Range;

use skills_core::text::head;

use super::layout::Layout;
use super::need::Context;
use super::wording::{Sentence, announces_skills, is_one_of, lists_other_skills};
use super::words::{Mark, Word, words};
use crate::load::document::Document;
use crate::load::skill::{LoadedFile, LoadedSkill};
use crate::syntax::fence::Fence;
use crate::syntax::markdown::{self, is_within};

/// How many bytes of a run of words, or of what joins two of them, are read.
const MAX_RUN: usize = 200;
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

/// A word that may be the name of a skill.
#[derive(Clone, Debug)]
pub(crate) struct Naming {
    pub span: Range<usize>,
    pub name: String,
    pub namespace: Option<String>,
    pub is_command: bool,
    /// Whether it is a command such as `/books:lend`, which its own skill explains.
    pub is_definition: bool,
    pub cue: Cue,
    /// The lists, columns and runs of words that it is in.
    pub series: Vec<Series>,
    pub phrase: Option<Phrase>,
    /// `None` if it cannot make a skill needed, even if one has its name.
    context: Option<Context>,
}

/// How clear the page makes it that a skill is meant, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cue {
    /// It may be any word.
    None,
    /// It is the name of something.
    Name,
    /// It is something to use, with a namespace. So are a CSS class and an npm script.
    Namespaced,
    /// It is the folder in a path to a `SKILL.md`. The rules for paths report it.
    Folder,
    /// It is the name of a skill.
    Skill,
}

/// Words that are of one kind, because they stand side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Series {
    /// Tells it from the others of its page.
    start: usize,
    is_in_one_line: bool,
    /// Whether its label speaks of skills.
    pub is_of_skills: bool,
}

/// A way of writing, such as "see **NAME**", that a set may keep for its skills.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Phrase {
    verb: &'static str,
    mark: Mark,
    is_command: bool,
    is_in_frontmatter: bool,
}

impl Naming {
    /// The name with its namespace.
    pub fn written(&self) -> String {
        match &self.namespace {
            Some(namespace) => format!("{namespace}:{}", self.name),
            None => self.name.clone(),
        }
    }

    /// Whether it has several parts, and so is unlikely to be a skill's name by chance.
    pub fn is_compound(&self) -> bool {
        self.name.contains('-') || self.namespace.is_some()
    }

    /// Whether the text says that a skill of this name is needed.
    pub fn is_needed(&self) -> bool {
        self.context.as_ref().is_some_and(Context::says_needed)
    }
}

/// Each Markdown file of `skill`, with its namings in order.
pub(crate) fn namings(skill: &LoadedSkill) -> impl Iterator<Item = (&Document, Vec<Naming>)> {
    let body = skill.body.iter().map(|body| (body, in_document(body, true)));
    let others = skill.files.iter().filter_map(LoadedFile::document);
    body.chain(others.map(|document| (document, in_document(document, false))))
}

fn in_document(document: &Document, is_skill_md: bool) -> Vec<Naming> {
    if document.is_record {
        return Vec::new();
    }
    let text = &document.source.text;
    let links: Vec<_> = document.links.iter().map(|(link, _)| link.span.clone()).collect();
    let mut found = words(text, &document.code, &document.blocks);
    found.retain(|word| {
        let is_in_link = is_within(&links, word.span.start) && word.mark != Mark::Folder;
        !is_in_link && !is_within(&document.comments, word.span.start)
    });
    let body_start = text.len() - document.body().len();
    read(Text { text, body_start, blocks: &document.blocks, is_skill_md }, &found)
}

/// Every name that the Markdown `text` may need a skill of. It is for fetching those skills before
/// they are checked.
pub fn needed_names(text: &str) -> Vec<String> {
    let body_start = Fence::find(text).map_or(0, |fence| fence.body_start);
    let markdown = markdown::parse(text, body_start);
    let found = read(
        Text { text, body_start, blocks: &markdown.blocks, is_skill_md: true },
        &words(text, &markdown.code, &markdown.blocks),
    );
    found.into_iter().filter(Naming::is_needed).map(|naming| naming.name).collect()
}

/// A Markdown file.
#[derive(Clone, Copy)]
struct Text<'a> {
    text: &'a str,
    body_start: usize,
    blocks: &'a [Range<usize>],
    is_skill_md: bool,
}

fn read(page: Text, words: &[Word]) -> Vec<Naming> {
    let mut layout = Layout::new(page.text, page.body_start, page.blocks);
    let mut found = Vec::new();
    for run in words.chunk_by(|first, second| are_joined(page.text, first, second)) {
        for word in run {
            layout.go_to(word.span.start);
            found.extend(Surroundings { page, word, run, layout: &layout }.naming());
        }
    }
    found
}

/// A word, and where it stands.
struct Surroundings<'a> {
    page: Text<'a>,
    word: &'a Word<'a>,
    /// It, and the words that commas or the like join it to.
    run: &'a [Word<'a>],
    layout: &'a Layout<'a>,
}

impl<'a> Surroundings<'a> {
    /// `None` if it is an ordinary word, or an example.
    fn naming(&self) -> Option<Naming> {
        let word = self.word;
        let (before, after) = self.text_around();
        let sentence = Sentence::new(before, after);
        let series = self.series();
        let cue = self.cue(&sentence, &series);
        // "You must run `init`" is about a program, even if a skill has that name.
        let is_named = cue != Cue::None
            || sentence.has_skill_after()
            || (word.mark == Mark::Code && sentence.follows_requires())
            || series
                .iter()
                .any(|own| own.is_of_skills || (word.mark != Mark::None && !own.is_in_one_line));
        let is_other_code = word.mark == Mark::InCode && cue != Cue::Skill;
        if (!is_named && series.is_empty())
            || is_other_code
            || (cue == Cue::Skill && sentence.is_hypothetical())
        {
            return None;
        }

        let mut context = None;
        let is_alternative = self.run.len() > 1 && self.run_text().contains(" or ");
        if is_named && !matches!(word.mark, Mark::Folder | Mark::Path) && !is_alternative {
            let (before, after) = sentence.sides();
            context = Some(Context::new(before, after, self.layout, self.page.is_skill_md));
        }
        let is_explained = self.is_in_frontmatter() || self.layout.is_heading();
        Some(Naming {
            span: word.span.clone(),
            name: word.name.into(),
            namespace: word.namespace.map(String::from),
            is_command: word.is_command,
            is_definition: word.is_command && word.namespace.is_some() && is_explained,
            cue,
            series,
            phrase: if cue == Cue::Name { self.phrase(&sentence) } else { None },
            context,
        })
    }

    fn is_in_frontmatter(&self) -> bool {
        self.word.span.start < self.page.body_start
    }

    fn run_span(&self) -> Range<usize> {
        self.run[0].span.start..self.run[self.run.len() - 1].span.end
    }

    fn run_text(&self) -> &'a str {
        head(&self.page.text[self.run_span()], MAX_RUN)
    }

    /// The text before and after it. What is said of "`a` and `b`" is said of each.
    fn text_around(&self) -> (&'a str, &'a str) {
        // In "`reviewer` + `review` skill", the first is of another kind.
        let is_alone = self.word.mark == Mark::None || self.run_text().contains('+');
        let span = if is_alone { self.word.span.clone() } else { self.run_span() };
        let start = self.layout.start.min(span.start);
        let end = self.layout.end().max(span.end);
        (&self.page.text[start..span.start], &self.page.text[span.end..end])
    }

    fn series(&self) -> Vec<Series> {
        let &Self { page, word, layout, .. } = self;
        let mut series = Vec::new();
        // "**pricing-page tips**" is a topic.
        let starts_phrase = word.mark == Mark::None && page.text[..word.span.start].ends_with("**");
        if let Some(start) = layout.series_started_by(word.span.start)
            && !starts_phrase
        {
            let is_of_skills = announces_skills(layout.label())
                || (!layout.is_row() && lists_other_skills(layout.heading));
            series.push(Series { start, is_in_one_line: false, is_of_skills });
        }
        if self.run.len() > 1 {
            let start = self.run_span().start;
            let lead = Sentence::new(&page.text[layout.start.min(start)..start], "");
            let is_of_skills = announces_skills(lead.own_before())
                || (layout.is_row() && announces_skills(layout.label()));
            series.push(Series { start, is_in_one_line: true, is_of_skills });
        }
        series
    }

    fn cue(&self, sentence: &Sentence, series: &[Series]) -> Cue {
        let word = self.word;
        match word.mark {
            Mark::Folder => return Cue::Folder,
            Mark::Path => return Cue::Name,
            _ => {}
        }
        let has_hyphen = word.name.contains('-');
        let is_marked = word.mark != Mark::None;
        let entry = series.iter().find(|own| !own.is_in_one_line);
        let is_listed_as_skill = has_hyphen
            && is_marked
            && entry.is_some_and(|own| own.is_of_skills)
            && lists_other_skills(self.layout.label());
        let is_one_of_several =
            word.mark == Mark::Code && self.run.len() > 1 && sentence.has_skills_after();
        if is_listed_as_skill || is_one_of_several || is_called_skill(word, sentence) {
            return Cue::Skill;
        }
        if let Some(cue) = cue_of_invocation(word, sentence) {
            return cue;
        }
        let has_verb = sentence.verb.is_some();
        let stands_out = is_marked
            || word.is_command
            || has_verb
            || self.is_in_frontmatter()
            || !series.is_empty()
            || sentence.has_skill_after();
        // In "the `azure-functions` tool" it is not the name of a skill, even if a skill had it.
        let is_name = has_hyphen
            && stands_out
            && ((is_marked && !series.is_empty()) || sentence.stands_alone());
        if is_name || word.namespace.is_some() || (word.is_command && has_verb) {
            Cue::Name
        } else {
            Cue::None
        }
    }

    fn phrase(&self, sentence: &Sentence) -> Option<Phrase> {
        let &Word { mark, is_command, .. } = self.word;
        let verb = sentence.verb?;
        let is_in_frontmatter = self.is_in_frontmatter();
        // In a body, one may "use" a method and "invoke" an agent in the same words as a skill.
        let is_telling = is_in_frontmatter
            || is_command
            || (mark != Mark::None && matches!(verb, "see" | "load"));
        (is_telling && mark != Mark::Path && sentence.stands_alone()).then_some(Phrase {
            verb,
            mark,
            is_command,
            is_in_frontmatter,
        })
    }
}

/// Whether the word "skill" stands next to it.
fn is_called_skill(word: &Word, sentence: &Sentence) -> bool {
    let has_hyphen = word.name.contains('-');
    // "The `k-skill` skills" are a collection.
    if word.name.ends_with("-skill") && sentence.verb.is_none() {
        return false;
    }
    let is_plainly_name = match word.mark {
        Mark::InCode => return has_hyphen && sentence.has_skill_before(),
        Mark::Code => true,
        Mark::Bold | Mark::Quotes => has_hyphen,
        Mark::None | Mark::Folder | Mark::Path => false,
    };
    if is_plainly_name || word.is_command || word.namespace.is_some() {
        return sentence.has_skill_after()
            || (sentence.has_skill_before() && (has_hyphen || !sentence.may_be_part_of_skill()));
    }
    // Not "use the right skill".
    let may_be_name = word.mark != Mark::None || (has_hyphen && !is_adjective(word.name));
    may_be_name
        && sentence.has_skill_after()
        && (sentence.verb.is_some() || sentence.is_destination())
}

/// The cue of "run `/write-plan`" or "use superpowers:writing-plans".
fn cue_of_invocation(word: &Word, sentence: &Sentence) -> Option<Cue> {
    let verb = sentence.verb?;
    if !word.name.contains('-') || !sentence.stands_alone() {
        return None;
    }
    if word.is_command {
        // "See `/api-docs`" is a page.
        let is_run = matches!(verb, "use" | "invoke" | "run" | "type");
        return (is_run && !is_one_of(CLIENT_COMMANDS, word.name)).then_some(Cue::Skill);
    }
    word.namespace?;
    Some(if word.mark == Mark::Code && verb != "invoke" { Cue::Namespaced } else { Cue::Skill })
}

/// As in "use the built-in skill".
fn is_adjective(word: &str) -> bool {
    ["-in", "-specific", "-level", "-based", "-party", "-purpose", "-relevant", "ed"]
        .iter()
        .any(|end| word.ends_with(end))
}

/// Whether only a comma or the like is between two words. A remark in brackets may follow the first.
fn are_joined(text: &str, first: &Word, second: &Word) -> bool {
    let between = &text[first.span.end..second.span.start];
    if first.mark != second.mark || between.len() > MAX_RUN {
        return false;
    }
    let is_gap = |c| matches!(c, '`' | '*' | '"' | ' ' | '\n');
    let mut joint = between.trim_matches(is_gap);
    if joint.starts_with('(')
        && let Some((_, rest)) = joint.split_once(')')
    {
        joint = rest.trim_start();
    }
    let is_new_item = between.contains('\n') && joint == "+";
    !is_new_item
        && matches!(
            joint,
            "," | ", and" | ", or" | "and" | "or" | "/" | "+" | "→" | "->" | "·" | "、"
        )
}
