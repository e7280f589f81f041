//! `load_skill`: whether the model gets the text again, and what each layout puts around the body.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use serde_json::{Value, json};
use skills_core::escape::{one_line, xml, xml_attribute};
use skills_core::spec::SKILL_MD;
use skills_core::text::{head, shorten};

use super::{Arguments, Page, page};
use crate::conversation::options::{Envelope, Layout};
use crate::conversation::reply::{Output, ToolError, quoted};
use crate::conversation::state::{ActiveSkill, fingerprint};
use crate::conversation::tool::Tool;
use crate::conversation::view::{Directory, View};
use crate::skill::Skill;

/// Only a name that breaks the specification is longer, and a result must have room for its body.
const MAX_NAME: usize = 64;
/// Kept free for the tags around a skill's details.
const DETAILS_TAG_BYTES: usize = 50;
const CUT_NOTE: &str = "\n... (cut to fit; the frontmatter is in SKILL.md)";

/// The result, and what the conversation is to remember of the skill.
pub fn load(view: &View, arguments: &Arguments) -> Result<(Output, ActiveSkill), ToolError> {
    let skill = arguments.skill(view)?;
    let loaded = LoadedSkill::new(view, skill, state_after_load(view, skill, arguments)?);
    let active = &loaded.active;
    if let Some(earlier) = view.state.get(skill.name())
        && earlier.fingerprint == active.fingerprint
        && earlier.arguments == active.arguments
        && !earlier.was_withheld
    {
        let withheld = ActiveSkill {
            // The host may have dropped the text without telling us, so the model can insist.
            was_withheld: true,
            turn_ended: active.turn_ended,
            has_earlier_arguments: active.has_earlier_arguments,
            ..earlier.clone()
        };
        return Ok((already_loaded(view, active), withheld));
    }
    Ok(loaded.present())
}

fn already_loaded(view: &View, active: &ActiveSkill) -> Output {
    let name = quoted(&active.name);
    let note = active.note();
    let load = view.options.names.tool(Tool::Load);
    let text = format!(
        "{note}The skill {name} is already loaded. Follow its instructions above. Only if they are gone, call {load} again."
    );
    Output::new(text, json!({"name": active.name, "already_loaded": true}))
}

/// What the conversation is to remember of `skill` once the model has loaded it, but for the
/// fingerprint.
fn state_after_load(
    view: &View,
    skill: &Skill,
    call: &Arguments,
) -> Result<ActiveSkill, ToolError> {
    let from_model = call.for_skill(view.options)?;
    let called_for_by_user = view.state.get(skill.name()).filter(|earlier| earlier.by_user);
    if let Some(earlier) = called_for_by_user {
        // Only the user can give a user-only skill other arguments, or renew its pre-approvals.
        if !skill.is_model_invocable() {
            return Ok(earlier.clone());
        }
        if keeps_arguments(earlier, from_model.as_deref()) {
            return Ok(ActiveSkill { turn_ended: false, ..earlier.clone() });
        }
    }
    let has_models_arguments = from_model.as_ref().is_some_and(|text| !text.is_empty());
    let arguments = from_model.or(view.options.default_arguments());
    let by_user = called_for_by_user.is_some();
    Ok(ActiveSkill { by_user, has_models_arguments, ..ActiveSkill::new(skill.name(), arguments) })
}

/// Whether the arguments of a skill that the user called for still hold, when the model loads it too.
fn keeps_arguments(earlier: &ActiveSkill, from_model: Option<&str>) -> bool {
    match from_model {
        None => true,
        // With an empty string the model takes back its own arguments, but never the user's.
        Some("") => !earlier.has_models_arguments,
        Some(_) => false,
    }
}

/// All that goes into the result of loading a skill.
pub struct LoadedSkill<'a> {
    view: &'a View<'a>,
    skill: &'a Skill,
    /// Its `SKILL.md`, with any arguments filled in.
    text: Cow<'a, str>,
    directory: Directory,
    active: ActiveSkill,
}

/// What a layout puts around a body.
struct Frame {
    before: String,
    /// Where the text to show is in the `SKILL.md`.
    body: Range<usize>,
    after: String,
}

