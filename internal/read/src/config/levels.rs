//! Decides how much each rule matters.

use std::collections::HashMap;

use crate::diagnostic::{Level, Profile, Rule};

/// Levels for some rules. The last that names a rule counts.
pub(super) type RuleLevels = Vec<(&'static Rule, Level)>;

/// Every source of levels. Each field beats those above it.
#[derive(Clone, Debug, Default)]
pub struct Levels {
    /// The defaults.
    pub profile: Profile,
    /// `[package.metadata.skills.lints]`.
    pub lints: RuleLevels,
    /// `[package.metadata.skills.overrides]`, by folder name.
    pub overrides: HashMap<String, RuleLevels>,
    /// `-A`, `-W` and `-D` on the command line.
    pub flags: RuleLevels,
}

impl Levels {
    /// The level of `rule` for the skill in `folder`.
    pub fn of(&self, rule: &Rule, folder: Option<&str>) -> Level {
        let overrides = folder.and_then(|folder| self.overrides.get(folder));
        level_in(&self.flags, rule)
            .or_else(|| level_in(overrides?, rule))
            .or_else(|| level_in(&self.lints, rule))
            .unwrap_or_else(|| rule.level(self.profile))
    }

    /// Whether `rule` is allowed for every skill, so that its facts need not be gathered.
    pub fn is_off(&self, rule: &Rule) -> bool {
        let is_allowed_in = |folder| self.of(rule, folder) == Level::Allow;
        is_allowed_in(None) && self.overrides.keys().all(|folder| is_allowed_in(Some(folder)))
    }
}

fn level_in(levels: &RuleLevels, rule: &Rule) -> Option<Level> {
    let (_, level) = levels.iter().rfind(|(named, _)| *named == rule)?;
    Some(*level)
}
