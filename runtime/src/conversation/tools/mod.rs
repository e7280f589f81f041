//! What each of the model's tools does, in a file each.

pub(super) mod arguments;
mod locate;
mod paging;
pub(super) mod spec;
mod summary;

mod list;
pub(super) mod load;
mod read;
mod run;
#[cfg(feature = "scripts")]
mod script;
mod search;

use super::state::State;
use super::tool::Tool;
use super::view::View;

impl Tool {
    pub(super) fn spec(self) -> &'static spec::ToolSpec {
        match self {
            Self::Load => &load::TOOL,
            Self::ReadResource => &read::TOOL,
            Self::List => &list::TOOL,
            Self::Search => &search::TOOL,
            Self::RunScript => &run::TOOL,
        }
    }

    /// What it is called, if the model is offered it just now.
    pub(super) fn offered_as<'a>(self, view: &View<'a>, state: &State) -> Option<&'a str> {
        let name = view.options.tool(self)?;
        if view.options.has_stable_prompt {
            // Any skill may come later, so only a tool that no skill could need is left out.
            let finds_skills = matches!(self, Self::List | Self::Search);
            let is_wanted =
                !finds_skills || view.options.has_chosen_tools || view.describes_only_pinned();
            return is_wanted.then_some(name);
        }
        let spec = self.spec();
        let is_wanted = view.options.has_chosen_tools || (spec.can_help)(view, state);
        (is_wanted && (spec.can_answer)(view, state)).then_some(name)
    }
}
