//! Two skills with one name.

use std::fmt;

use skills_core::escape;

use crate::skill::Skill;

/// A skill that is hidden by another of the same name. It displays as a line for the user.
#[derive(Clone, Debug)]
pub struct Shadowed {
    pub(super) winner: Skill,
    pub(super) hidden: Skill,
}

impl Shadowed {
    /// The skill in force.
    #[must_use]
    pub fn winner(&self) -> &Skill {
        &self.winner
    }

    /// The skill that it hides.
    #[must_use]
    pub fn hidden(&self) -> &Skill {
        &self.hidden
    }
}

impl fmt::Display for Shadowed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.winner.name();
        let winner = origin_and_path(&self.winner);
        let hidden = origin_and_path(&self.hidden);
        let line = format!("the skill `{name}` ({winner}) shadows another ({hidden})");
        f.write_str(&escape::terminal_line(&line))
    }
}

fn origin_and_path(skill: &Skill) -> String {
    match skill.location() {
        Some(path) => format!("{}, {}", skill.origin(), path.display()),
        None => skill.origin().to_string(),
    }
}
