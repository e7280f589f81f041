//! The server's `instructions`, which are all that some clients' models see of it at first.

use skills_runtime::{Conversation, Skill, Tool};

/// Claude Code cuts instructions and each tool's description at 2 KB.
pub(crate) const MAX_BYTES: usize = 2000;
/// Less of a description than this tells the model no more than the name does.
const MIN_DESCRIPTION_BYTES: usize = 30;

/// The system prompt if it fits, and else as much about each skill as does.
pub(crate) fn of(conversation: &Conversation) -> Option<String> {
    let prompt = conversation.system_prompt();
    if prompt.is_empty() {
        None
    } else if prompt.len() <= MAX_BYTES {
        Some(prompt)
    } else {
        Some(shortened(conversation))
    }
}

/// An introduction and a list of the skills, whose descriptions share the room that is left.
fn shortened(conversation: &Conversation) -> String {
    let mut skills = conversation.skills();
    skills.retain(Skill::is_model_invocable);
    let mut text = introduction(conversation, skills.len());

    let name_bytes: usize = skills.iter().map(|skill| "\n- : ".len() + skill.name().len()).sum();
    let description_bytes = MAX_BYTES.saturating_sub(text.len() + name_bytes) / skills.len().max(1);
    for skill in &skills {
        let mut line = format!("\n- {}", one_line(skill.name(), MAX_BYTES));
        if description_bytes >= MIN_DESCRIPTION_BYTES {
            line += &format!(": {}", one_line(skill.description(), description_bytes));
        }
        if text.len() + line.len() > MAX_BYTES {
            break;
        }
        text += &line;
    }
    text
}

fn introduction(conversation: &Conversation, skill_count: usize) -> String {
    let load = match name_of(conversation, Tool::Load) {
        Some(tool) => format!("call `{tool}`"),
        None => "read its SKILL.md".into(),
    };
    format!(
        "This server has {skill_count} skills, which hold instructions for particular tasks. When a \
         task matches one, {load} before you start. {}",
        way_to_the_rest(conversation)
    )
}

/// Tells a model how to find the skills that a cut list leaves out. It is empty if no tool can.
pub(crate) fn way_to_the_rest(conversation: &Conversation) -> String {
    match name_of(conversation, Tool::Search).or_else(|| name_of(conversation, Tool::List)) {
        Some(tool) => format!("The list below may be cut short, and `{tool}` finds the rest."),
        None => String::new(),
    }
}

/// The name under which `conversation` offers `tool`, if it does.
fn name_of(conversation: &Conversation, tool: Tool) -> Option<String> {
    let tools = conversation.tools();
    let definition = tools.iter().find(|offered| offered.tool() == tool)?;
    Some(definition.name().into())
}

/// `text` on one line, in at most `max_bytes`.
fn one_line(text: &str, max_bytes: usize) -> String {
    let words =
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let mut line = words.collect::<Vec<_>>().join(" ");
    if line.len() > max_bytes {
        while line.len() + '…'.len_utf8() > max_bytes {
            line.pop();
        }
        line.push('…');
    }
    line
}
