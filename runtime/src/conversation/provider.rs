//! The shapes in which each model API takes tools, calls them, and takes their results.

use serde_json::{Value, json};

use super::reply::Image;
use super::tool::ToolDefinition;

/// A model API, for the shape of its tools, calls and results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Provider {
    /// Anthropic Messages. A call is a `tool_use` block.
    Anthropic,
    /// OpenAI Chat Completions, and the many servers that copy it. A call is an item of `tool_calls`.
    OpenAiChat,
    /// OpenAI Responses. A call is a `function_call` item.
    OpenAiResponses,
    /// Gemini. A call is a part with a `functionCall`, or that object itself.
    Gemini,
}

pub(super) struct ToolCall<'a> {
    id: &'a Value,
    pub name: &'a str,
    /// An object, or the JSON text of one.
    pub arguments: &'a Value,
}

impl Provider {
    /// The same kind of result as [`Conversation::answer`](crate::Conversation::answer) gives, for a call of one of your own
    /// tools. It is `None` if `tool_call` is no tool call.
    #[must_use]
    pub fn tool_result(self, tool_call: &Value, outcome: Result<&str, &str>) -> Option<Value> {
        Some(self.result(&self.read_call(tool_call)?, outcome, None))
    }

    pub(super) fn is_openai(self) -> bool {
        matches!(self, Self::OpenAiChat | Self::OpenAiResponses)
    }

    /// Whether it takes an enum of these names, in strict mode or not.
    pub(super) fn takes_enum(self, names: &[&str], strict: bool) -> bool {
        match self {
            // It limits the size of a strict schema, and gives no figure.
            Self::Anthropic => !strict || fits_any_provider(names),
            Self::OpenAiChat | Self::OpenAiResponses => fits_openai(names),
            Self::Gemini => fits_any_provider(names),
        }
    }

    /// The items of a request's `tools`.
    pub(super) fn tools(self, definitions: &[ToolDefinition], strict: bool) -> Vec<Value> {
        let tools: Vec<_> = definitions.iter().map(|tool| self.tool(tool, strict)).collect();
        if self == Self::Gemini && !tools.is_empty() {
            return vec![json!({"functionDeclarations": tools})];
        }
        tools
    }

    fn tool(self, tool: &ToolDefinition, strict: bool) -> Value {
        let name = tool.name();
        let description = tool.description();
        let schema = tool.input_schema();
        match self {
            Self::Anthropic if strict => {
                json!({"name": name, "description": description, "input_schema": schema, "strict": true})
            }
            Self::Anthropic => {
                json!({"name": name, "description": description, "input_schema": schema})
            }
            Self::OpenAiChat => json!({
                "type": "function",
                "function": {"name": name, "description": description, "parameters": schema, "strict": strict},
            }),
            Self::OpenAiResponses => json!({
                "type": "function",
                "name": name, "description": description, "parameters": schema, "strict": strict,
            }),
            Self::Gemini => {
                json!({"name": name, "description": description, "parametersJsonSchema": schema})
            }
        }
    }

    /// Reads a tool call, or gives `None` for anything else.
    pub(super) fn read_call(self, mut item: &Value) -> Option<ToolCall<'_>> {
        if self == Self::Gemini {
            // Its Python SDK writes the key in snake case.
            item = item.get("functionCall").or(item.get("function_call")).unwrap_or(item);
        }
        let function = if self == Self::OpenAiChat { &item["function"] } else { item };
        let (own_type, id_key, arguments_key) = match self {
            Self::Anthropic => ("tool_use", "id", "input"),
            Self::OpenAiChat => ("function", "id", "arguments"),
            Self::OpenAiResponses => ("function_call", "call_id", "arguments"),
            // Gemini gives a call no type, so an object that has one is another provider's.
            Self::Gemini => ("", "id", "args"),
        };
        if !item["type"].is_null() && item["type"] != own_type {
            return None;
        }
        let name = function["name"].as_str()?;
        Some(ToolCall { id: &item[id_key], name, arguments: &function[arguments_key] })
    }

    /// The answer to `call`. Where the API takes the `image`, it is sent in place of the text.
    pub(super) fn result(
        self,
        call: &ToolCall,
        outcome: Result<&str, &str>,
        image: Option<&Image>,
    ) -> Value {
        let (Ok(text) | Err(text)) = outcome;
        let is_error = outcome.is_err();
        // OpenAI has no flag for a failed call.
        let marked_text = || if is_error { format!("Error: {text}") } else { text.into() };
        match self {
            Self::Anthropic => {
                let image = image.filter(|image| !image.is_large);
                let content = image.map_or_else(|| text.into(), anthropic_image);
                json!({"type": "tool_result", "tool_use_id": call.id, "content": content, "is_error": is_error})
            }
            Self::OpenAiChat => {
                json!({"role": "tool", "tool_call_id": call.id, "content": marked_text()})
            }
            Self::OpenAiResponses => {
                let output = image.map_or_else(|| marked_text().into(), openai_image);
                json!({"type": "function_call_output", "call_id": call.id, "output": output})
            }
            Self::Gemini => {
                let key = if is_error { "error" } else { "output" };
                let mut response = json!({"name": call.name, "response": {key: text}});
                if !call.id.is_null() {
                    response["id"] = call.id.clone();
                }
                json!({"functionResponse": response})
            }
        }
    }
}

fn anthropic_image(image: &Image) -> Value {
    let source =
        json!({"type": "base64", "media_type": image.media_type(), "data": image.base64()});
    json!([{"type": "text", "text": image.caption()}, {"type": "image", "source": source}])
}

fn openai_image(image: &Image) -> Value {
    let url = format!("data:{};base64,{}", image.media_type(), image.base64());
    json!([{"type": "input_text", "text": image.caption()}, {"type": "input_image", "image_url": url}])
}

/// OpenAI's limits on an enum in strict mode.
fn fits_openai(names: &[&str]) -> bool {
    // Only names that break the specification can near the 120,000 characters of a whole schema.
    let max_characters = if names.len() > 250 { 15_000 } else { 100_000 };
    names.len() <= 1000 && characters(names) <= max_characters
}

/// When it must call a tool, Gemini refuses about 240 names of two words. This stays well below that.
fn fits_any_provider(names: &[&str]) -> bool {
    names.len() <= 100 && characters(names) <= 2500
}

fn characters(names: &[&str]) -> usize {
    names.iter().map(|name| name.chars().count()).sum()
}
