//! How a rule is written: the data that it can look at, and the `Report` that it adds findings to.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use skills_core::path;

use crate::config::{Root, Settings, exact_glob};
use crate::diagnostic::{Diagnostic, Location, Profile, Rule};
use crate::load::{
    Fields, Identity, LeftOut, LoadedSkill, Outline, PackageFacts, Problem, Reference, SkillNames,
};
use crate::text_file::TextFile;

/// A pure function from some data to findings.
#[derive(Clone, Copy)]
pub enum Check {
    /// Runs on each thing that could not be read.
    Problem(fn(&Problem, &mut Report)),
    /// Runs on each skill.
    Skill(fn(&LoadedSkill, &mut Report)),
    /// Runs on each frontmatter that could be parsed.
    Fields(fn(&Fields, &mut Report)),
    /// Runs on the paths that leave each skill, once the whole set is read.
    References(fn(&[Reference], &mut Report)),
    /// Runs on each skill that declares a requirement, once the whole set is read.
    Requirements(fn(&Identity, &SkillNames, &mut Report)),
    /// Runs once, on all the skills.
    Set(fn(&Set, &mut Report)),
    /// Runs on each file, folder or whole skill that does not ship, unless that was plainly meant.
    LeftOut(fn(&LeftOutPath, &mut Report)),
}

/// The skills of one run.
pub struct Set<'a> {
    /// Each that can be used, those in the fewest folders first.
    pub skills: Vec<(&'a Outline, &'a Identity)>,
    /// The same, with only the first of each name.
    pub unique: Vec<(&'a Outline, &'a Identity)>,
    /// The folders of the `alternatives` setting. No build has two of them.
    pub alternatives: Vec<Root>,
    /// Whether this is `cargo skills check`, and not a build.
    pub is_review: bool,
}

impl Set<'_> {
    /// Whether one build may embed both skills.
    pub(crate) fn can_share_a_build(&self, a: &Outline, b: &Outline) -> bool {
        let alternative_of = |skill: &Outline| {
            self.alternatives.iter().position(|root| skill.place.skill_md.starts_with(&root.path))
        };
        match (alternative_of(a), alternative_of(b)) {
            (Some(a), Some(b)) => a == b,
            _ => true,
        }
    }
}

/// A file, a folder or a whole skill that is left out.
pub struct LeftOutPath<'a> {
    pub left_out: &'a LeftOut,
    pub path: &'a Path,
    /// Its path as `include` and `exclude` take it.
    pub glob: String,
}

/// Defines the rule of a file. Its doc comment is what `cargo skills explain` shows, and the
/// tests run the `yaml` and `markdown` blocks in it: the first must be found, and the second not.
#[macro_export]
macro_rules! define_rule {
    (
        $(#[doc = $doc:literal])+
        $id:literal, $level:ident $(, $profile:ident => $profile_level:ident)*;
        $($kind:ident($check:path)),*
    ) => {
        /// The rule's name, levels and explanation.
        pub static RULE: $crate::diagnostic::Rule = $crate::diagnostic::Rule {
            id: $id,
            default_level: $crate::diagnostic::Level::$level,
            profiles: &[$(
                ($crate::diagnostic::Profile::$profile, $crate::diagnostic::Level::$profile_level)
            ),*],
            doc: concat!($($doc, "\n"),+),
        };
        pub(crate) const CHECKS: &[$crate::rules::define::Check] =
            &[$($crate::rules::define::Check::$kind($check)),*];
    };
}

/// Each rule of a crate, with its checks.
pub type RuleTable = &'static [(&'static Rule, &'static [Check])];

/// Defines the list of a crate's rules, from the names of their modules.
#[macro_export]
macro_rules! define_registry {
    ($($rule:ident,)+) => {
        /// In the order of the documentation.
        pub static TABLE: $crate::rules::define::RuleTable = &[$((&$rule::RULE, $rule::CHECKS)),+];
    };
}

pub use {define_registry as registry, define_rule as rule};

/// The most findings that one rule reports in one file.
pub const MAX_FINDINGS: usize = 100;

/// Collects the findings of one rule.
pub struct Report<'a> {
    pub(crate) rule: &'static Rule,
    /// The client that the skills must suit.
    pub profile: Profile,
    /// Paths under this folder are shown relative to it.
    pub base: &'a Path,
    pub settings: &'a Settings,
    /// The cargo package that embeds the skills, if there is one.
    pub package: Option<&'a PackageFacts>,
    pub findings: Vec<Diagnostic>,
}

impl Report<'_> {
    pub fn add(&mut self, location: Location, message: impl Into<String>) -> &mut Diagnostic {
        let index = self.findings.len();
        self.findings.push(Diagnostic::new(self.rule, location, message.into()));
        &mut self.findings[index]
    }

    /// A finding about some of a file's text.
    pub fn at(
        &mut self,
        file: &Arc<TextFile>,
        span: Range<usize>,
        message: impl Into<String>,
    ) -> &mut Diagnostic {
        self.add(Location::span(file, span), message)
    }

    /// A finding about the value of `key`, or about the frontmatter if it has none.
    pub fn at_key(
        &mut self,
        fields: &Fields,
        key: &str,
        message: impl Into<String>,
    ) -> &mut Diagnostic {
        self.at(&fields.file, fields.frontmatter.span_of(key), message)
    }

    /// A finding about a file or a folder as a whole.
    pub fn at_path(&mut self, path: &Path, message: impl Into<String>) -> &mut Diagnostic {
        self.add(Location::Path(path.into()), message)
    }

    /// The finding for something that loading met.
    pub fn problem(&mut self, problem: &Problem, message: impl Into<String>) -> &mut Diagnostic {
        self.add(problem.location.clone(), message).fatal_if(problem.is_fatal)
    }

    /// `path` as a message shows it.
    pub fn shown(&self, path: &Path) -> String {
        path::display(path.strip_prefix(self.base).unwrap_or(path))
    }

    /// `path` as the settings have it.
    pub(crate) fn in_settings(&self, path: &Path) -> String {
        let package_dir = self.settings.package_dir.as_deref().unwrap_or(self.base);
        path::between(package_dir, &path::lexical(path))
    }

    /// The glob for `path` in `skill`, as `include` and `exclude` take it.
    pub(crate) fn glob_of(&self, skill: &LoadedSkill, path: &str) -> String {
        let folder = match &skill.place.folder {
            Some(folder) if self.settings.is_upstream => folder,
            _ => &skill.place.path_in_source,
        };
        exact_glob(&path::normalize(folder, path))
    }

    /// The line of settings that leaves out `path`.
    pub fn exclusion(&self, path: &Path) -> String {
        let glob = exact_glob(&self.in_settings(path));
        format!("{} {UNDER_TABLE}", list_line("exclude", &self.settings.exclude.written, &glob))
    }
}

pub(crate) const UNDER_TABLE: &str = "under `[package.metadata.skills]`";

/// A list with `new` at its end. A line with `new` alone would replace the workspace's list.
pub(crate) fn list_line(key: &str, existing: &[String], new: &str) -> String {
    let entries: Vec<&str> = existing.iter().map(String::as_str).chain([new]).collect();
    format!("`{key} = {entries:?}`")
}
