//! What a tool is made of.

use super::arguments::{ARGUMENTS, ToolArguments};
use crate::conversation::reply::{Output, ToolError};
use crate::conversation::state::State;
use crate::conversation::view::View;

/// The parameter for a script's arguments.
pub(super) const ARGS: &str = "args";

pub(crate) struct ToolSpec {
    pub description: &'static str,
    pub parameters: &'static [Parameter],
    /// Whether there is any skill for it to work on.
    pub can_answer: fn(&View, &State) -> bool,
    /// Whether it is worth offering. A small model calls any tool that it is given.
    pub can_help: fn(&View, &State) -> bool,
    pub call: fn(&View, &mut State, &ToolArguments) -> Result<Output, ToolError>,
}

impl ToolSpec {
    /// Whether it takes a skill's name, and also has another parameter called `name`.
    pub fn has_beside_skill_name(&self, name: &str) -> bool {
        let takes_skill_name = self.parameters.iter().any(Parameter::is_skill_name);
        takes_skill_name && self.parameters.iter().any(|own| own.fixed_name() == Some(name))
    }
}

pub(crate) enum Parameter {
    /// A skill's name.
    Skill,
    /// The same, given as an enum where that is possible.
    OfferedSkill,
    Text {
        name: &'static str,
        description: &'static str,
    },
    /// What the user would type after the skill's name. It is there only with substitution.
    SkillArguments,
    /// The arguments of a script.
    ScriptArguments,
    /// An optional place to go on from.
    Offset {
        description: &'static str,
    },
}

impl Parameter {
    fn is_skill_name(&self) -> bool {
        matches!(self, Self::Skill | Self::OfferedSkill)
    }

    pub fn is_optional(&self) -> bool {
        matches!(self, Self::Offset { .. } | Self::SkillArguments)
    }

    /// Its name, unless it is the one that the host can rename.
    pub fn fixed_name(&self) -> Option<&'static str> {
        match self {
            Self::Skill | Self::OfferedSkill => None,
            Self::Text { name, .. } => Some(name),
            Self::Offset { .. } => Some("offset"),
            Self::SkillArguments => Some(ARGUMENTS),
            Self::ScriptArguments => Some(ARGS),
        }
    }
}

pub(super) fn with_any_skill(view: &View, _: &State) -> bool {
    view.snapshot.offers_any()
}

pub(super) fn with_any_undescribed_skill(view: &View, _: &State) -> bool {
    view.has_undescribed()
}

/// A skill that the user activated may be hidden from the model, and still have files to use.
pub(super) fn with_any_usable_skill(view: &View, state: &State) -> bool {
    view.snapshot.offers_any() || view.has_active(state)
}
