//! What a tool is made of.

use super::arguments::Arguments;
use crate::conversation::reply::{Output, ToolError};
use crate::conversation::state::State;
use crate::conversation::view::View;

pub(crate) struct Spec {
    /// Its name, unless the host renames it.
    pub name: &'static str,
    pub description: &'static str,
    pub parameters: &'static [Parameter],
    pub is_offered: fn(&View, &State) -> bool,
    pub call: fn(&View, &mut State, &Arguments) -> Result<Output, ToolError>,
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
    /// An optional place to go on from.
    Offset {
        description: &'static str,
    },
}

impl Parameter {
    /// Its name, unless it is the one that the host can rename.
    pub fn fixed_name(&self) -> Option<&'static str> {
        match self {
            Self::Skill | Self::OfferedSkill => None,
            Self::Text { name, .. } => Some(name),
            Self::Offset { .. } => Some("offset"),
        }
    }
}

/// The usual condition for offering a tool.
pub(super) fn with_any_skill(view: &View, _: &State) -> bool {
    view.snapshot.offers_any()
}
