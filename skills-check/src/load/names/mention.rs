//! A place where a document may name a skill, with all that the document alone can tell of it.

use std::ops::Range;

use super::need::WordsAround;
use super::words::Mark;

/// A word that may be the name of a skill.
#[derive(Clone, Debug)]
pub(crate) struct NameMention {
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
    pub(super) words_around: Option<WordsAround>,
}

/// How clear the text makes it that a skill is meant, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// Tells it from the others of its document.
    pub(super) start: usize,
    pub(super) is_in_one_line: bool,
    /// Whether its label speaks of skills.
    pub is_of_skills: bool,
}

/// A way of writing, such as "see **NAME**", that a set may keep for its skills.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Phrase {
    pub(super) verb: &'static str,
    pub(super) mark: Mark,
    pub(super) is_command: bool,
    pub(super) is_in_frontmatter: bool,
}

impl NameMention {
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
        self.words_around.as_ref().is_some_and(WordsAround::says_needed)
    }
}
