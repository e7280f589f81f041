//! The skill tools, as rig's own.

use std::sync::{Arc, Mutex, PoisonError};

use rig_core::completion::message::{EmptyToolName, ToolName};
use rig_core::tool::{DynamicTool, ToolErrorKind, ToolExecutionError, ToolOutput};
use skills_runtime::{Conversation, ErrorKind, ToolDefinition, ToolError};

/// The tools share `conversation`, which remembers what is loaded. Make a set for each chat.
pub fn skill_tools(conversation: Conversation) -> Result<Vec<DynamicTool>, EmptyToolName> {
    let definitions = conversation.tools();
    let conversation = Arc::new(Mutex::new(conversation));
    definitions.iter().map(|definition| tool(definition, conversation.clone())).collect()
}

fn tool(
    definition: &ToolDefinition,
    conversation: Arc<Mutex<Conversation>>,
) -> Result<DynamicTool, EmptyToolName> {
    let name = definition.name().to_owned();
    Ok(DynamicTool::new(
        ToolName::new(&name)?,
        definition.description(),
        definition.input_schema().clone(),
        move |arguments| {
            // Embedded skills are in memory, so this does not block the executor.
            let result =
                conversation.lock().unwrap_or_else(PoisonError::into_inner).call(&name, &arguments);
            let result = result.map(|output| ToolOutput::text(output.text())).map_err(rig_error);
            Box::pin(std::future::ready(result))
        },
    ))
}

/// `ToolExecutionError::from_error` would hide the message, which is written for the model.
fn rig_error(error: ToolError) -> ToolExecutionError {
    let kind = match error.kind() {
        ErrorKind::NotFound => ToolErrorKind::NotFound,
        ErrorKind::InvalidArguments => ToolErrorKind::InvalidArgs,
        _ => ToolErrorKind::Other,
    };
    ToolExecutionError::new(kind, error.to_string())
}
