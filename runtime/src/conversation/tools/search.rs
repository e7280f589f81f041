//! `search_skills`.

use serde_json::json;

use super::arguments::Arguments;
use super::spec::{Parameter, Spec, with_any_skill};
use super::summary::{fitting_lines, summary};
use super::{list, load};
use crate::conversation::reply::{Output, ToolError};
use crate::conversation::state::State;
use crate::conversation::view::View;

const RESULTS: usize = 5;

pub(super) const TOOL: Spec = Spec {
    name: "search_skills",
    description: "Find the skills that suit a task.",
    parameters: &[Parameter::Text { name: "query", description: "The task, in a few words." }],
    is_offered: with_any_skill,
    call,
};

fn call(view: &View, _: &mut State, arguments: &Arguments) -> Result<Output, ToolError> {
    let hits = view.snapshot.search(arguments.text("query")?, RESULTS);
    let lines = fitting_lines(view, hits.iter().map(|hit| hit.skill()));
    let mut text = match lines.is_empty() {
        true => format!(
            "No skill matches. Try other words, or call {} to see them all.",
            view.options.names.of(list::TOOL.name)
        ),
        false => format!(
            "Best matches first. Load one with {}.\n\n{}",
            view.options.names.of(load::TOOL.name),
            lines.join("\n")
        ),
    };
    if lines.len() < hits.len() {
        text += &format!("\n\n[{} weaker matches did not fit.]", hits.len() - lines.len());
    }
    let scored = hits.iter().take(lines.len()).map(|hit| {
        let mut summary = summary(hit.skill());
        summary["score"] = hit.score().into();
        summary
    });
    Ok(Output { text, data: json!({"skills": scored.collect::<Vec<_>>()}) })
}
