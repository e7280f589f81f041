//! What a client without the extension gets: the runtime's tools in MCP's shape, and instructions.

use rmcp::ErrorData;
use rmcp::model::{
    CallToolRequestParams, CallToolResult, ContentBlock, JsonObject, MetaObject, Tool as McpTool,
    ToolAnnotations,
};
use serde_json::Value;
use skills_core::text;
use skills_runtime::{Conversation, ErrorKind, Output, Skill, Tool, ToolDefinition};

pub(crate) fn list(conversation: &Conversation) -> Vec<McpTool> {
    conversation.tools().iter().map(|definition| convert(definition, conversation)).collect()
}

fn convert(definition: &ToolDefinition, conversation: &Conversation) -> McpTool {
    let is_load = definition.tool() == Tool::Load;
    let runs_scripts = definition.tool() == Tool::RunScript;
    let description =
        if is_load { catalog(conversation) } else { definition.description().to_owned() };
    let annotations = ToolAnnotations::new().read_only(!runs_scripts).open_world(runs_scripts);
    let mut tool = McpTool::new(definition.name().to_owned(), description, schema(definition))
        .with_annotations(annotations);
    if is_load {
        // Claude Code keeps a tool from its model until that searches for it, unless it has this.
        let always_load = JsonObject::from_iter([("anthropic/alwaysLoad".into(), true.into())]);
        tool.meta = Some(MetaObject(always_load));
    }
    tool
}

/// The tool's schema without any `enum` of names. A client that kept one could not load a skill that
/// is added later.
fn schema(definition: &ToolDefinition) -> JsonObject {
    let mut schema = definition.input_schema().as_object().cloned().unwrap_or_default();
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        for property in properties.values_mut().filter_map(Value::as_object_mut) {
            property.remove("enum");
        }
    }
    schema
}

/// Many clients drop a server's `instructions`, so the catalog is on the tool that loads a skill too.
fn catalog(conversation: &Conversation) -> String {
    let prompt = conversation.system_prompt();
    if prompt.len() <= MAX_BYTES {
        return prompt;
    }
    format!("{}\n\n{prompt}", way_to_the_rest(conversation))
}

/// Uses `conversation` up: a server cannot tell which chat a call is from, even within one
/// session, so it must never answer that a skill is already loaded.
pub(crate) fn call(
    mut conversation: Conversation,
    request: CallToolRequestParams,
) -> Result<CallToolResult, ErrorData> {
    let arguments = Value::Object(request.arguments.unwrap_or_default());
    match conversation.call(&request.name, &arguments) {
        Ok(output) => Ok(CallToolResult::success(content(&output))),
        Err(error) if error.kind() == ErrorKind::UnknownTool => {
            Err(ErrorData::invalid_params(error.to_string(), None))
        }
        Err(error) => Ok(CallToolResult::error(vec![ContentBlock::text(error.to_string())])),
    }
}

fn content(output: &Output) -> Vec<ContentBlock> {
    match output.image() {
        Some(image) => vec![
            ContentBlock::text(image.caption()),
            ContentBlock::image(image.base64(), image.media_type()),
        ],
        None => vec![ContentBlock::text(output.text())],
    }
}

/// Claude Code cuts instructions and each tool's description at 2 KB.
const MAX_BYTES: usize = 2000;
/// Less of a description than this tells the model no more than the name does.
const MIN_DESCRIPTION_BYTES: usize = 30;

/// The server's `instructions`, which are all that some clients' models see of it at first. They are
/// the system prompt if it fits, and else as much about each skill as does.
pub(crate) fn instructions(conversation: &Conversation) -> Option<String> {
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
    let load = match name_of(conversation, Tool::Load) {
        Some(tool) => format!("call `{tool}`"),
        None => "read its SKILL.md".into(),
    };
    let mut text = format!(
        "This server has {} skills, which hold instructions for particular tasks. When a \
         task matches one, {load} before you start. {}",
        skills.len(),
        way_to_the_rest(conversation)
    );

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

/// Tells a model how to find the skills that a cut list leaves out. It is empty if no tool can.
fn way_to_the_rest(conversation: &Conversation) -> String {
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
        line = format!("{}…", text::head(&line, max_bytes - '…'.len_utf8()));
    }
    line
}
