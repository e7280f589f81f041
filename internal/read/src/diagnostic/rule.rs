//! The description of a rule.

use std::fmt;

use serde::Deserialize;
use skills_core::suggest;
use skills_core::text::quoted;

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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Profile {
    /// Each rule's own level.
    #[default]
    Default,
    /// Also warns of guesses and matters of taste, which are the rules at `allow`.
    Pedantic,
    /// Denies what the reference validator, skills-ref, refuses.
    Spec,
    /// Denies what an upload to Anthropic's Skills API refuses.
    Anthropic,
}

/// A kind of problem.
pub struct Rule {
    /// Its name in settings and in output.
    pub id: &'static str,
    pub default_level: Level,
    /// The profiles in which it has another level.
    pub profiles: &'static [(Profile, Level)],
    pub doc: &'static str,
}

impl Rule {
    /// Its level before any setting.
    pub fn level(&self, profile: Profile) -> Level {
        if profile == Profile::Pedantic {
            return self.default_level.max(Level::Warn);
        }
        let own = self.profiles.iter().find(|(named, _)| *named == profile);
        own.map_or(self.default_level, |&(_, level)| level)
    }

    /// What the rule finds, why that matters, and an example, in Markdown.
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

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id)
    }
}

/// `id` as it is among `ids`, or a message that suggests another.
pub fn find_rule(id: &str, ids: &[&'static str]) -> Result<&'static str, String> {
    let found = ids.iter().copied().find(|known| *known == id);
    found.ok_or_else(|| format!("unknown rule {}; {}", quoted(id), suggest::advice(id, ids)))
}
