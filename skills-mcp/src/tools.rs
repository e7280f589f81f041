//! The runtime's tools in MCP's shape, for clients without the extension.

use rmcp::ErrorData;
use rmcp::model::{
    CallToolRequestParams, CallToolResult, ContentBlock, JsonObject, MetaObject, Tool,
    ToolAnnotations,
};
use serde_json::Value;
use skills_runtime::{Conversation, ErrorKind, Output, ToolDefinition};

use crate::instructions;

pub(crate) fn list(conversation: &Conversation) -> Vec<Tool> {
    conversation.tools().iter().map(|definition| convert(definition, conversation)).collect()
}

fn convert(definition: &ToolDefinition, conversation: &Conversation) -> Tool {
    let is_load = definition.tool() == skills_runtime::Tool::Load;
    let runs_scripts = definition.tool() == skills_runtime::Tool::RunScript;
    let description =
        if is_load { catalog(conversation) } else { definition.description().to_owned() };
    let annotations = ToolAnnotations::new().read_only(!runs_scripts).open_world(runs_scripts);
    let mut tool = Tool::new(definition.name().to_owned(), description, schema(definition))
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
    if prompt.len() <= instructions::MAX_BYTES {
        return prompt;
    }
    format!("{}\n\n{prompt}", instructions::way_to_the_rest(conversation))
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
