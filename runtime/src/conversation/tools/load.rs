//! `load_skill`.

use serde_json::json;
use skills_core::spec::SKILL_MD;

use super::arguments::Arguments;
use super::read::page;
use super::spec::{Parameter, Spec, with_any_skill};
use crate::conversation::layout::Presentation;
use crate::conversation::options::{LOAD, READ};
use crate::conversation::reply::{Output, ToolError, quoted};
use crate::conversation::state::{Active, State, fingerprint};
use crate::conversation::view::{Directory, View};
use crate::skill::Skill;

pub(super) const TOOL: Spec = Spec {
    name: LOAD,
    description: "Load a skill's instructions. Call it before starting a task that the skill describes.",
    parameters: &[Parameter::OfferedSkill, Parameter::SkillArguments],
    is_offered: with_any_skill,
    call,
};

fn call(view: &View, state: &mut State, arguments: &Arguments) -> Result<Output, ToolError> {
    let skill = view.usable(state, arguments.text(&view.options.names.parameter)?)?;
    let mut active = invocation(view, state, skill, arguments)?;
    let directory = view.directory(state, skill);
    active.fingerprint =
        fingerprint(skill, &view.text(skill, active.arguments.as_deref(), &directory), &directory);
    let is_same = |earlier: &&mut Active| {
        (&earlier.name, &earlier.fingerprint, &earlier.arguments)
            == (&active.name, &active.fingerprint, &active.arguments)
    };
    let Some(earlier) = state.active.iter_mut().find(is_same) else {
        return Ok(present(view, state, skill, active, &directory));
    };
    earlier.turn_ended = active.turn_ended;
    let text = format!(
        "The skill {} is already loaded. Follow its instructions above.",
        quoted(skill.name())
    );
    Ok(Output::new(text, json!({"name": skill.name(), "already_loaded": true})))
}

/// How the skill will stand once the model has loaded it.
fn invocation(
    view: &View,
    state: &State,
    skill: &Skill,
    arguments: &Arguments,
) -> Result<Active, ToolError> {
    let by_user = state.get(skill.name()).filter(|earlier| earlier.by_user);
    Ok(match (by_user, arguments.for_skill(view.options)?) {
        // Only the user can give a user-only skill other arguments, or renew its pre-approvals.
        (Some(earlier), _) if !skill.is_model_invocable() => earlier.clone(),
        // Models often load the skill that the user has just called for.
        (Some(earlier), None) if !earlier.turn_ended => earlier.clone(),
        (_, given) => {
            Active::new(skill.name(), given.or(view.options.substitutes.then(String::new)))
        }
    })
}

/// Renders the skill, and marks it as loaded in the way that `active` says.
pub(crate) fn present(
    view: &View,
    state: &mut State,
    skill: &Skill,
    active: Active,
    directory: &Directory,
) -> Output {
    let text = view.text(skill, active.arguments.as_deref(), directory);
    state.mark_loaded(Active { fingerprint: fingerprint(skill, &text, directory), ..active });
    let presentation = Presentation {
        skill,
        text: &text,
        directory: directory.as_ref().map(Result::as_ref),
        listed_resources: view.options.listed_resources,
        read_tool: view.options.tool(READ),
    };
    let frame = view.options.layout.frame(&presentation, view.options.result_bytes / 2);
    let room = view.options.result_bytes.saturating_sub(frame.before.len() + frame.after.len());
    // A long body goes on as the same bytes of `SKILL.md`.
    let page = page(view, SKILL_MD, &text[..frame.body.end], frame.body.start, room);
    let resources: Vec<_> = skill
        .served_resources()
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
        "more_resources": skill.served_resources().count() - resources.len(),
        "resources": resources,
        "content": page.content,
        "next_offset": page.next_offset,
    });
    Output::new([&frame.before, page.content, &page.note, &frame.after].concat(), data)
}
