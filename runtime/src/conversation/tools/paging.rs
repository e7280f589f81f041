//! Cuts a text that is too long for one result.

use skills_core::spec::SKILL_MD;
use skills_core::text::head;

use crate::conversation::reply::quoted;
use crate::conversation::tool::Tool;
use crate::conversation::view::View;

/// Part of a text, and what to tell the model about the rest.
pub(super) struct ResultPage<'a> {
    pub content: &'a str,
    pub note: String,
    pub next_offset: Option<usize>,
}

impl ResultPage<'_> {
    pub fn with_note(&self) -> String {
        [self.content, &self.note].concat()
    }
}

/// As much of `text` from `start` as fits in `room` bytes together with its note. `path` is what
/// the model must ask for to get the rest.
pub(super) fn page<'a>(
    view: &View,
    path: &str,
    text: &'a str,
    start: usize,
    room: usize,
) -> ResultPage<'a> {
    let size = text.len();
    if size - start <= room {
        return ResultPage { content: &text[start..], note: String::new(), next_offset: None };
    }
    // The note is longest when its offset has the most digits.
    let longest_note = cut_note(view, path, size, size);
    let end = head(text, start + room.saturating_sub(longest_note.len())).len();
    ResultPage {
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
