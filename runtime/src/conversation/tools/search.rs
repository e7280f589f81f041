//! `search_skills`.

use serde_json::json;

use super::arguments::Arguments;
use super::spec::{Parameter, Spec, with_any_skill, with_any_undescribed_skill};
use super::summary::{fitting_lines, summary};
use crate::conversation::options::{LIST, LOAD, SEARCH};
use crate::conversation::reply::{Output, ToolError};
use crate::conversation::state::State;
use crate::conversation::view::View;

const RESULTS: usize = 5;

pub(super) const TOOL: Spec = Spec {
    name: SEARCH,
    description: "Find the skills that suit a task.",
    parameters: &[Parameter::Text {
        name: "query",
        description: "Keywords for the task, in the language that the skills are written in.",
    }],
    can_answer: with_any_skill,
    can_help: with_any_undescribed_skill,
    call,
};

fn call(view: &View, _: &mut State, arguments: &Arguments) -> Result<Output, ToolError> {
    let hits = view.snapshot.search(arguments.text("query")?, RESULTS);
    let lines = fitting_lines(view, hits.iter().map(|hit| hit.skill()));
    let mut text = if lines.is_empty() {
        let list = view.options.tool(LIST).map(|tool| format!(", or call {tool} to see them all"));
        format!("No skill matches. Try other words{}.", list.unwrap_or_default())
    } else {
        let load = view.options.tool(LOAD).map(|tool| format!(" Load one with {tool}."));
        format!("Best matches first.{}\n\n{}", load.unwrap_or_default(), lines.join("\n"))
    };
    if lines.len() < hits.len() {
        text += &format!("\n\n[{} weaker matches did not fit.]", hits.len() - lines.len());
    }
    let scored = hits.iter().take(lines.len()).map(|hit| {
        let mut summary = summary(hit.skill());
        summary["score"] = hit.score().into();
        summary
    });
    Ok(Output::new(text, json!({"skills": scored.collect::<Vec<_>>()})))
}
