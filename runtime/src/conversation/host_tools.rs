//! Which of the host's tools a skill names in `allowed-tools`.

use super::state::State;
use super::view::View;
use crate::skill::Skill;

impl View<'_> {
    /// The skills of which one must be loaded before `tool` is offered, if it is waiting.
    pub(super) fn skills_awaited_by(&self, state: &State, tool: &str) -> Option<Vec<&Skill>> {
        let names_it =
            |skill: &Skill| skill.allowed_tools().any(|rule| stands_for(tool_of_rule(rule), tool));
        if !self.options.deferred_tools.contains(tool) || self.active(state).any(names_it) {
            return None;
        }
        // To disable a skill, or to keep it from a sub-agent, must not unlock its tools.
        self.snapshot
            .has_any(&names_it)
            .then(|| self.snapshot.skills().filter(|skill| names_it(skill)).collect())
    }
}

/// `Bash`, for the rule `Bash(git *)`.
pub(super) fn tool_of_rule(rule: &str) -> &str {
    rule.split('(').next().unwrap_or(rule).trim()
}

/// Whether `name` stands for `tool`. `mcp__server` and `mcp__server__*` stand for each tool of a server.
pub(super) fn stands_for(name: &str, tool: &str) -> bool {
    match name.split_once('*') {
        Some((start, end)) => tool.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => {
            tool.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with("__"))
        }
    }
}
