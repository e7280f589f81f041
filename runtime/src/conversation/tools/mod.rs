//! What the model's tools do. This file has what they share: reading the arguments of a call, and
//! cutting a text that is too long for one result.

pub(super) mod load;
mod locate;
pub(super) mod read;
#[cfg(feature = "scripts")]
pub(super) mod script;
pub(super) mod search;

use serde_json::Value;
use skills_core::spec::SKILL_MD;
use skills_core::text::head;

use super::options::Options;
use super::reply::{ToolError, invalid, quoted};
use super::tool::{ARGUMENTS, Tool};
use super::view::View;
use crate::skill::Skill;

/// What a model sent as the arguments of a tool.
pub(super) struct Arguments<'a>(&'a Value);

impl<'a> Arguments<'a> {
    /// Gemini leaves out the arguments of a call that has none.
    pub fn new(value: &'a Value) -> Result<Self, ToolError> {
        match value {
            Value::Object(_) | Value::Null => Ok(Self(value)),
            _ => Err(invalid("The arguments must be a JSON object.".into())),
        }
    }

    fn text(&self, key: &str) -> Result<&'a str, ToolError> {
        match &self.0[key] {
            Value::String(text) if !text.trim().is_empty() => Ok(text),
            Value::String(_) | Value::Null => {
                Err(invalid(format!("The `{key}` argument is required.")))
            }
            _ => Err(invalid(format!("The `{key}` argument must be a string."))),
        }
    }

    /// The skill that the call names, if the model may use it.
    fn skill<'v>(&self, view: &'v View) -> Result<&'v Skill, ToolError> {
        view.usable(self.text(&view.options.names.parameter)?)
    }

    /// The arguments for the skill itself, if any were given. Models also send a number for `"42"`.
    fn for_skill(&self, options: &Options) -> Result<Option<String>, ToolError> {
        if !options.substitutes {
            return Ok(None);
        }
        match &self.0[ARGUMENTS] {
            Value::Null => Ok(None),
            Value::Number(number) => Ok(Some(number.to_string())),
            Value::String(text) => Ok(Some(text.trim().into())),
            _ => Err(invalid(format!("The `{ARGUMENTS}` argument must be a string."))),
        }
    }

    /// Models also write a number as `"4096"` or `4096.0`.
    fn offset(&self) -> Result<usize, ToolError> {
        let offset = match &self.0["offset"] {
            Value::Null => Some(0),
            Value::String(text) => text.trim().parse().ok(),
            value => value.as_f64().and_then(whole_number),
        };
        offset.ok_or_else(|| {
            invalid("The `offset` argument must be a whole number, 0 or more.".into())
        })
    }
}

fn whole_number(number: f64) -> Option<usize> {
    if number >= 0.0 && number.fract() == 0.0 { Some(number as usize) } else { None }
}

/// Part of a text, and what to tell the model about the rest.
struct Page<'a> {
    content: &'a str,
    note: String,
    next_offset: Option<usize>,
}

impl Page<'_> {
    fn with_note(&self) -> String {
        [self.content, &self.note].concat()
    }
}

/// As much of `text` from `start` as fits in `room` bytes together with its note. `path` is what
/// the model must ask for to get the rest.
fn page<'a>(view: &View, path: &str, text: &'a str, start: usize, room: usize) -> Page<'a> {
    let size = text.len();
    if size - start <= room {
        return Page { content: &text[start..], note: String::new(), next_offset: None };
    }
    // The note is longest when its offset has the most digits.
    let longest_note = cut_note(view, path, size, size);
    let end = head(text, start + room.saturating_sub(longest_note.len())).len();
    Page {
        content: &text[start..end],
        note: cut_note(view, path, end, size),
        next_offset: Some(end),
    }
}

fn cut_note(view: &View, path: &str, end: usize, size: usize) -> String {
    let Some(tool) = view.options.tool(Tool::ReadResource) else {
        return format!("\n\n[Cut at byte {end} of {size}.]");
    };
    let is_filled_in = path == SKILL_MD && view.options.substitutes;
    let arguments = if is_filled_in { ", and any `arguments` as before" } else { "" };
    format!(
        "\n\n[Cut at byte {end} of {size}. To go on, call {tool} with path {} and offset {end}{arguments}.]",
        quoted(path)
    )
}
