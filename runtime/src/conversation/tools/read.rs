//! `read_skill_resource`.

use std::borrow::Cow;

use imagesize::ImageSize;
use serde_json::json;
use skills_core::escape::one_line;
use skills_core::spec::SKILL_MD;
use skills_core::text::head;

use super::locate::{LocatedFile, locate};
use super::{Arguments, page};
use crate::conversation::reply::{
    ErrorKind, Image, Output, SAFE_SIDE, ToolError, invalid, quoted, size_above,
};
use crate::conversation::state::ActiveSkill;
use crate::conversation::view::View;
use crate::skill::resource::as_text;
use crate::skill::{Resource, Skill};

pub fn read(view: &View, arguments: &Arguments) -> Result<Output, ToolError> {
    let name = arguments.text(&view.options.names.parameter)?;
    let asked = arguments.text("path")?;
    let offset = arguments.offset()?;
    let named_skill = view.usable(name)?;
    let LocatedFile { skill, file } = locate(view, named_skill, asked, offset)?;
    let path = file.map_or(SKILL_MD, |file| file.path());
    let bytes = match file {
        Some(file) => read_file(file)?,
        None => Cow::Owned(skill_md_as_loaded(view, skill, arguments)?.into_bytes()),
    };
    let Some(text) = as_text(&bytes) else {
        return Ok(describe_binary(view, skill, path, &bytes));
    };

    let size = text.len();
    if offset > size {
        return Err(invalid(format!(
            "The offset {offset} is past the end of {}, which has {size} bytes.",
            quoted(path)
        )));
    }
    // The offset may be inside a character.
    let start = head(text, offset).len();
    // The next call names the same skill as this one, so its path must start there too.
    let next_path = if skill.name() == named_skill.name() { path } else { asked };
    let active = view
        .state
        .get(skill.name())
        .filter(|active| file.is_none() && (active.by_user || active.has_earlier_arguments));
    let note = active.map_or("", ActiveSkill::note);
    let page = page(view, next_path, text, start, view.options.result_bytes() - note.len());
    // Some providers refuse an empty result.
    let shown = if page.content.is_empty() {
        format!("[End of file, at {size} bytes.]")
    } else {
        [note, &page.with_note()].concat()
    };
    let data = json!({
        "name": skill.name(),
        "path": path,
        "size": size,
        "binary": false,
        "content": page.content,
        "offset": start,
        "next_offset": page.next_offset,
    });
    Ok(Output::new(shown, data))
}

fn read_file(file: Resource<'_>) -> Result<Cow<'_, [u8]>, ToolError> {
    file.read().map_err(|error| {
        let cause = error.to_string();
        let message = format!("{} cannot be read: {}.", quoted(file.path()), one_line(&cause));
        ToolError::new(ErrorKind::Unreadable, message)
    })
}

/// The offsets of a body that was cut are in the text as it was loaded, with the same arguments.
fn skill_md_as_loaded(
    view: &View,
    skill: &Skill,
    arguments: &Arguments,
) -> Result<String, ToolError> {
    let given = arguments.for_skill(view.options)?;
    let skill_arguments = match view.state.get(skill.name()) {
        Some(active) => active.arguments.clone(),
        None => given.or(view.options.default_arguments()),
    };
    // Finding the folder may write it, and only a body that is filled in needs it.
    let directory = if skill_arguments.is_some() { view.directory(skill) } else { None };
    Ok(view.text(skill, skill_arguments.as_deref(), &directory).into_owned())
}

/// Says what the file is and where. If it is an image, that is sent along.
fn describe_binary(view: &View, skill: &Skill, path: &str, bytes: &[u8]) -> Output {
    let size = bytes.len();
    let what = match size_above(SAFE_SIDE, bytes) {
        Some(ImageSize { width, height }) => {
            format!("an image of {width} by {height} pixels, which is too large to show")
        }
        None => format!("a binary file of {size} bytes, so it cannot be shown as text"),
    };
    let mut text = format!("{} is {what}.", quoted(path));
    if let Some(Ok(dir)) = view.directory(skill) {
        let place = format!(" It is at {}", one_line(&dir.join(path).to_string_lossy()));
        if text.len() + place.len() <= view.options.result_bytes() {
            text += &place;
        }
    }
    Output {
        text,
        data: json!({"name": skill.name(), "path": path, "size": size, "binary": true}),
        image: Image::of(bytes, format!("{} is this image.", quoted(path))),
    }
}
