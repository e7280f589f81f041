//! The shapes in which each model API takes tools, calls them, and takes their results.

use serde_json::{Value, json};

use super::reply::Image;
use super::tool::ToolDefinition;
use crate::table::table;

table! {
    /// A model API, for the shape of its tools, calls and results.
    pub enum Provider: ProviderRow {
        /// Anthropic Messages. A call is a `tool_use` block.
        Anthropic => ProviderRow {
            names: &["anthropic"],
            tool: anthropic_tool,
            // It limits the size of a strict schema, and gives no figure.
            takes_enum: |names, strict| !strict || fits_any_provider(names),
            call: |block| ToolCall::of_type("tool_use", block, &block["id"], &block["name"], &block["input"]),
            result: anthropic_result,
            ..ProviderRow::NEUTRAL
        },
        /// OpenAI Chat Completions, and the many servers that copy it. A call is an item of `tool_calls`.
        OpenAiChat => ProviderRow {
            names: &["openai-chat", "openai"],
            tool: |tool, strict| json!({
                "type": "function",
                "function": {"name": tool.name, "description": tool.description(), "parameters": tool.input_schema, "strict": strict},
            }),
            call: |item| {
                let function = &item["function"];
                ToolCall::of_type("function", item, &item["id"], &function["name"], &function["arguments"])
            },
            result: |call, reply| json!({"role": "tool", "tool_call_id": call.id, "content": reply.marked_text()}),
            ..ProviderRow::OPENAI
        },
        /// OpenAI Responses. A call is a `function_call` item.
        OpenAiResponses => ProviderRow {
            names: &["openai-responses"],
            tool: |tool, strict| json!({
                "type": "function",
                "name": tool.name, "description": tool.description(), "parameters": tool.input_schema, "strict": strict,
            }),
            call: |item| {
                ToolCall::of_type("function_call", item, &item["call_id"], &item["name"], &item["arguments"])
            },
            result: openai_responses_result,
            ..ProviderRow::OPENAI
        },
        /// Gemini. A call is a part with a `functionCall`, or that object itself.
        Gemini => ProviderRow {
            names: &["gemini"],
            tool: |tool, _| json!({
                "name": tool.name, "description": tool.description(), "parametersJsonSchema": tool.input_schema,
            }),
            group: |tools| vec![json!({"functionDeclarations": tools})],
            call: gemini_call,
            result: gemini_result,
            ..ProviderRow::NEUTRAL
        },
    }
}

impl Provider {
    /// The same kind of result as [`Conversation::answer`](crate::Conversation::answer) gives, for a call of one of your own
    /// tools. It is `None` if `tool_call` is no tool call.
    #[must_use]
    pub fn tool_result(self, tool_call: &Value, outcome: Result<&str, &str>) -> Option<Value> {
        let api = self.row();
        let call = (api.call)(tool_call)?;
        let reply = match outcome {
            Ok(text) => ToolReply { text, is_error: false, image: None },
            Err(text) => ToolReply { text, is_error: true, image: None },
        };
        Some((api.result)(&call, &reply))
    }
}

/// One row of the table of providers.
pub(crate) struct ProviderRow {
    /// What `cargo skills` calls it, and then any aliases.
    pub names: &'static [&'static str],
    /// Writes the definition of one tool, in strict mode or not.
    pub tool: fn(&ToolDefinition, bool) -> Value,
    /// The items of a request's `tools`, from one or more tools.
    pub group: fn(Vec<Value>) -> Vec<Value>,
    pub is_strict_by_default: bool,
    /// Whether a strict schema must require every property, so that an optional one is nullable instead.
    pub requires_all: bool,
    /// Whether it takes an enum of these names, in strict mode or not.
    pub takes_enum: fn(&[&str], bool) -> bool,
    /// Reads a tool call, or gives `None` for anything else.
    pub call: fn(&Value) -> Option<ToolCall<'_>>,
    /// Writes the answer to a call.
    pub result: fn(&ToolCall, &ToolReply) -> Value,
}

impl ProviderRow {
    /// For a framework, which may send the schema to any provider.
    pub const NEUTRAL: Self = Self {
        names: &[],
        tool: |tool, _| tool.input_schema.clone(),
        group: |tools| tools,
        is_strict_by_default: false,
        requires_all: false,
        takes_enum: |names, _| fits_any_provider(names),
        call: |_| None,
        result: |_, reply| reply.text.into(),
    };
    const OPENAI: Self = Self {
        is_strict_by_default: true,
        requires_all: true,
        takes_enum: |names, _| fits_openai(names),
        ..Self::NEUTRAL
    };
}

pub(crate) struct ToolCall<'a> {
    pub id: &'a Value,
    pub name: &'a str,
    /// An object, or the JSON text of one.
    pub arguments: &'a Value,
}

impl<'a> ToolCall<'a> {
    /// The call in `item`, unless that says it is of another `kind`.
    fn of_type(
        kind: &str,
        item: &Value,
        id: &'a Value,
        name: &'a Value,
        arguments: &'a Value,
    ) -> Option<Self> {
        let is_of_another_kind = !item["type"].is_null() && item["type"] != kind;
        if is_of_another_kind {
            return None;
        }
        Some(Self { id, name: name.as_str()?, arguments })
    }
}

pub(crate) struct ToolReply<'a> {
    pub text: &'a str,
    pub is_error: bool,
    pub image: Option<&'a Image>,
}

impl ToolReply<'_> {
    /// For an API that has no flag for a failed call.
    fn marked_text(&self) -> String {
        if self.is_error { format!("Error: {}", self.text) } else { self.text.into() }
    }
}

fn anthropic_tool(tool: &ToolDefinition, strict: bool) -> Value {
    let mut definition = json!({"name": tool.name, "description": tool.description(), "input_schema": tool.input_schema});
    if strict {
        definition["strict"] = true.into();
    }
    definition
}

fn anthropic_result(call: &ToolCall, reply: &ToolReply) -> Value {
    let content = match reply.image.filter(|image| !image.is_large) {
        Some(image) => json!([
            {"type": "text", "text": image.caption()},
            {
                "type": "image",
                "source": {"type": "base64", "media_type": image.media_type(), "data": image.base64()},
            },
        ]),
        None => reply.text.into(),
    };
    json!({"type": "tool_result", "tool_use_id": call.id, "content": content, "is_error": reply.is_error})
}

fn openai_responses_result(call: &ToolCall, reply: &ToolReply) -> Value {
    let output = match reply.image {
        Some(image) => {
            let url = format!("data:{};base64,{}", image.media_type(), image.base64());
            json!([
                {"type": "input_text", "text": image.caption()},
                {"type": "input_image", "image_url": url},
            ])
        }
        None => reply.marked_text().into(),
    };
    json!({"type": "function_call_output", "call_id": call.id, "output": output})
}

fn gemini_call(part: &Value) -> Option<ToolCall<'_>> {
    // Its Python SDK writes the key in snake case.
    let call = part.get("functionCall").or(part.get("function_call")).unwrap_or(part);
    // Gemini gives a call no type, so an object that has one is another provider's.
    ToolCall::of_type("", call, &call["id"], &call["name"], &call["args"])
}

fn gemini_result(call: &ToolCall, reply: &ToolReply) -> Value {
    let key = if reply.is_error { "error" } else { "output" };
    let mut response = json!({"name": call.name, "response": {key: reply.text}});
    if !call.id.is_null() {
        response["id"] = call.id.clone();
    }
    json!({"functionResponse": response})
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
