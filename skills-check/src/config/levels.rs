//! Decides how much each rule matters.

use std::collections::HashMap;

use crate::diagnostic::{Level, Profile, Rule};

/// Levels for some rules. The last that names a rule counts.
pub(super) type Table = Vec<(&'static Rule, Level)>;

/// Every source of levels. Each field beats those above it.
#[derive(Clone, Debug, Default)]
pub struct Levels {
    /// The defaults.
    pub profile: Profile,
    /// `[package.metadata.skills.lints]`.
    pub lints: Table,
    /// `[package.metadata.skills.overrides]`, by folder name.
    pub overrides: HashMap<String, Table>,
    /// `-A`, `-W` and `-D` on the command line.
    pub flags: Table,
}

impl Levels {
    /// The level of `rule` for the skill in `folder`.
    pub fn of(&self, rule: &Rule, folder: Option<&str>) -> Level {
        let find = |table: &Table| Some(table.iter().rfind(|(named, _)| *named == rule)?.1);
        find(&self.flags)
            .or_else(|| find(self.overrides.get(folder?)?))
            .or_else(|| find(&self.lints))
            .unwrap_or_else(|| rule.level(self.profile))
    }

    /// Whether `rule` is allowed for every skill, so that its facts need not be gathered.
    pub fn is_off(&self, rule: &Rule) -> bool {
        let mut folders = self.overrides.keys().map(|folder| Some(folder.as_str())).chain([None]);
        folders.all(|folder| self.of(rule, folder) == Level::Allow)
    }
}
