//! The model's tools: one file each, and the one table of them.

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
use super::view::View;
use crate::table::table;

table! {
    /// One of the model's tools.
    pub enum Tool: spec::ToolSpec {
        /// `load_skill {name}`
        Load => load::TOOL,
        /// `read_skill_resource {name, path, offset?}`
        ReadResource => read::TOOL,
        /// `list_skills {offset?}`
        List => list::TOOL,
        /// `search_skills {query}`
        Search => search::TOOL,
        /// `run_skill_script {name, path, args}`, in a conversation that has a script runner.
        RunScript => run::TOOL,
    }
}

impl Tool {
    /// What it is called, if the model is offered it just now.
    pub(super) fn offered_as<'a>(self, view: &View<'a>, state: &State) -> Option<&'a str> {
        let spec = self.row();
        let name = view.options.tool(spec.name)?;
        let is_wanted = view.options.has_chosen_tools || (spec.can_help)(view, state);
        (is_wanted && (spec.can_answer)(view, state)).then_some(name)
    }
}