impl<'a> LoadedSkill<'a> {
    /// `skill`, filled in with the arguments of `active`, which gets its fingerprint here.
    pub fn new(view: &'a View, skill: &'a Skill, mut active: ActiveSkill) -> Self {
        let directory = view.directory(skill);
        let text = view.text(skill, active.arguments.as_deref(), &directory);
        active.fingerprint = fingerprint(skill, &text, folder(&directory));
        Self { view, skill, text, directory, active }
    }

    /// The result with the skill's text, and what the conversation is to remember of the skill.
    pub fn present(self) -> (Output, ActiveSkill) {
        let note = self.active.note();
        let limit = self.view.options.result_bytes() - note.len();
        let (shown, page) = match &self.view.options.envelope {
            Some(envelope) => self.in_envelope(envelope, limit),
            None => self.in_layout(limit),
        };
        let output = Output::new([note, &shown].concat(), self.data(&page));
        (output, ActiveSkill { was_withheld: false, ..self.active })
    }

    fn data(&self, page: &Page) -> Value {
        let skill = self.skill;
        let listed = skill.served_resources().take(self.view.options.listed_resources);
        let resources: Vec<_> = listed.map(|file| file.path()).collect();
        json!({
            "name": skill.name(),
            "already_loaded": false,
            "description": skill.description(),
            "origin": skill.origin().to_string(),
            "directory": folder(&self.directory).map(Path::to_string_lossy),
            "allowed_tools": skill.allowed_tools().collect::<Vec<_>>(),
            "compatibility": skill.compatibility(),
            "more_resources": skill.served_resources().count() - resources.len(),
            "resources": resources,
            "content": page.content,
            "next_offset": page.next_offset,
        })
    }

    /// The result's text, and the part of the body that is in it. The model gets the rest of a long
    /// body by reading `SKILL.md` from an offset.
    fn in_layout(&self, limit: usize) -> (String, Page<'_>) {
        let frame_room = limit / 2;
        let frame = match self.view.options.layout {
            Layout::Tagged => self.tagged_frame(frame_room),
            Layout::Provenance => self.provenance_frame(frame_room),
            Layout::Strands => self.strands_frame(frame_room),
        };
        let room = limit.saturating_sub(frame.before.len() + frame.after.len());
        let page = page(self.view, SKILL_MD, &self.text[..frame.body.end], frame.body.start, room);
        ([&frame.before, page.content, &page.note, &frame.after].concat(), page)
    }

    /// As `in_layout`. How much the host's wrapper adds, by escaping too, can only be found by trying.
    fn in_envelope(&self, envelope: &Envelope, limit: usize) -> (String, Page<'_>) {
        // A wrapper that leaves less room than this passes the limit, so that the model gets somewhere.
        const MIN_ROOM: usize = 192;
        let mut room = limit;
        loop {
            let page = page(self.view, SKILL_MD, &self.text, self.body().start, room);
            let shown = envelope(self.skill, &page.with_note());
            let smaller_room = room / 4 * 3;
            if shown.len() <= limit || smaller_room < MIN_ROOM {
                return (shown, page);
            }
            room = smaller_room;
        }
    }

    /// Where the body is in `text`.
    fn body(&self) -> Range<usize> {
        self.skill.text_before_body().len()..self.text.len()
    }

    fn tagged_frame(&self, room: usize) -> Frame {
        let before = format!("<skill name=\"{}\">\n", xml_attribute(&self.name()));
        let details = xml(&self.tagged_details()).into_owned();
        let details = cut(details, room.saturating_sub(before.len() + DETAILS_TAG_BYTES));
        let line_end = if self.text[self.body()].ends_with('\n') { "" } else { "\n" };
        let after = format!("{line_end}\n<skill_details>\n{details}\n</skill_details>\n</skill>");
        Frame { before, body: self.body(), after }
    }

    fn provenance_frame(&self, room: usize) -> Frame {
        let name = self.name();
        let source = self.location().unwrap_or_else(|| format!("{name}/{SKILL_MD}"));
        let header =
            format!("Loaded skill \"{name}\" ({}, source: {source}).", self.skill.origin());
        let mut before = one_line(&header).into_owned();
        if let Some(failure) = self.failure() {
            before += &format!("\n{failure}");
        }
        Frame { before: cut(before, room) + "\n\n", body: self.body(), after: String::new() }
    }

