//! The runtime's tools in MCP's shape, for clients without the extension.

use rmcp::ErrorData;
use rmcp::model::{CallToolRequestParams, CallToolResult, ContentBlock, Tool, ToolAnnotations};
use serde_json::Value;
use skills_runtime::{Conversation, ErrorKind, ToolDefinition};

pub(crate) fn list(conversation: &Conversation) -> Vec<Tool> {
    conversation.tools().iter().map(|definition| convert(definition, conversation)).collect()
}

fn convert(definition: &ToolDefinition, conversation: &Conversation) -> Tool {
    // A server has no system prompt, and many clients drop its `instructions`. A tool's description
    // always reaches the model, so the catalog goes on the one that loads a skill.
    let description = match definition.tool() {
        skills_runtime::Tool::Load => conversation.system_prompt(),
        _ => definition.description().to_owned(),
    };
    let mut schema = definition.input_schema().as_object().cloned().unwrap_or_default();
    // A client that kept an enum of names could not load a skill that is added later.
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        for property in properties.values_mut().filter_map(Value::as_object_mut) {
            property.remove("enum");
        }
    }
    Tool::new(definition.name().to_owned(), description, schema)
        .with_annotations(ToolAnnotations::new().read_only(true).open_world(false))
}

/// Uses `conversation` up: a server cannot tell which chat a call is from, even within one
/// session, so it must never answer that a skill is already loaded.
pub(crate) fn call(
    mut conversation: Conversation,
    request: CallToolRequestParams,
) -> Result<CallToolResult, ErrorData> {
    let arguments = Value::Object(request.arguments.unwrap_or_default());
    match conversation.call(&request.name, &arguments) {
        Ok(output) => Ok(CallToolResult::success(vec![ContentBlock::text(output.text())])),
        Err(error) if error.kind() == ErrorKind::UnknownTool => {
            Err(ErrorData::invalid_params(error.to_string(), None))
        }
        Err(error) => Ok(CallToolResult::error(vec![ContentBlock::text(error.to_string())])),
    }
}
