//! `search_skills`.

use serde_json::json;

use super::arguments::ToolArguments;
use super::spec::{Parameter, ToolSpec, with_any_skill, with_any_undescribed_skill};
use super::summary::{fitting_lines, summary};
use crate::conversation::reply::{Output, ToolError};
use crate::conversation::state::State;
use crate::conversation::tool::Tool;
use crate::conversation::view::View;

const RESULTS: usize = 5;

pub(super) const TOOL: ToolSpec = ToolSpec {
    description: "Find the skills that suit a task.",
    parameters: &[Parameter::Text {
        name: "query",
        description: "Keywords for the task, in the language that the skills are written in.",
    }],
    can_answer: with_any_skill,
    can_help: with_any_undescribed_skill,
    call,
};

fn call(view: &View, _: &mut State, arguments: &ToolArguments) -> Result<Output, ToolError> {
    let hits = view.snapshot.search(arguments.text("query")?, RESULTS);
    let lines = fitting_lines(view, hits.iter().map(|hit| hit.skill()));
    let mut text = if lines.is_empty() {
        no_match(view)
    } else {
        format!("{}\n\n{}", heading(view), lines.join("\n"))
    };
    if lines.len() < hits.len() {
        text += &format!("\n\n[{} weaker matches did not fit.]", hits.len() - lines.len());
    }
    let mut skills = Vec::new();
    for hit in &hits[..lines.len()] {
        let mut summary = summary(hit.skill());
        summary["score"] = hit.score().into();
        skills.push(summary);
    }
    Ok(Output::new(text, json!({"skills": skills})))
}

fn no_match(view: &View) -> String {
    match view.options.tool(Tool::List) {
        Some(list) => format!("No skill matches. Try other words, or call {list} to see them all."),
        None => "No skill matches. Try other words.".into(),
    }
}

fn heading(view: &View) -> String {
    match view.options.tool(Tool::Load) {
        Some(load) => format!("Best matches first. Load one with {load}."),
        None => "Best matches first.".into(),
    }
}
