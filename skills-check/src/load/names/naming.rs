//! The places where a page may name a skill, with all that the page alone can tell of them.

use std::ops::Range;

use super::layout::Layout;
use super::wording::{Sentence, announces_skills, lists_other_skills};
use super::words::{Mark, Word, words};
use crate::load::document::Document;
use crate::load::skill::{File, LoadedSkill};
use crate::syntax::markdown::{self, is_within};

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
    /// Whether the text says that the skill is needed.
    pub is_needed: bool,
}

/// How clear the page makes it that a skill is meant, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cue {
    /// It may be any word.
    None,
    /// It is the name of something.
    Name,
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

    /// Whether it can help to show which skills are needed or missing.
    pub fn is_evidence(&self) -> bool {
        self.is_needed
            || self.cue >= Cue::Folder
            || self.namespace.is_some()
            || self.phrase.is_some()
            || !self.series.is_empty()
    }
}

/// Each Markdown file of `skill`, with its namings in order.
pub(crate) fn namings(skill: &LoadedSkill) -> impl Iterator<Item = (&Document, Vec<Naming>)> {
    let body = skill.body.iter().map(|body| (body, in_document(body, true)));
    let others = skill.files.iter().filter_map(File::document);
    body.chain(others.map(|document| (document, in_document(document, false))))
}

fn in_document(document: &Document, is_skill_md: bool) -> Vec<Naming> {
    if document.is_record {
        return Vec::new();
    }
    let text = &document.source.text;
    let links: Vec<_> = document.links.iter().map(|(link, _)| link.span.clone()).collect();
    let mut found = words(text, &document.code);
    found.retain(|word| {
        let at = word.span.start;
        let is_in_link = is_within(&links, at) && word.mark != Mark::Folder;
        !is_in_link && !is_within(&document.blocks, at) && !is_within(&document.comments, at)
    });
    let body_start = text.len() - document.body().len();
    read(Text { text, body_start, is_always_read: is_skill_md }, &found)
}

/// Every name that the Markdown `text` may need a skill of. It is for fetching those skills before
/// they are checked.
pub fn needed_names(text: &str) -> Vec<String> {
    let found = read(
        Text { text, body_start: 0, is_always_read: true },
        &words(text, &markdown::parse(text, 0).code),
    );
    found.into_iter().filter(|naming| naming.is_needed).map(|naming| naming.name).collect()
}

/// A Markdown file.
#[derive(Clone, Copy)]
struct Text<'a> {
    text: &'a str,
    body_start: usize,
    /// Whether it is the `SKILL.md`. An order in another file holds only for some tasks.
    is_always_read: bool,
}

fn read(page: Text, words: &[Word]) -> Vec<Naming> {
    let mut layout = Layout::new(page.text);
    let mut found = Vec::new();
    for (word, run_start) in words.iter().zip(runs(page.text, words)) {
        layout.go_to(word.span.start);
        let is_in_frontmatter = word.span.start < page.body_start;
        found.extend(
            Surroundings { page, word, run_start, layout: &layout, is_in_frontmatter }.naming(),
        );
    }
    found
}

/// A word, and where it stands.
struct Surroundings<'a> {
    page: Text<'a>,
    word: &'a Word<'a>,
    /// Where the run of words that it is in starts.
    run_start: Option<usize>,
    layout: &'a Layout<'a>,
    is_in_frontmatter: bool,
}

