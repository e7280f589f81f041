//! `list_skills` and `search_skills`, which give a line about each of several skills.

use serde_json::{Value, json};
use skills_core::escape::one_line;
use skills_core::text::head;

use super::Arguments;
use crate::conversation::reply::{Output, ToolError, invalid};
use crate::conversation::tool::Tool;
use crate::conversation::view::View;
use crate::skill::Skill;

/// Kept free for the heading and the closing note.
const FRAMING_BYTES: usize = 256;
const CUT_NOTE: &str = "… [cut to fit; the rest is in its SKILL.md]";

const SEARCH_RESULTS: usize = 5;

pub fn list(view: &View, arguments: &Arguments) -> Result<Output, ToolError> {
    let offset = arguments.offset()?;
    let count = view.snapshot.offered().count();
    if offset >= count {
        return Err(invalid(format!(
            "The offset {offset} is past the last of the {count} skills."
        )));
    }
    let lines = fitting_lines(view, view.snapshot.offered().skip(offset));
    let end = offset + lines.len();
    let next_offset = if end < count { Some(end) } else { None };
    let mut text = format!("{count} skill(s) registered:\n\n{}", lines.join("\n"));
    if let Some(next) = next_offset {
        text += &format!(
            "\n\n[{} more. To go on, call {} with offset {next}.]",
            count - next,
            view.options.names.tool(Tool::List)
        );
    }
    let skills: Vec<_> =
        view.snapshot.offered().skip(offset).take(lines.len()).map(summary).collect();
    Ok(Output::new(text, json!({"count": count, "skills": skills, "next_offset": next_offset})))
}

pub fn search(view: &View, arguments: &Arguments) -> Result<Output, ToolError> {
    let hits = view.snapshot.search(arguments.text("query")?, SEARCH_RESULTS);
    let lines = fitting_lines(view, hits.iter().map(|hit| hit.skill()));
    let mut text = if lines.is_empty() {
        let list = view.options.tool(Tool::List);
        let or_list = list.map(|list| format!(", or call {list} to see them all"));
        format!("No skill matches. Try other words{}.", or_list.unwrap_or_default())
    } else {
        let load = view.options.tool(Tool::Load).map(|load| format!(" Load one with {load}."));
        format!("Best matches first.{}\n\n{}", load.unwrap_or_default(), lines.join("\n"))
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

/// A line for each skill, while they fit in a result. There is always one for the first.
fn fitting_lines<'a>(view: &View, skills: impl Iterator<Item = &'a Skill>) -> Vec<String> {
    let mut room = view.options.result_bytes() - FRAMING_BYTES;
    let mut lines = Vec::new();
    for skill in skills {
        let mut line = format!(
            "- {} ({}): {}",
            one_line(skill.name()),
            skill.origin(),
            one_line(&skill.catalog_entry().description)
        );
        if line.len() >= room && lines.is_empty() {
            line.truncate(head(&line, room - CUT_NOTE.len() - 1).len());
            line += CUT_NOTE;
        }
        let Some(left) = room.checked_sub(line.len() + 1) else { break };
        room = left;
        lines.push(line);
    }
    lines
}

fn summary(skill: &Skill) -> Value {
    json!({"name": skill.name(), "description": skill.description(), "origin": skill.origin().to_string()})
}
