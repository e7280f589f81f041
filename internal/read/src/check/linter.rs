//! The way to add rules to a run.

use std::sync::Arc;

use super::judge::RuleRunner;
use super::workers::Workers;
use crate::diagnostic::Diagnostic;
use crate::fs::FileSystem;
use crate::load::{Linker, LoadedSkill, Outline, SkillNames};
use crate::rules::define::RuleTable;

/// Rules besides the build's. They add findings, and never change what is read.
pub trait Linter: Sync {
    /// What it keeps of a skill until the whole set is read.
    type Notes: Send + Default;

    fn rules(&self) -> RuleTable {
        &[]
    }

    fn notes(&self, _skill: &LoadedSkill) -> Self::Notes {
        Self::Notes::default()
    }

    /// Adds to the `findings` of each checked skill. They and the `notes` are in the order of `set.skills`.
    fn judge(
        &self,
        _set: &LinkedSet,
        _notes: &[Self::Notes],
        _findings: &mut [Vec<Diagnostic>],
        _workers: &impl Workers,
    ) {
    }
}

/// Adds no rule.
pub struct NoLinter;

impl Linter for NoLinter {
    type Notes = ();
}

/// All the skills of a run, once they are read.
pub struct LinkedSet<'a> {
    pub fs: &'a dyn FileSystem,
    pub rules: &'a RuleRunner<'a>,
    /// Those that are checked, and then their neighbours.
    pub skills: &'a [Arc<Outline>],
    pub linker: &'a Linker<'a>,
    /// `None` if a source is missing, which might have any name.
    pub names: Option<&'a SkillNames<'a>>,
    /// Reads the checked skill of an index again. No text is kept, so that a large set does not stay in memory.
    pub read_again: &'a dyn Fn(usize) -> LoadedSkill,
}
