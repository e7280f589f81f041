//! Why a skill is not served through the extension.

use std::fmt;

use skills_runtime::{Irregularity, Skill};

/// A skill that the Skills extension leaves out. It displays as one line, safe for a terminal.
///
/// The tools still offer the skill, unless it is hidden from the model.
#[derive(Clone, Debug)]
pub struct Omission {
    pub(crate) skill: Skill,
    pub(crate) cause: Cause,
}

/// The part of a skill that a client would refuse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OmissionKind {
    /// A strict parser would refuse its `SKILL.md`, or read it otherwise.
    Irregular(Irregularity),
    /// Its `name` is not a string of 1 to 64 lowercase ASCII letters, digits and single inner hyphens.
    Name,
    /// Its `description` is not a string of 1 to 1,024 characters, before trimming.
    Description,
    /// Something else in its frontmatter is refused by a client, or has no equal in JSON.
    Frontmatter,
    /// The path of one of its files is refused by a client.
    Path,
    /// It has more than the extension's 512 files or 16 MiB.
    TooLarge,
    /// One of its files cannot be read just now, and so has no digest.
    Unreadable,
}

/// Why a skill is left out. Text from the skill enters `reason` only through `{:?}`.
#[derive(Clone, Debug)]
pub(crate) struct Cause {
    pub kind: OmissionKind,
    pub reason: String,
}

impl OmissionKind {
    pub(crate) fn because(self, reason: impl Into<String>) -> Cause {
        Cause { kind: self, reason: reason.into() }
    }
}

impl Omission {
    /// The skill that is left out.
    #[must_use]
    pub fn skill(&self) -> &Skill {
        &self.skill
    }

    /// The first problem that was found. There may be others.
    #[must_use]
    pub fn kind(&self) -> OmissionKind {
        self.cause.kind
    }
}

impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let effect = if self.skill.is_model_invocable() {
            "is served only through the tools"
        } else {
            "is hidden from the tools, and not served at all"
        };
        write!(f, "the skill {:?} {effect}: {}", self.skill.name(), self.cause.reason)
    }
}
