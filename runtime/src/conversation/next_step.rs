//! Ends each tool error with what to call next. Without that, a small model repeats its mistake.

use serde_json::Value;

use super::reply::{ErrorKind, ToolError, quoted};
use super::tool::Tool;
use super::view::View;
use crate::skill::Skill;

/// `error`, from calling `tool` with `arguments`, and the next step.
pub(super) fn add(error: ToolError, view: &View, tool: Tool, arguments: &Value) -> ToolError {
    let step = choose(error.kind(), view, tool, arguments);
    let room = view.options.result_bytes() - step.len() - " ".len();
    error.within(room).with_next_step(&step)
}

fn choose(kind: ErrorKind, view: &View, tool: Tool, arguments: &Value) -> String {
    let called = view.options.names.tool(tool);
    let parameter = &view.options.names.parameter;
    let skill = arguments[parameter].as_str().and_then(|name| view.usable(name).ok());
    let is_wrong_call = matches!(kind, ErrorKind::NotFound | ErrorKind::InvalidArguments);
    // A model that guesses at a skill's files has often not read its instructions yet.
    if is_wrong_call
        && matches!(tool, Tool::ReadResource | Tool::RunScript)
        && let Some(skill) = skill
        && view.state.get(skill.name()).is_none()
        && let Some(load) = view.options.tool(Tool::Load)
    {
        let name = quoted(skill.name());
        return format!("Call {load} with {parameter} {name} first, and follow what it returns.");
    }
    match (kind, skill) {
        (ErrorKind::NotFound, None) => for_unknown_skill(view),
        (ErrorKind::NotFound, Some(skill)) if !skill.has_served_resources() => {
            format!(
                "It has no other files, so do not call {called} for it. Follow its instructions."
            )
        }
        (ErrorKind::NotFound, Some(_)) => format!("Call {called} again with one of its paths."),
        (ErrorKind::InvalidArguments, _) => format!("Correct that, and call {called} again."),
        (ErrorKind::Unreadable, _) => {
            format!("Do not call {called} for it again. Go on without it, and tell the user.")
        }
        (ErrorKind::ScriptFailed, _) => {
            format!("Call {called} again if other arguments would help. If not, tell the user.")
        }
        // The message says it already.
        _ => String::new(),
    }
}

/// The next step for a model that named a skill which does not exist.
pub(super) fn for_unknown_skill(view: &View) -> String {
    let Some(load) = view.offered(Tool::Load).or_else(|| view.offered(Tool::ReadResource)) else {
        return "Go on without it.".into();
    };
    match view.offered(Tool::Search).or_else(|| view.offered(Tool::List)) {
        Some(finder) => {
            format!("Call {load} with one of those names, or {finder} to find another.")
        }
        None => format!("Call {load} with one of those names, or go on without a skill."),
    }
}

/// The error for a call of a tool that does not exist.
pub(super) fn unknown_tool(view: &View, name: &str) -> ToolError {
    let offered: Vec<_> = Tool::ALL.iter().filter_map(|&tool| view.offered(tool)).collect();
    let step = if offered.is_empty() {
        "Go on without it.".into()
    } else {
        format!("For a skill, call {}.", offered.join(" or "))
    };
    ToolError::new(ErrorKind::UnknownTool, format!("There is no tool {}. {step}", quoted(name)))
}

/// What to tell a model that called `tool` before it loaded one of `skills`.
pub(super) fn for_deferred_tool(view: &View, tool: &str, skills: &[Skill]) -> String {
    const MAX_NAMED: usize = 5;
    let tool = quoted(tool);
    // A skill that is hidden from the model is not given away.
    let offered = skills.iter().filter(|skill| skill.is_model_invocable());
    let names: Vec<_> = offered.take(MAX_NAMED).map(|skill| quoted(skill.name())).collect();
    let parameter = &view.options.names.parameter;
    match view.options.tool(Tool::Load) {
        Some(load) if !names.is_empty() => format!(
            "The tool {tool} comes with a skill. Call {load} with {parameter} {} first, and follow what it returns.",
            names.join(" or ")
        ),
        _ => format!("The tool {tool} is not available just now. Go on without it."),
    }
}
