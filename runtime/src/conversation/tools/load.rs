//! `load_skill`.

use serde_json::{Value, json};
use skills_core::spec::SKILL_MD;

use super::arguments::ToolArguments;
use super::paging::{ResultPage, page};
use super::spec::{Parameter, ToolSpec, with_any_skill};
use crate::conversation::layout::Presentation;
use crate::conversation::options::Envelope;
use crate::conversation::reply::{Output, ToolError, quoted};
use crate::conversation::state::{ActiveSkill, State, fingerprint};
use crate::conversation::tool::Tool;
use crate::conversation::view::{Directory, View};
use crate::skill::Skill;

pub(super) const TOOL: ToolSpec = ToolSpec {
    description: "Load a skill's instructions. Call it before starting a task that the skill describes.",
    parameters: &[Parameter::OfferedSkill, Parameter::SkillArguments],
    can_answer: with_any_skill,
    can_help: with_any_skill,
    call,
};

fn call(view: &View, state: &mut State, arguments: &ToolArguments) -> Result<Output, ToolError> {
    let skill = view.usable(state, arguments.text(&view.options.names.parameter)?)?;
    let mut active = state_after_load(view, state, skill, arguments)?;
    let directory = view.directory(state, skill);
    active.fingerprint = fingerprint_of_load(view, skill, &active, &directory);
    if let Some(earlier) = state.active.iter_mut().find(|earlier| earlier.is_same_load_as(&active))
        && !earlier.was_withheld
    {
        // The host may have dropped the text without telling us, so the model can insist.
        earlier.was_withheld = true;
        earlier.turn_ended = active.turn_ended;
        earlier.has_earlier_arguments = active.has_earlier_arguments;
        return Ok(already_loaded(view, &active));
    }
    Ok(present(view, state, skill, active, &directory))
}

/// The fingerprint that [`present`] would note, so that a load can be compared before it is made.
fn fingerprint_of_load(
    view: &View,
    skill: &Skill,
    active: &ActiveSkill,
    directory: &Directory,
) -> String {
    let text = view.text(skill, active.arguments.as_deref(), directory);
    fingerprint(skill, &text, directory)
}

fn already_loaded(view: &View, active: &ActiveSkill) -> Output {
    let name = quoted(&active.name);
    let note = active.note();
    let load = view.options.names.of(Tool::Load);
    let text = format!(
        "{note}The skill {name} is already loaded. Follow its instructions above. Only if they are gone, call {load} again."
    );
    Output::new(text, json!({"name": active.name, "already_loaded": true}))
}

/// What the conversation is to remember of `skill` once the model has loaded it. The caller adds
/// the fingerprint.
fn state_after_load(
    view: &View,
    state: &State,
    skill: &Skill,
    call: &ToolArguments,
) -> Result<ActiveSkill, ToolError> {
    let from_model = call.for_skill(view.options)?;
    let called_for_by_user = state.get(skill.name()).filter(|earlier| earlier.by_user);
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

/// Renders the skill, and marks it as loaded in the way that `active` says.
pub(crate) fn present(
    view: &View,
    state: &mut State,
    skill: &Skill,
    active: ActiveSkill,
    directory: &Directory,
) -> Output {
    let text = view.text(skill, active.arguments.as_deref(), directory);
    let note = active.note();
    let fingerprint = fingerprint(skill, &text, directory);
    state.mark_loaded(ActiveSkill { fingerprint, was_withheld: false, ..active });
    let presentation = Presentation {
        skill,
        text: &text,
        directory: directory.as_ref().map(Result::as_ref),
        listed_resources: view.options.listed_resources,
        read_tool: view.options.tool(Tool::ReadResource),
    };
    let limit = view.options.result_bytes() - note.len();
    let (shown, page) = match &view.options.envelope {
        Some(envelope) => in_envelope(view, &presentation, envelope, limit),
        None => in_layout(view, &presentation, limit),
    };
    Output::new([note, &shown].concat(), data(&presentation, &page))
}

fn data(presentation: &Presentation, page: &ResultPage) -> Value {
    let skill = presentation.skill;
    let listed = skill.served_resources().take(presentation.listed_resources);
    let resources: Vec<_> = listed.map(|file| file.path()).collect();
    let directory = presentation.directory.and_then(Result::ok);
    json!({
        "name": skill.name(),
        "already_loaded": false,
        "description": skill.description(),
        "origin": skill.origin().to_string(),
        "directory": directory.map(|dir| dir.to_string_lossy()),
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
fn in_layout<'a>(
    view: &View,
    presentation: &Presentation<'a>,
    limit: usize,
) -> (String, ResultPage<'a>) {
    let frame = view.options.layout.frame(presentation, limit / 2);
    let room = limit.saturating_sub(frame.before.len() + frame.after.len());
    let page = page(view, SKILL_MD, &presentation.text[..frame.body.end], frame.body.start, room);
    ([&frame.before, page.content, &page.note, &frame.after].concat(), page)
}

/// As [`in_layout`]. How much the host's wrapper adds, by escaping too, can only be found by trying.
fn in_envelope<'a>(
    view: &View,
    presentation: &Presentation<'a>,
    envelope: &Envelope,
    limit: usize,
) -> (String, ResultPage<'a>) {
    // A wrapper that leaves less room than this passes the limit, so that the model gets somewhere.
    const MIN_ROOM: usize = 192;
    let mut room = limit;
    loop {
        let page = page(view, SKILL_MD, presentation.text, presentation.body().start, room);
        let shown = envelope(presentation.skill, &page.with_note());
        let smaller_room = room / 4 * 3;
        if shown.len() <= limit || smaller_room < MIN_ROOM {
            return (shown, page);
        }
        room = smaller_room;
    }
}
