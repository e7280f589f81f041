//! Decides how much each rule matters.

use std::collections::HashMap;

use skills_core::lints::LINTER_RULES;

use crate::diagnostic::{Level, Profile, Rule};

/// Levels for some rules, by their names. The last that names a rule counts.
pub(super) type RuleLevels = Vec<(&'static str, Level)>;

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

    /// The setting that makes one of the linter's rules an error, if there is one.
    pub fn denial_for_linter(&self) -> Option<String> {
        if matches!(self.profile, Profile::Spec | Profile::Anthropic) {
            return Some("`profile`".into());
        }
        let is_denied_in = |levels: &RuleLevels, id: &str| {
            levels
                .iter()
                .rfind(|(named, _)| *named == id)
                .is_some_and(|(_, level)| *level == Level::Deny)
        };
        let is_denied = |id: &&&str| {
            self.overrides.values().chain([&self.lints]).any(|levels| is_denied_in(levels, id))
        };
        LINTER_RULES.iter().find(is_denied).map(|id| format!("`{id} = \"deny\"`"))
    }

    /// Whether `rule` is allowed for every skill, so that its facts need not be gathered.
    pub fn is_off(&self, rule: &Rule) -> bool {
        let is_allowed_in = |folder| self.of(rule, folder) == Level::Allow;
        is_allowed_in(None) && self.overrides.keys().all(|folder| is_allowed_in(Some(folder)))
    }
}

fn level_in(levels: &RuleLevels, rule: &Rule) -> Option<Level> {
    let (_, level) = levels.iter().rfind(|(named, _)| *named == rule.id)?;
    Some(*level)
}
