//! How a rule is written, and the data that it can look at.

use std::path::PathBuf;

use super::report::Report;
use crate::config::Budget;
use crate::load::{
    Fields, Identity, LoadedSkill, Outline, PackageFacts, Problem, Reference, Roster,
};

/// A pure function from some data to findings.
#[derive(Clone, Copy)]
pub(crate) enum Check {
    /// Runs on each thing that could not be read.
    Problem(fn(&Problem, &mut Report)),
    /// Runs on each skill.
    Skill(fn(&LoadedSkill, &mut Report)),
    /// Runs on each frontmatter that could be parsed.
    Fields(fn(&Fields, &mut Report)),
    /// Runs on the paths that leave each skill, once the whole set is read.
    References(fn(&[Reference], &mut Report)),
    /// Runs on each skill that names a skill which the set lacks.
    Names(fn(&LoadedSkill, &Roster, &mut Report)),
    /// Runs once, on all the skills.
    Set(fn(&Set, &mut Report)),
    /// Runs once, if the skills are a cargo package's.
    Package(fn(&PackageFacts, &mut Report)),
    /// Runs on each skill of a cargo package.
    PackagedSkill(fn(&PackageFacts, &LoadedSkill, &mut Report)),
}

/// The skills of one run.
pub(crate) struct Set<'a> {
    /// Sorted by name. No two share one.
    pub members: &'a [&'a Identity],
    /// The same skills if they are under review, and else none. A build does not compare them.
    pub reviewed: &'a [&'a Outline],
    /// Each skill whose name was taken, after the one that has it.
    pub duplicates: &'a [(&'a Outline, &'a Outline)],
    /// If nothing at all was found: each root, and whether it exists.
    pub empty_roots: &'a [(PathBuf, bool)],
    pub budget: Option<&'a Budget>,
}

/// Defines the rule of a file. Its doc comment is what `cargo skills explain` shows, and the
/// tests run the `yaml` and `markdown` blocks in it: the first must be found, and the second not.
macro_rules! rule {
    (
        $(#[doc = $doc:literal])+
        $id:literal, $level:ident $(, $profile:ident => $profile_level:ident)*;
        $($kind:ident($check:path)),+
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
            &[$($crate::rules::define::Check::$kind($check)),+];
    };
}
pub(crate) use rule;
