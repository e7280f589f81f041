//! `read_skill_resource`.

use std::borrow::Cow;

use imagesize::ImageSize;
use serde_json::json;
use skills_core::escape::one_line;
use skills_core::spec::SKILL_MD;
use skills_core::text::head;

use super::arguments::{Arguments, invalid};
use super::locate::{Found, locate};
use super::spec::{Parameter, Spec, with_any_usable_skill};
use crate::conversation::image::{Image, excess_size};
use crate::conversation::options::READ;
use crate::conversation::reply::{ErrorKind, Output, ToolError, quoted};
use crate::conversation::state::State;
use crate::conversation::view::View;
use crate::skill::resource::as_text;

pub(super) const TOOL: Spec = Spec {
    name: READ,
    description: "Read a file that belongs to a skill.",
    parameters: &[
        Parameter::Skill,
        Parameter::Text { name: "path", description: "The file's path as the skill gives it." },
        Parameter::Offset { description: "The byte to go on from, as an earlier result gave it." },
        // A server that keeps no state needs them again for the rest of a long body.
        Parameter::SkillArguments,
    ],
    can_answer: with_any_usable_skill,
    can_help,
    call,
};

/// It also gives the rest of a body that does not fit in a result, half of which may be the frame.
fn can_help(view: &View, state: &State) -> bool {
    // A host's wrapper may escape a byte as six, as in `&quot;`.
    let growth = if view.options.envelope.is_some() { 6 } else { 1 };
    view.usable_skills(state).any(|skill| {
        skill.served_resources().next().is_some()
            || !skill.shared().is_empty()
            || skill.text().len() * growth > view.options.result_bytes / 2
    })
}

/// Part of a text, and what to tell the model about the rest.
pub(super) struct Page<'a> {
    pub content: &'a str,
    pub note: String,
    pub next_offset: Option<usize>,
}

fn call(view: &View, state: &mut State, arguments: &Arguments) -> Result<Output, ToolError> {
    let (name, asked) = (arguments.text(&view.options.names.parameter)?, arguments.text("path")?);
    let offset = arguments.offset()?;
    let named = view.usable(state, name)?;
    let Found { skill, file } = locate(view, state, named, asked)?;
    let path = file.map_or(SKILL_MD, |file| file.path());
    let bytes = match file {
        Some(file) => file.read().map_err(|error| {
            ToolError::new(
                ErrorKind::Unreadable,
                format!("{} cannot be read: {}.", quoted(path), one_line(&error.to_string())),
            )
        })?,
        None => {
            // The offsets of a body that was cut are in the text as it was loaded.
            let loaded = state.get(skill.name()).map(|active| active.arguments.clone());
            let given =
                arguments.for_skill(view.options)?.or(view.options.substitutes.then(String::new));
            let arguments = loaded.unwrap_or(given);
            let directory = arguments.as_ref().and_then(|_| view.directory(state, skill));
            Cow::Owned(view.text(skill, arguments.as_deref(), &directory).into_owned().into())
        }
    };
    let size = bytes.len();
    let Some(text) = as_text(&bytes) else {
        let what = match excess_size(&bytes) {
            Some(ImageSize { width, height }) => {
                format!("an image of {width} by {height} pixels, which is too large to show")
            }
            None => format!("a binary file of {size} bytes, so it cannot be shown as text"),
        };
        let mut text = format!("{} is {what}.", quoted(path));
        if let Some(Ok(dir)) = view.directory(state, skill) {
            let place = format!(" It is at {}", one_line(&dir.join(path).to_string_lossy()));
            text.extend(
                Some(place).filter(|place| text.len() + place.len() <= view.options.result_bytes),
            );
        }
        return Ok(Output {
            text,
            data: json!({"name": skill.name(), "path": path, "size": size, "binary": true}),
            image: Image::of(&bytes, format!("{} is this image.", quoted(path))),
        });
    };
    if offset > size {
        return Err(invalid(format!(
            "The offset {offset} is past the end of {}, which has {size} bytes.",
            quoted(path)
        )));
    }
    let offset = head(text, offset).len();
    // The next call names the same skill as this one, so its path must start there too.
    let again = if skill.name() == named.name() { path } else { asked };
    let Page { content, note, next_offset } =
        page(view, again, text, offset, view.options.result_bytes);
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
        image: None,
    })
}

/// As much of `text` from `start` as fits in `room` bytes together with its note.
pub(super) fn page<'a>(
    view: &View,
    path_in_skill: &str,
    text: &'a str,
    start: usize,
    room: usize,
) -> Page<'a> {
    if text.len() - start <= room {
        return Page { content: &text[start..], note: String::new(), next_offset: None };
    }
    let (path, size) = (quoted(path_in_skill), text.len());
    let is_filled = path_in_skill == SKILL_MD && view.options.takes_arguments();
    let again = if is_filled { ", and any `arguments` as before" } else { "" };
    let note = |end| match view.options.tool(READ) {
        Some(tool) => format!(
            "\n\n[Cut at byte {end} of {size}. To go on, call {tool} with path {path} and offset {end}{again}.]"
        ),
        None => format!("\n\n[Cut at byte {end} of {size}.]"),
    };
    let end = head(text, start + room.saturating_sub(note(size).len())).len();
    Page { content: &text[start..end], note: note(end), next_offset: Some(end) }
}
