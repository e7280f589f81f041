//! `load_skill`.

use std::io;
use std::path::PathBuf;

use serde_json::json;
use skills_core::spec::SKILL_MD;

use super::arguments::Arguments;
use super::read::{self, page};
use super::spec::{Parameter, Spec, with_any_skill};
use crate::conversation::layout::Presentation;
use crate::conversation::reply::{Output, ToolError, quoted};
use crate::conversation::state::{State, fingerprint};
use crate::conversation::view::{View, no_such_skill};
use crate::skill::Skill;

pub(super) const TOOL: Spec = Spec {
    name: "load_skill",
    description: "Load a skill's instructions. Call it before starting a task that the skill describes.",
    parameters: &[Parameter::OfferedSkill],
    is_offered: with_any_skill,
    call,
};

fn call(view: &View, state: &mut State, arguments: &Arguments) -> Result<Output, ToolError> {
    let name = arguments.text(&view.options.names.parameter)?;
    let skill = view.snapshot.get(name.trim()).filter(|skill| skill.is_model_invocable());
    let skill = skill.ok_or_else(|| no_such_skill(name, view.snapshot.offered()))?;
    let directory = view.directory(state, skill);
    if !state.has(skill.name(), &fingerprint(skill, &directory)) {
        return Ok(present(view, state, skill, &directory));
    }
    let text = format!(
        "The skill {} is already loaded. Follow its instructions above.",
        quoted(skill.name())
    );
    Ok(Output { text, data: json!({"name": skill.name(), "already_loaded": true}) })
}

/// Renders the skill, and marks it as loaded.
pub(crate) fn present(
    view: &View,
    state: &mut State,
    skill: &Skill,
    directory: &Option<io::Result<PathBuf>>,
) -> Output {
    state.mark_loaded(skill.name(), fingerprint(skill, directory));
    let presentation = Presentation {
        skill,
        directory: directory.as_ref().map(Result::as_ref),
        listed_resources: view.options.listed_resources,
        read_tool: view.options.names.of(read::TOOL.name),
    };
    let frame = view.options.layout.frame(&presentation, view.options.result_bytes / 2);
    let room = view.options.result_bytes.saturating_sub(frame.before.len() + frame.after.len());
    // A long body goes on as the same bytes of `SKILL.md`.
    let page = page(view, SKILL_MD, &skill.text()[..frame.body.end], frame.body.start, room);
    let resources: Vec<_> = skill
        .listed_resources()
        .take(view.options.listed_resources)
        .map(|file| file.path())
        .collect();
    let data = json!({
        "name": skill.name(),
        "already_loaded": false,
        "description": skill.description(),
        "origin": skill.origin().to_string(),
        "directory": presentation.directory.and_then(Result::ok).map(|dir| dir.to_string_lossy()),
        "allowed_tools": skill.allowed_tools().collect::<Vec<_>>(),
        "compatibility": skill.compatibility(),
        "more_resources": skill.listed_resources().count() - resources.len(),
        "resources": resources,
        "content": page.content,
        "next_offset": page.next_offset,
    });
    Output { text: [&frame.before, page.content, &page.note, &frame.after].concat(), data }
}
