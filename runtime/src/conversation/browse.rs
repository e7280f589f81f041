//! `list_skills` and `search_skills`.

use serde_json::{Value, json};
use skills_core::escape::one_line;

use super::arguments::invalid;
use super::{Conversation, Output, Tool, ToolError};
use crate::Skill;
use crate::registry::Snapshot;

const SEARCH_RESULTS: usize = 5;
/// Kept free for the heading and the closing note.
const FRAMING_BYTES: usize = 256;
const CUT_NOTE: &str = "… [cut to fit; the rest is in its SKILL.md]";

impl Conversation {
    pub(super) fn list(&self, snapshot: &Snapshot, offset: usize) -> Result<Output, ToolError> {
        let count = snapshot.offered().count();
        if offset >= count {
            return Err(invalid(format!(
                "The offset {offset} is past the last of the {count} skills."
            )));
        }
        let lines = self.fitting_lines(snapshot.offered().skip(offset));
        let next_offset = Some(offset + lines.len()).filter(|&next| next < count);
        let mut text = format!("{count} skill(s) registered:\n\n{}", lines.join("\n"));
        if let Some(next) = next_offset {
            text += &format!(
                "\n\n[{} more. To go on, call {} with offset {next}.]",
                count - next,
                self.names.tool(Tool::List)
            );
        }
        let skills: Vec<_> =
            snapshot.offered().skip(offset).take(lines.len()).map(summary).collect();
        Ok(Output {
            text,
            data: json!({"count": count, "skills": skills, "next_offset": next_offset}),
        })
    }

    pub(super) fn search(&self, snapshot: &Snapshot, query: &str) -> Output {
        let hits = snapshot.search(query, SEARCH_RESULTS);
        let lines = self.fitting_lines(hits.iter().map(|hit| hit.skill()));
        let mut text = match lines.is_empty() {
            true => format!(
                "No skill matches. Try other words, or call {} to see them all.",
                self.names.tool(Tool::List)
            ),
            false => format!(
                "Best matches first. Load one with {}.\n\n{}",
                self.names.tool(Tool::Load),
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
        Output { text, data: json!({"skills": scored.collect::<Vec<_>>()}) }
    }

    /// A line for each skill, while they fit in a result. There is always one for the first.
    fn fitting_lines<'a>(&self, skills: impl Iterator<Item = &'a Skill>) -> Vec<String> {
        let mut room = self.result_bytes - FRAMING_BYTES;
        let mut lines = Vec::new();
        for skill in skills {
            let mut line = format!(
                "- {} ({}): {}",
                one_line(skill.name()),
                skill.origin(),
                one_line(skill.description())
            );
            if line.len() >= room && lines.is_empty() {
                line.truncate(line.floor_char_boundary(room - CUT_NOTE.len() - 1));
                line += CUT_NOTE;
            }
            let Some(left) = room.checked_sub(line.len() + 1) else { break };
            room = left;
            lines.push(line);
        }
        lines
    }
}

fn summary(skill: &Skill) -> Value {
    json!({"name": skill.name(), "description": skill.description(), "origin": skill.origin().to_string()})
}
