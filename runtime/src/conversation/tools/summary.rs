//! A line about each of several skills.

use serde_json::{Value, json};
use skills_core::escape::one_line;
use skills_core::text::head;

use crate::conversation::view::View;
use crate::skill::Skill;

/// Kept free for the heading and the closing note.
const FRAMING_BYTES: usize = 256;
const CUT_NOTE: &str = "… [cut to fit; the rest is in its SKILL.md]";

/// A line for each skill, while they fit in a result. There is always one for the first.
pub(super) fn fitting_lines<'a>(
    view: &View,
    skills: impl Iterator<Item = &'a Skill>,
) -> Vec<String> {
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

pub(super) fn summary(skill: &Skill) -> Value {
    json!({"name": skill.name(), "description": skill.description(), "origin": skill.origin().to_string()})
}
