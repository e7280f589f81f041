//! Decides how much each rule matters.

use std::collections::HashMap;

use crate::rules::{self, Rule};

/// What a finding of a rule does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Nothing.
    Allow,
    /// It is shown.
    Warn,
    /// It fails the build.
    Deny,
}

impl Level {
    /// The level as it is written in the settings.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Warn => "warn",
            Self::Deny => "deny",
        }
    }
}

/// A set of default levels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Profile {
    /// Each rule's own level.
    #[default]
    Default,
    /// Denies what the reference validator, skills-ref, refuses.
    Spec,
    /// Denies what an upload to Anthropic's Skills API refuses.
    Anthropic,
}

impl Profile {
    /// The level of `rule` before any setting.
    pub fn level(self, rule: &Rule) -> Level {
        use rules::*;
        let among = |rules: &[&Rule]| rules.contains(&rule);
        match self {
            Self::Default => rule.level,
            _ if among(&[&UNKNOWN_KEY, &NOT_PLAIN_UTF8, &TEXT_BEFORE_FRONTMATTER]) => Level::Deny,
            Self::Spec if among(&[&SYMLINK_ESCAPE, &HIDDEN_UNICODE, &DUPLICATE_NAME]) => {
                Level::Warn
            }
            Self::Anthropic
                if among(&[
                    &RESERVED_NAME,
                    &TAG_IN_DESCRIPTION,
                    &NON_ASCII_NAME,
                    &MISNAMED_FILE,
                ]) =>
            {
                Level::Deny
            }
            _ => rule.level,
        }
    }
}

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
            .unwrap_or_else(|| self.profile.level(rule))
    }
}
