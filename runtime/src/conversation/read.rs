//! `read_skill_resource`.

use std::borrow::Cow;

use serde_json::json;
use skills_core::escape::one_line;
use skills_core::spec::SKILL_MD;

use super::arguments::invalid;
use super::load::no_such_skill;
use super::reply::quoted;
use super::{Conversation, ErrorKind, Output, Tool, ToolError};
use crate::Skill;
use crate::registry::Snapshot;
use crate::skill::as_text;

/// Part of a text, and what to tell the model about the rest.
pub(super) struct Page<'a> {
    pub content: &'a str,
    pub note: String,
    pub next_offset: Option<usize>,
}

impl Conversation {
    /// The skill called `name`, if the model may use its files: it is offered, or the user
    /// activated it. Look skills up with this in a tool of your own, such as one that runs scripts.
    ///
    /// # Errors
    ///
    /// If there is no such skill. The message does not give away one that is hidden.
    pub fn usable_skill(&self, name: &str) -> Result<Skill, ToolError> {
        self.usable(&self.registry.snapshot(), name).cloned()
    }

    fn usable<'a>(&self, snapshot: &'a Snapshot, name: &str) -> Result<&'a Skill, ToolError> {
        let is_active =
            |skill: &Skill| self.active_in(snapshot).any(|active| active.name() == skill.name());
        let skill = snapshot.get(name.trim());
        skill
            .filter(|skill| skill.is_model_invocable() || is_active(skill))
            .ok_or_else(|| no_such_skill(name, snapshot.offered()))
    }

    pub(super) fn read(
        &self,
        snapshot: &Snapshot,
        name: &str,
        path: &str,
        offset: usize,
    ) -> Result<Output, ToolError> {
        let skill = self.usable(snapshot, name)?;
        // The path is only ever compared with the checked list. It is never joined to a folder.
        let path = path.strip_prefix("./").unwrap_or(path);
        let bytes = match skill.resource(path) {
            Some(resource) => resource.read().map_err(|error| {
                ToolError::new(
                    ErrorKind::Unreadable,
                    format!("{} cannot be read: {error}.", quoted(path)),
                )
            })?,
            None if path == SKILL_MD => Cow::Borrowed(skill.text().as_bytes()),
            None => return Err(no_such_file(skill, path)),
        };
        let size = bytes.len();
        let Some(text) = as_text(&bytes) else {
            let mut text = format!(
                "{} is a binary file of {size} bytes, so it cannot be shown as text.",
                quoted(path)
            );
            if let Some(Ok(dir)) = self.directory(skill) {
                let place = format!(" It is at {}", one_line(&dir.join(path).to_string_lossy()));
                text.extend(
                    Some(place).filter(|place| text.len() + place.len() <= self.result_bytes),
                );
            }
            return Ok(Output {
                text,
                data: json!({"name": skill.name(), "path": path, "size": size, "binary": true}),
            });
        };
        if offset > size {
            return Err(invalid(format!(
                "The offset {offset} is past the end of {}, which has {size} bytes.",
                quoted(path)
            )));
        }
        let offset = text.floor_char_boundary(offset);
        let Page { content, note, next_offset } = self.page(path, text, offset, self.result_bytes);
        Ok(Output {
            // Some providers refuse an empty result.
            text: if content.is_empty() {
                format!("[End of file, at {size} bytes.]")
            } else {
                [content, &note].concat()
            },
            data: json!({
                "name": skill.name(),
                "path": path,
                "size": size,
                "binary": false,
                "content": content,
                "offset": offset,
                "next_offset": next_offset,
            }),
        })
    }

    /// As much of `text` from `start` as fits in `room` bytes together with its note.
    pub(super) fn page<'a>(
        &self,
        path: &str,
        text: &'a str,
        start: usize,
        room: usize,
    ) -> Page<'a> {
        if text.len() - start <= room {
            return Page { content: &text[start..], note: String::new(), next_offset: None };
        }
        let (tool, path, size) = (self.names.tool(Tool::ReadResource), quoted(path), text.len());
        let note = |end| {
            format!(
                "\n\n[Cut at byte {end} of {size}. To go on, call {tool} with path {path} and offset {end}.]"
            )
        };
        let end = text.floor_char_boundary(start + room.saturating_sub(note(size).len()));
        Page { content: &text[start..end], note: note(end), next_offset: Some(end) }
    }
}

fn no_such_file(skill: &Skill, path: &str) -> ToolError {
    let paths = skill.resources().map(|file| file.path());
    let folder = format!("{}/", path.trim_end_matches('/'));
    let inside = paths.clone().filter(|path| path.starts_with(&folder));
    if inside.clone().next().is_some() {
        return ToolError::not_found(
            &format!("{} is a folder. Name a file in it.", quoted(path)),
            path,
            inside,
        );
    }
    let statement = format!("The skill {} has no file {}.", quoted(skill.name()), quoted(path));
    ToolError::not_found(&statement, path, paths.chain([SKILL_MD]))
}
