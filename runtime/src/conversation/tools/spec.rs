//! What a tool is made of.

use super::arguments::ToolArguments;
use crate::conversation::options::ARGUMENTS;
use crate::conversation::reply::{Output, ToolError};
use crate::conversation::state::State;
use crate::conversation::view::View;

pub(super) const ARGS: &str = "args";

pub(crate) struct ToolSpec {
    /// Its name, unless the host renames it.
    pub name: &'static str,
    pub description: &'static str,
    pub parameters: &'static [Parameter],
    /// Whether there is any skill for it to work on.
    pub can_answer: fn(&View, &State) -> bool,
    /// Whether it is worth offering. A small model calls any tool that it is given.
    pub can_help: fn(&View, &State) -> bool,
    pub call: fn(&View, &mut State, &ToolArguments) -> Result<Output, ToolError>,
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
    /// Whether it comes only with a setting, and so does not keep its name from the host.
    pub fn is_opt_in(&self) -> bool {
        matches!(self, Self::SkillArguments | Self::ScriptArguments)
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
