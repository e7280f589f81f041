//! The model's tools, by name. What each does is in `tools`.

use crate::table::table;

table! {
    /// One of the model's tools.
    pub enum Tool: &'static str {
        /// `load_skill {name}`
        Load => "load_skill",
        /// `read_skill_resource {name, path, offset?}`
        ReadResource => "read_skill_resource",
        /// `list_skills {offset?}`
        List => "list_skills",
        /// `search_skills {query}`
        Search => "search_skills",
        /// `run_skill_script {name, path, args}`, in a conversation that has a script runner.
        RunScript => "run_skill_script",
    }
}

impl Tool {
    /// Its name, unless the host renames it.
    pub(super) fn usual_name(self) -> &'static str {
        self.row()
    }
}