    fn strands_frame(&self, room: usize) -> Frame {
        let body = &self.text[self.body()];
        let end = self.text.len();
        if body.trim().is_empty() {
            let name = self.name();
            let before =
                format!("Skill '{}' activated (no instructions available).", one_line(&name));
            return Frame { before, body: end..end, after: String::new() };
        }
        let start = end - body.trim_start().len();
        let trimmed_body = start..start + body.trim().len();
        Frame {
            before: String::new(),
            body: trimmed_body,
            after: cut(self.strands_details(), room),
        }
    }

    fn name(&self) -> Cow<'_, str> {
        shorten(self.skill.name(), MAX_NAME)
    }

    /// The path of the `SKILL.md`, where it was loaded from or in the cache.
    fn location(&self) -> Option<String> {
        if let Some(path) = self.skill.location() {
            return Some(path.display().to_string());
        }
        Some(folder(&self.directory)?.join(SKILL_MD).display().to_string())
    }

    /// The line that says why the skill could not be written to the cache.
    fn failure(&self) -> Option<String> {
        let Some(Err(error)) = &self.directory else { return None };
        let text =
            format!("Its scripts cannot run, because it could not be written to disk: {error}");
        Some(one_line(&text).into_owned())
    }

    fn requirements(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let tools = self.skill.allowed_tools().collect::<Vec<_>>().join(", ");
        if !tools.is_empty() {
            lines.push(line("Allowed tools", &tools));
        }
        if let Some(compatibility) = self.skill.compatibility() {
            lines.push(line("Compatibility", compatibility));
        }
        lines
    }

    fn tagged_details(&self) -> String {
        let mut lines = vec![format!("Origin: {}", self.skill.origin())];
        if let Some(dir) = folder(&self.directory) {
            lines.push(line("Directory", &dir.to_string_lossy()));
        }
        lines.extend(self.failure());
        lines.extend(self.requirements());
        lines.extend(self.tagged_resources());
        lines.join("\n")
    }

    fn tagged_resources(&self) -> Vec<String> {
        let count = self.skill.served_resources().count();
        if count == 0 {
            return Vec::new();
        }
        let read_tool = self.view.options.tool(Tool::ReadResource);
        let listed = self.view.options.listed_resources;
        let heading = match read_tool {
            Some(tool) => format!("Resources, to read with {tool}:"),
            None => "Resources:".into(),
        };
        let mut lines = vec![heading];
        for file in self.skill.served_resources().take(listed) {
            lines.push(format!("- {}", one_line(file.path())));
        }
        if count > listed {
            let how =
                if read_tool.is_some() { ". To list them, read \".\" or a folder" } else { "" };
            lines.push(format!("... and {} more{how}", count - listed));
        }
        lines
    }

    fn strands_details(&self) -> String {
        let mut lines = self.requirements();
        if let Some(path) = self.location() {
            lines.push(line("Location", &path));
        }
        lines.extend(self.failure());
        let mut out = String::new();
        if !lines.is_empty() {
            out += &format!("\n\n---\n{}", lines.join("\n"));
        }
        let listed = self.strands_resources();
        if !listed.is_empty() {
            out += &format!("\n\nAvailable resources:\n  {}", listed.join("\n  "));
            // Strands says this at exactly the limit too.
            if listed.len() == self.view.options.listed_resources {
                out += &format!("\n  ... (truncated at {} files)", listed.len());
            }
        }
        out
    }

    /// Strands lists only the files of three folders, in this order.
    fn strands_resources(&self) -> Vec<Cow<'_, str>> {
        let mut listed = Vec::new();
        for dir in ["scripts/", "references/", "assets/"] {
            let in_dir = self.skill.served_resources().filter(|file| file.path().starts_with(dir));
            for file in in_dir.take(self.view.options.listed_resources - listed.len()) {
                listed.push(one_line(file.path()));
            }
        }
        listed
    }
}

fn folder(directory: &Directory) -> Option<&Path> {
    directory.as_ref()?.as_deref().ok()
}

fn line(label: &str, text: &str) -> String {
    format!("{label}: {}", one_line(text))
}

/// `text` in at most `room` bytes, cut after a whole line where there is one.
fn cut(mut text: String, room: usize) -> String {
    if text.len() > room {
        text.truncate(head(&text, room.saturating_sub(CUT_NOTE.len())).len());
        text.truncate(text.rfind('\n').unwrap_or(text.len()));
        text += CUT_NOTE;
    }
    text
}
