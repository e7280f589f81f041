//! `run_skill_script`. Its definition is here with any features, so that `Tool` is always the same.

use super::spec::{Parameter, ToolSpec, with_any_usable_skill};
use crate::skill::Skill;

pub(super) const TOOL: ToolSpec = ToolSpec {
    description: "Run a script that belongs to a skill, if the user agrees, and get its output. \
                  It gets no input. Give the user's files as absolute paths.",
    parameters: &[
        Parameter::Skill,
        Parameter::Text { name: "path", description: "The script's path as the skill gives it." },
        Parameter::ScriptArguments,
    ],
    can_answer: with_any_usable_skill,
    can_help: |view, state| view.usable_skills(state).any(Skill::has_served_resources),
    #[cfg(feature = "scripts")]
    call: super::script::call,
    #[cfg(not(feature = "scripts"))]
    call: |_, _, _| Err(super::arguments::invalid("No script can run here.".into())),
};
