//! What loaded skills say about the host's tools. Enforcing it is the host's job.

use std::collections::HashSet;
use std::fmt;

use skills_core::escape::terminal_line;
use skills_core::tool_list;
use skills_core::value::{Value, ValueKind};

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
        self.rules(disallowed_tools)
    }

    /// Ends the [allowed](Self::allowed_tools) and [disallowed](Self::disallowed_tools) tools of
    /// the skills that are loaded. Call it when the user sends their next message. The skills stay
    /// loaded, and loading one again renews its rules.
    pub fn end_turn(&mut self) {
        for active in &mut self.state.active {
            active.turn_ended = true;
            active.was_withheld = false;
            active.has_earlier_arguments = active.has_arguments();
        }
    }

    /// Names tools of the host that wait for a skill. Ask [`offers`](Self::offers) before each request.
    ///
    /// ```
    /// # use skills_runtime::{Registry, Skill};
    /// let skill = Skill::builder("tickets", "Files tickets.").allowed_tool("open_ticket").body("Go.");
    /// let registry = Registry::from_iter([skill.build()?]);
    /// let mut conversation = registry.conversation().with_deferred_tools(["open_ticket"]);
    /// assert!(!conversation.offers("open_ticket"));
    /// conversation.activate("tickets")?;
    /// assert!(conversation.offers("open_ticket"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_deferred_tools(
        mut self,
        tools: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.options.deferred_tools = tools.into_iter().map(Into::into).collect();
        self
    }

    /// Whether the host should send its `tool` now. A [deferred](Self::with_deferred_tools) one is
    /// offered while a loaded skill names it in `allowed-tools`, also after [`end_turn`](Self::end_turn).
    /// One that no skill names is always offered, as is any other tool. A skill that is disabled or
    /// filtered out still counts as naming its tools, which then stay away.
    #[must_use]
    pub fn offers(&self, tool: &str) -> bool {
        self.skills_awaited_by(tool).is_none()
    }

    /// The skills of which one must be loaded before `tool` is offered, if it is waiting.
    pub(super) fn skills_awaited_by(&self, tool: &str) -> Option<Vec<Skill>> {
        if !self.options.deferred_tools.contains(tool) {
            return None;
        }
        let view = self.view();
        let names_it =
            |skill: &Skill| skill.allowed_tools().any(|rule| stands_for(tool_of_rule(rule), tool));
        // `has_any` also sees a skill that is disabled or kept from a sub-agent, so that neither
        // unlocks its tools.
        if view.active().any(|(skill, _)| names_it(skill)) || !view.snapshot.has_any(&names_it) {
            return None;
        }
        Some(view.snapshot.skills().filter(|skill| names_it(skill)).cloned().collect())
    }

    /// Each tool that a skill names in `allowed-tools`, and that is not among the host's `tools`.
    /// Such a skill was probably written for another agent. `Bash(git *)` names `Bash`.
    #[must_use]
    pub fn missing_tools(
        &self,
        tools: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Vec<MissingTool> {
        let host_tools: Vec<String> = tools.into_iter().map(|tool| tool.as_ref().into()).collect();
        let mut missing = Vec::new();
        let view = self.view();
        for skill in view.snapshot.skills() {
            let mut seen = HashSet::new();
            for tool in skill.allowed_tools().map(tool_of_rule) {
                if seen.insert(tool)
                    && !self.handles(tool)
                    && !host_tools.iter().any(|own| stands_for(tool, own))
                {
                    missing.push(MissingTool { skill: skill.name().into(), tool: tool.into() });
                }
            }
        }
        missing
    }

    /// What `rules_of` gives for the skills that were loaded in this turn, each rule once.
    fn rules(&self, rules_of: impl Fn(&Skill) -> Vec<String>) -> Vec<String> {
        let view = self.view();
        let mut rules = Vec::new();
        for (skill, active) in view.active().filter(|(_, active)| !active.turn_ended) {
            let is_verbatim = active.arguments.is_none();
            let variables = |name: &str| view.variable(name, &view.directory(skill));
            for rule in rules_of(skill) {
                rules.push(if is_verbatim { rule } else { fill_variables(&rule, &variables) });
            }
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

/// The tools in the `disallowed-tools` of `skill`.
fn disallowed_tools(skill: &Skill) -> Vec<String> {
    let Some(value) = skill.frontmatter().get("disallowed-tools") else { return Vec::new() };
    if value.kind() == ValueKind::Null {
        return Vec::new();
    }
    if let Some(text) = value.as_str() {
        return tool_list::from_text(text);
    }
    let items: Vec<_> = value.items().filter_map(Value::as_str).collect();
    tool_list::from_list(&items.join(", "))
}

/// `Bash`, for the rule `Bash(git *)`.
fn tool_of_rule(rule: &str) -> &str {
    rule.split('(').next().unwrap_or(rule).trim()
}

/// Whether `name` stands for `tool`. `mcp__server` and `mcp__server__*` stand for each tool of a server.
fn stands_for(name: &str, tool: &str) -> bool {
    match name.split_once('*') {
        Some((start, end)) => tool.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => {
            tool.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with("__"))
        }
    }
}