impl Surroundings<'_> {
    /// `None` if it is an ordinary word, or an example.
    fn naming(&self) -> Option<Naming> {
        let &Self { page: Text { text, .. }, word, layout, is_in_frontmatter, .. } = self;
        let sentence = Sentence::new(
            &text[layout.start()..word.span.start],
            &text[word.span.end..layout.line.end],
        );
        let series = self.series(&sentence);
        let cue = self.cue(&sentence, &series);
        let may_be_needed = cue != Cue::None
            || sentence.has_skill_after()
            || series.iter().any(|own| own.is_of_skills);
        let is_ordinary = !may_be_needed && series.is_empty();
        if is_ordinary
            || (word.mark == Mark::InCode && cue != Cue::Skill)
            || (cue == Cue::Skill && sentence.is_hypothetical())
        {
            return None;
        }

        // In a body, one may "use" a method and "invoke" an agent in the same words as a skill.
        let is_telling = |verb: &&str| {
            is_in_frontmatter
                || word.is_command
                || (word.mark != Mark::None && matches!(*verb, "see" | "load"))
        };
        let mut phrase = None;
        if cue == Cue::Name && word.mark != Mark::Path && sentence.stands_alone() {
            phrase = sentence.verb().filter(is_telling).map(|verb| Phrase {
                verb,
                mark: word.mark,
                is_command: word.is_command,
                is_in_frontmatter,
            });
        }
        // Each row of a table is one case among others.
        let is_needed = may_be_needed
            && !matches!(word.mark, Mark::Folder | Mark::Path)
            && !layout.is_row()
            && (sentence.has_need(layout.label())
                || (self.page.is_always_read && sentence.is_order()))
            && !sentence.has_condition(layout.label(), layout.heading);
        let is_definition = word.is_command
            && word.namespace.is_some()
            && (is_in_frontmatter || layout.is_heading());
        let namespace = word.namespace.map(String::from);
        Some(Naming {
            span: word.span.clone(),
            name: word.name.into(),
            namespace,
            is_command: word.is_command,
            is_definition,
            cue,
            series,
            phrase,
            is_needed,
        })
    }

    fn series(&self, sentence: &Sentence) -> Vec<Series> {
        let &Self { page: Text { text, .. }, word, layout, .. } = self;
        let mut series = Vec::new();
        if let Some(start) = layout.series_started_by(word.span.start)
            && (word.mark != Mark::None || sentence.stands_alone())
        {
            let is_of_skills = announces_skills(layout.label())
                || (!layout.is_row() && lists_other_skills(layout.heading));
            series.push(Series { start, is_in_one_line: false, is_of_skills });
        }
        if let Some(start) = self.run_start {
            let lead = Sentence::new(&text[layout.start().min(start)..start], "");
            let is_of_skills =
                lead.announces_skills() || (layout.is_row() && announces_skills(layout.label()));
            series.push(Series { start, is_in_one_line: true, is_of_skills });
        }
        series
    }

    fn cue(&self, sentence: &Sentence, series: &[Series]) -> Cue {
        let word = self.word;
        let has_hyphen = word.name.contains('-');
        let is_marked = word.mark != Mark::None;
        let is_entry = series.iter().any(|own| !own.is_in_one_line);
        let is_listed_as_skill =
            has_hyphen && is_marked && is_entry && lists_other_skills(self.layout.label());
        if word.mark == Mark::Folder {
            return Cue::Folder;
        }
        if word.mark == Mark::Path {
            return Cue::Name;
        }
        if is_listed_as_skill || is_called_skill(word, sentence) || is_invoked(word, sentence) {
            return Cue::Skill;
        }
        let has_verb = sentence.verb().is_some();
        let stands_out = is_marked
            || word.is_command
            || has_verb
            || self.is_in_frontmatter
            || !series.is_empty()
            || sentence.has_skill_after();
        // In "the `azure-functions` tool" it is not the name of a skill, even if a skill had it.
        let is_name = has_hyphen && stands_out && (is_entry || sentence.stands_alone());
        if is_name || word.namespace.is_some() || (word.is_command && has_verb) {
            Cue::Name
        } else {
            Cue::None
        }
    }
}

/// Whether the word "skill" stands next to it.
fn is_called_skill(word: &Word, sentence: &Sentence) -> bool {
    let has_hyphen = word.name.contains('-');
    // "The `k-skill` skills" are a collection.
    if word.name.ends_with("-skill") && sentence.verb().is_none() {
        return false;
    }
    let is_plainly_name = match word.mark {
        Mark::InCode => return has_hyphen && sentence.has_skill_before(),
        Mark::Code => true,
        Mark::Bold | Mark::Quotes => has_hyphen,
        Mark::None | Mark::Folder | Mark::Path => false,
    };
    if is_plainly_name || word.is_command || word.namespace.is_some() {
        return sentence.has_skill_after() || sentence.has_skill_before();
    }
    // Not "use the right skill".
    let may_be_name = word.mark != Mark::None || (has_hyphen && !is_adjective(word.name));
    may_be_name && sentence.has_skill_after() && sentence.verb().is_some()
}

/// As in "run `/write-plan`" and "use superpowers:writing-plans".
fn is_invoked(word: &Word, sentence: &Sentence) -> bool {
    if !word.is_command && word.namespace.is_none() {
        return false;
    }
    let Some(verb) = sentence.verb() else { return false };
    let is_likely = match verb {
        // "See `/api-docs`" is a page, and "run `build:web-app`" a script of npm.
        "use" | "invoke" => true,
        "run" | "type" => word.is_command,
        _ => word.namespace.is_some(),
    };
    (is_likely && word.name.contains('-') && sentence.stands_alone())
        || (word.namespace.is_some() && sentence.mentions_skills())
}

/// As in "use the built-in skill".
fn is_adjective(word: &str) -> bool {
    ["-in", "-specific", "-level", "-based", "-party", "-purpose", "-relevant", "ed"]
        .iter()
        .any(|end| word.ends_with(end))
}

/// For each word, where its run starts, if commas or the like join it to a neighbour.
fn runs(text: &str, words: &[Word]) -> Vec<Option<usize>> {
    let mut starts = vec![None; words.len()];
    for next in 1..words.len() {
        let (first, second) = (&words[next - 1], &words[next]);
        if first.mark == second.mark && is_joint(&text[first.span.end..second.span.start]) {
            let start = *starts[next - 1].get_or_insert(first.span.start);
            starts[next] = Some(start);
        }
    }
    starts
}

/// Whether the text `between` two words only joins them. A remark in brackets may follow the first.
fn is_joint(between: &str) -> bool {
    let between = between.trim_matches(['`', '*', '"', ' ']);
    let joint = match between.strip_prefix('(') {
        Some(remark) if !remark.contains('\n') => {
            remark.split_once(')').map_or(remark, |(_, rest)| rest.trim_start())
        }
        _ => between,
    };
    matches!(joint, "," | ", and" | ", or" | "and" | "or" | "/" | "+" | "→" | "->" | "·" | "、")
}
