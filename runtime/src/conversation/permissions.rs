//! What loaded skills say about the host's tools. Enforcing it is the host's job.

use std::collections::HashSet;
use std::fmt;

use skills_core::escape::terminal_line;

use super::chat::Conversation;
use super::substitution::fill_variables;
use crate::skill::Skill;

impl Conversation {
    /// The `allowed-tools` of the skills that were loaded in this turn, each once. A skill that was
    /// loaded with substitution has its variables filled in here too.
    #[must_use]
    pub fn allowed_tools(&self) -> Vec<String> {
        self.rules(|skill| skill.allowed_tools().map(String::from).collect())
    }

    /// The same for `disallowed-tools`: the tools to withhold until the turn ends.
    #[must_use]
    pub fn disallowed_tools(&self) -> Vec<String> {
        self.rules(Skill::disallowed_tools)
    }

    /// Ends the [allowed](Self::allowed_tools) and [disallowed](Self::disallowed_tools) tools of
    /// the skills that are loaded. Call it when the user sends their next message. The skills stay
    /// loaded, and loading one again renews its rules.
    pub fn end_turn(&mut self) {
        self.state.active.iter_mut().for_each(|active| active.turn_ended = true);
    }

    /// Each tool that a skill names in `allowed-tools`, and that is not among the host's `tools`.
    /// Such a skill was probably written for another agent. `Bash(git *)` names `Bash`.
    #[must_use]
    pub fn missing_tools(
        &self,
        tools: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Vec<MissingTool> {
        let own: Vec<String> = tools.into_iter().map(|tool| tool.as_ref().into()).collect();
        let has = |named: &str| {
            // `mcp__server` and `mcp__server__*` stand for each tool of a server.
            let start =
                named.split_once('*').map_or(format!("{named}__"), |(start, _)| start.into());
            self.handles(named) || own.iter().any(|tool| tool == named || tool.starts_with(&start))
        };
        let mut missing = Vec::new();
        let view = self.view();
        for skill in view.snapshot.skills() {
            let mut seen = HashSet::new();
            let named =
                skill.allowed_tools().map(|rule| rule.split('(').next().unwrap_or(rule).trim());
            let lacking = named.filter(|tool| seen.insert(*tool) && !has(tool));
            missing.extend(
                lacking.map(|tool| MissingTool { skill: skill.name().into(), tool: tool.into() }),
            );
        }
        missing
    }

    fn rules(&self, of: impl Fn(&Skill) -> Vec<String>) -> Vec<String> {
        let (view, mut rules) = (self.view(), Vec::new());
        for skill in view.active(&self.state) {
            let Some(active) = self.state.get(skill.name()).filter(|active| !active.turn_ended)
            else {
                continue;
            };
            let variables = |name: &str| {
                active.arguments.as_ref()?;
                view.variable(name, &view.directory(&self.state, skill))
            };
            rules.extend(of(skill).iter().map(|rule| fill_variables(rule, &variables)));
        }
        let mut seen = HashSet::new();
        rules.retain(|rule| seen.insert(rule.clone()));
        rules
    }
}

/// A tool that a skill names and the host lacks. It displays as a line for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MissingTool {
    skill: String,
    tool: String,
}

impl MissingTool {
    /// The skill's name.
    #[must_use]
    pub fn skill(&self) -> &str {
        &self.skill
    }

    /// The tool's name.
    #[must_use]
    pub fn tool(&self) -> &str {
        &self.tool
    }
}

impl fmt::Display for MissingTool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { skill, tool } = self;
        f.write_str(&terminal_line(&format!(
            "the skill `{skill}` names the tool `{tool}`, which is not here"
        )))
    }
}
