//! How a rule is written, and the data that it can look at.

use super::report::RuleReport;
use crate::config::Settings;
use crate::diagnostic::{Location, Rule};
use crate::load::{
    EmptyRoot, Fields, Identity, LoadedSkill, Outline, PackageFacts, PathReference, Problem,
    SkillNames,
};

/// A pure function from some data to findings.
#[derive(Clone, Copy)]
pub enum RuleCheck {
    /// Runs on each thing that could not be read.
    Problem(fn(&Problem, &mut RuleReport)),
    /// Runs on each skill.
    Skill(fn(&LoadedSkill, &mut RuleReport)),
    /// Runs on each frontmatter that could be parsed.
    Fields(fn(&Fields, &mut RuleReport)),
    /// Runs on the paths that leave each skill, once the whole set is read.
    References(fn(&[PathReference], &mut RuleReport)),
    /// Runs on each skill that declares a requirement, once the whole set is read.
    Requirements(fn(&Outline, &SkillNames, &mut RuleReport)),
    /// Runs once, on all the skills.
    Set(fn(&Set, &mut RuleReport)),
    /// Runs once, if the skills are a cargo package's.
    Package(fn(&PackageFacts, &mut RuleReport)),
    /// Runs on each skill of a cargo package.
    PackagedSkill(fn(&PackageFacts, &LoadedSkill, &mut RuleReport)),
}

/// The skills of one run.
pub struct Set<'a> {
    /// Sorted by name. No two share one.
    pub members: &'a [&'a Identity],
    /// The same skills if they are under review, and else none. A build does not compare them.
    pub reviewed: &'a [&'a Outline],
    pub duplicates: &'a [DuplicateName<'a>],
    pub rename_conflicts: &'a [RenameConflict<'a>],
    /// Each source, if nothing at all was found.
    pub empty_roots: &'a [EmptyRoot],
    pub settings: &'a Settings,
}

/// Two skills with one name.
pub struct DuplicateName<'a> {
    /// The skill that keeps the name.
    pub owner: &'a Outline,
    pub copy: &'a Outline,
}

/// A name under `renamed-from` that `other` has too, as its name or as an old one.
pub struct RenameConflict<'a> {
    pub skill: &'a Outline,
    pub old_name: &'a str,
    pub location: &'a Location,
    pub other: &'a Outline,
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
        pub(crate) const CHECKS: &[$crate::rules::define::RuleCheck] =
            &[$($crate::rules::define::RuleCheck::$kind($check)),*];
    };
}

/// Each rule of a crate, with its checks.
pub type RuleTable = &'static [(&'static Rule, &'static [RuleCheck])];

/// Defines the list of a crate's rules, from the names of their modules.
#[macro_export]
macro_rules! define_registry {
    ($($rule:ident,)+) => {
        /// In the order of the documentation.
        pub static TABLE: $crate::rules::define::RuleTable = &[$((&$rule::RULE, $rule::CHECKS)),+];
    };
}

pub use {define_registry as registry, define_rule as rule};
