//! The server's `instructions`, which are all that some clients' models see of it at first.

use skills_runtime::{Conversation, Skill, Tool};

/// Claude Code cuts instructions and each tool's description at 2 KB.
pub(crate) const MAX_BYTES: usize = 2000;
/// Less of a description than this tells the model no more than the name does.
const MIN_DESCRIPTION_BYTES: usize = 30;

/// The system prompt if it fits, and else as much about each skill as does.
pub(crate) fn of(conversation: &Conversation) -> Option<String> {
    let prompt = conversation.system_prompt();
    if prompt.len() <= MAX_BYTES {
        return Some(prompt).filter(|prompt| !prompt.is_empty());
    }
    let mut skills = conversation.skills();
    skills.retain(Skill::is_model_invocable);
    let load = name_of(conversation, Tool::Load)
        .map_or("read its SKILL.md".into(), |tool| format!("call `{tool}`"));
    let mut text = format!(
        "This server has {} skills, which hold instructions for particular tasks. When a task matches \
         one, {load} before you start. {}",
        skills.len(),
        way_to_the_rest(conversation)
    );
    let names: usize = skills.iter().map(|skill| "\n- : ".len() + skill.name().len()).sum();
    let share = MAX_BYTES.saturating_sub(text.len() + names) / skills.len().max(1);
    for skill in &skills {
        let line = match share {
            ..MIN_DESCRIPTION_BYTES => format!("\n- {}", one_line(skill.name(), MAX_BYTES)),
            _ => format!(
                "\n- {}: {}",
                one_line(skill.name(), MAX_BYTES),
                one_line(skill.description(), share)
            ),
        };
        if text.len() + line.len() > MAX_BYTES {
            break;
        }
        text += &line;
    }
    Some(text)
}

/// What a model needs to know before a list that may be cut.
pub(crate) fn way_to_the_rest(conversation: &Conversation) -> String {
    let finder = name_of(conversation, Tool::Search).or_else(|| name_of(conversation, Tool::List));
    finder
        .map(|tool| format!("The list below may be cut short, and `{tool}` finds the rest."))
        .unwrap_or_default()
}

fn name_of(conversation: &Conversation, tool: Tool) -> Option<String> {
    conversation
        .tools()
        .iter()
        .find(|offered| offered.tool() == tool)
        .map(|offered| offered.name().into())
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
