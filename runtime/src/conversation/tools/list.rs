//! `list_skills`.

use serde_json::json;

use super::arguments::{ToolArguments, invalid};
use super::spec::{Parameter, ToolSpec, with_any_skill, with_any_undescribed_skill};
use super::summary::{fitting_lines, summary};
use crate::conversation::reply::{Output, ToolError};
use crate::conversation::state::State;
use crate::conversation::tool::Tool;
use crate::conversation::view::View;

pub(super) const TOOL: ToolSpec = ToolSpec {
    description: "List every skill's name and description.",
    parameters: &[Parameter::Offset {
        description: "The entry to go on from, as an earlier result gave it.",
    }],
    can_answer: with_any_skill,
    can_help: with_any_undescribed_skill,
    call,
};

fn call(view: &View, _: &mut State, arguments: &ToolArguments) -> Result<Output, ToolError> {
    let offset = arguments.offset()?;
    let count = view.snapshot.offered().count();
    if offset >= count {
        return Err(invalid(format!(
            "The offset {offset} is past the last of the {count} skills."
        )));
    }
    let lines = fitting_lines(view, view.snapshot.offered().skip(offset));
    let end = offset + lines.len();
    let next_offset = if end < count { Some(end) } else { None };
    let mut text = format!("{count} skill(s) registered:\n\n{}", lines.join("\n"));
    if let Some(next) = next_offset {
        text += &format!(
            "\n\n[{} more. To go on, call {} with offset {next}.]",
            count - next,
            view.options.names.of(Tool::List)
        );
    }
    let skills: Vec<_> =
        view.snapshot.offered().skip(offset).take(lines.len()).map(summary).collect();
    Ok(Output::new(text, json!({"count": count, "skills": skills, "next_offset": next_offset})))
}
