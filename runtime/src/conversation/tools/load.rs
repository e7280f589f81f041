//! `load_skill`.

use serde_json::json;
use skills_core::spec::SKILL_MD;

use super::arguments::Arguments;
use super::read::{Page, page};
use super::spec::{Parameter, Spec, with_any_skill};
use crate::conversation::layout::Presentation;
use crate::conversation::options::{Envelope, LOAD, READ};
use crate::conversation::reply::{Output, ToolError, quoted};
use crate::conversation::state::{Active, State, fingerprint};
use crate::conversation::view::{Directory, View};
use crate::skill::Skill;

pub(super) const TOOL: Spec = Spec {
    name: LOAD,
    description: "Load a skill's instructions. Call it before starting a task that the skill describes.",
    parameters: &[Parameter::OfferedSkill, Parameter::SkillArguments],
    can_answer: with_any_skill,
    can_help: with_any_skill,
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
    let given = arguments.for_skill(view.options)?;
    if let Some(earlier) = state.get(skill.name()).filter(|earlier| earlier.by_user) {
        // Only the user can give a user-only skill other arguments, or renew its pre-approvals.
        if !skill.is_model_invocable() {
            return Ok(earlier.clone());
        }
        // Models often load the skill that the user has called for, and the user's words still hold.
        if given.as_ref().is_none_or(|given| given.is_empty() && !earlier.has_models_arguments) {
            return Ok(Active { turn_ended: false, ..earlier.clone() });
        }
    }
    let has_models_arguments = given.is_some();
    let arguments = given.or(view.options.substitutes.then(String::new));
    Ok(Active { has_models_arguments, ..Active::new(skill.name(), arguments) })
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
    let (shown, page) = match &view.options.envelope {
        Some(envelope) => in_envelope(view, &presentation, envelope),
        None => in_layout(view, &presentation),
    };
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
    Output::new(shown, data)
}

/// The result's text, and the part of the body that is in it. A long body goes on as the same
/// bytes of `SKILL.md`.
fn in_layout<'a>(view: &View, presentation: &Presentation<'a>) -> (String, Page<'a>) {
    let limit = view.options.result_bytes;
    let frame = view.options.layout.frame(presentation, limit / 2);
    let room = limit.saturating_sub(frame.before.len() + frame.after.len());
    let page = page(view, SKILL_MD, &presentation.text[..frame.body.end], frame.body.start, room);
    ([&frame.before, page.content, &page.note, &frame.after].concat(), page)
}

/// As [`in_layout`]. How much the host's wrapper adds, by escaping too, can only be found by trying.
fn in_envelope<'a>(
    view: &View,
    &Presentation { skill, text, .. }: &Presentation<'a>,
    envelope: &Envelope,
) -> (String, Page<'a>) {
    // A wrapper that leaves less room than this passes the limit, so that the model gets somewhere.
    const MIN_ROOM: usize = 192;
    let limit = view.options.result_bytes;
    let body_start = skill.text().len() - skill.body().len();
    let mut room = limit;
    loop {
        let page = page(view, SKILL_MD, text, body_start, room);
        let shown = envelope(skill, &[page.content, &page.note].concat());
        if shown.len() <= limit || room / 4 * 3 < MIN_ROOM {
            return (shown, page);
        }
        room = room / 4 * 3;
    }
}
