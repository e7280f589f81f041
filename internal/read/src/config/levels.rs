//! Decides how much each rule matters.

use std::collections::HashMap;

use skills_core::lints::needs_lint_feature;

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
        level_in(&self.flags, rule.id)
            .or_else(|| level_in(overrides?, rule.id))
            .or_else(|| level_in(&self.lints, rule.id))
            .unwrap_or_else(|| rule.level(self.profile))
    }

    /// The setting that makes one of the linter's rules an error, if there is one.
    pub fn denial_for_linter(&self) -> Option<String> {
        match self.profile {
            Profile::Spec => return Some(r#"`profile = "spec"`"#.into()),
            Profile::Anthropic => return Some(r#"`profile = "anthropic"`"#.into()),
            Profile::Default | Profile::Pedantic => {}
        }
        for levels in self.overrides.values().chain([&self.lints]) {
            for (id, _) in levels {
                if needs_lint_feature(id) && level_in(levels, id) == Some(Level::Deny) {
                    return Some(format!(r#"`{id} = "deny"`"#));
                }
            }
        }
        None
    }

    /// Whether `rule` is allowed for every skill, so that its facts need not be gathered.
    pub fn is_off(&self, rule: &Rule) -> bool {
        let is_allowed_in = |folder| self.of(rule, folder) == Level::Allow;
        is_allowed_in(None) && self.overrides.keys().all(|folder| is_allowed_in(Some(folder)))
    }
}

fn level_in(levels: &RuleLevels, id: &str) -> Option<Level> {
    let (_, level) = levels.iter().rfind(|(named, _)| *named == id)?;
    Some(*level)
}
