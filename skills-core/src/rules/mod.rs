//! The rules. Each file holds the definitions and the checks for one subject.

use crate::diagnostic::{Source, quoted};
use crate::frontmatter::Frontmatter;
use crate::settings::Level;

/// Defines a rule. Its doc comment is what `cargo skills explain` and `docs/rules.md` show.
macro_rules! rule {
    ($(#[doc = $doc:literal])+ $name:ident = $id:literal, $level:ident) => {
        $(#[doc = $doc])+
        pub static $name: $crate::rules::Rule = $crate::rules::Rule {
            id: $id,
            level: $crate::settings::Level::$level,
            doc: concat!($($doc, "\n"),+),
        };
    };
}

mod body;
mod bundle;
mod description;
mod discovery;
mod form;
mod keys;
mod links;
mod names;
mod package;
mod unicode;
mod yaml;

pub use self::{
    body::*, bundle::*, description::*, discovery::*, form::*, keys::*, links::*, names::*,
    package::*, unicode::*, yaml::*,
};

/// Every rule, in the order of the documentation.
pub static ALL: &[&Rule] = &[
    &NO_SKILLS,
    &UNREADABLE,
    &LIMIT_EXCEEDED,
    &SYMLINK_ESCAPE,
    &INVALID_ENCODING,
    &MISSING_FRONTMATTER,
    &INVALID_YAML,
    &DUPLICATE_KEY,
    &WRONG_TYPE,
    &MISSING_NAME,
    &INVALID_NAME,
    &NAME_MISMATCH,
    &DUPLICATE_NAME,
    &MISSING_DESCRIPTION,
    &DESCRIPTION_TOO_LONG,
    &COMPATIBILITY_TOO_LONG,
    &HIDDEN_UNICODE,
    &CATALOG_OVER_BUDGET,
    &NOT_PLAIN_UTF8,
    &TEXT_BEFORE_FRONTMATTER,
    &MISNAMED_FILE,
    &TRUNCATED_VALUE,
    &MISSPELLED_KEY,
    &NON_ASCII_NAME,
    &NESTED_SKILL,
    &BROKEN_LINK,
    &LINK_LEAVES_SKILL,
    &MISSING_FILE,
    &BODY_TOO_LONG,
    &VAGUE_DESCRIPTION,
    &PLACEHOLDER_TEXT,
    &CRLF_SCRIPT,
    &SECRET_FILE,
    &UNTRACKED_DIR,
    &NOT_PACKAGED,
    &UNKNOWN_KEY,
    &NON_STRING_METADATA,
    &TAG_IN_DESCRIPTION,
    &RESERVED_NAME,
    &UNUSED_FILE,
];

/// A kind of fault.
pub struct Rule {
    /// Its name in settings and in output.
    pub id: &'static str,
    /// Its level unless a setting says otherwise.
    pub level: Level,
    doc: &'static str,
}

impl Rule {
    /// What the rule finds, why that matters and how to mend it, in Markdown.
    pub fn explanation(&self) -> String {
        let lines = self.doc.lines().map(|line| line.strip_prefix(' ').unwrap_or(line));
        lines.collect::<Vec<_>>().join("\n")
    }

    /// The first paragraph of the explanation, on one line.
    pub fn summary(&self) -> String {
        let lines = self.doc.lines().map(str::trim).take_while(|line| !line.is_empty());
        lines.collect::<Vec<_>>().join(" ")
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl std::fmt::Debug for Rule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.id)
    }
}

/// The rule named `id`, or a message that suggests one.
pub fn find(id: &str) -> Result<&'static Rule, String> {
    ALL.iter().copied().find(|rule| rule.id == id).ok_or_else(|| {
        let ids: Vec<_> = ALL.iter().map(|rule| rule.id).collect();
        format!("unknown rule {}; {}", quoted(id), crate::suggest::advice(id, &ids))
    })
}

/// A `SKILL.md` whose frontmatter could be read.
#[derive(Clone, Copy)]
pub(crate) struct Document<'a> {
    pub source: Source<'a>,
    pub frontmatter: &'a Frontmatter,
    pub folder: Option<&'a str>,
}
