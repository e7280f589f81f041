//! The shapes in which each model API takes tools, calls them, and takes their results.

use serde_json::{Value, json};

use super::image::Image;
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
            call: |block| ProviderCall::of_type("tool_use", block, &block["id"], &block["name"], &block["input"]),
            result: anthropic_result,
            ..ProviderRow::NEUTRAL
        },
        /// OpenAI Chat Completions, and the many servers that copy it. A call is an item of `tool_calls`.
        OpenAiChat => ProviderRow {
            names: &["openai-chat", "openai"],
            tool: |&ToolDeclaration { name, description, schema, strict }| json!({
                "type": "function",
                "function": {"name": name, "description": description, "parameters": schema, "strict": strict},
            }),
            call: |item| {
                let function = &item["function"];
                ProviderCall::of_type("function", item, &item["id"], &function["name"], &function["arguments"])
            },
            result: |call, reply| json!({"role": "tool", "tool_call_id": call.id, "content": reply.marked_text()}),
            ..ProviderRow::OPENAI
        },
        /// OpenAI Responses. A call is a `function_call` item.
        OpenAiResponses => ProviderRow {
            names: &["openai-responses"],
            tool: |&ToolDeclaration { name, description, schema, strict }| json!({
                "type": "function",
                "name": name, "description": description, "parameters": schema, "strict": strict,
            }),
            call: |item| {
                ProviderCall::of_type("function_call", item, &item["call_id"], &item["name"], &item["arguments"])
            },
            result: openai_responses_result,
            ..ProviderRow::OPENAI
        },
        /// Gemini. A call is a part with a `functionCall`, or that object itself.
        Gemini => ProviderRow {
            names: &["gemini"],
            tool: |&ToolDeclaration { name, description, schema, .. }| json!({
                "name": name, "description": description, "parametersJsonSchema": schema,
            }),
            group: |tools| vec![json!({"functionDeclarations": tools})],
            call: gemini_call,
            result: gemini_result,
            ..ProviderRow::NEUTRAL
        },
    }
}

/// One row of the table of providers.
pub(crate) struct ProviderRow {
    /// What `cargo skills` calls it, and then any aliases.
    pub names: &'static [&'static str],
    /// Writes the definition of one tool.
    pub tool: fn(&ToolDeclaration) -> Value,
    /// The items of a request's `tools`, from one or more tools.
    pub group: fn(Vec<Value>) -> Vec<Value>,
    pub is_strict_by_default: bool,
    /// Whether a strict schema must require every property, so that an optional one is nullable instead.
    pub requires_all: bool,
    /// Whether it takes an enum of these names, in strict mode or not.
    pub takes_enum: fn(&[&str], bool) -> bool,
    /// Reads a tool call, or gives `None` for anything else.
    pub call: fn(&Value) -> Option<ProviderCall<'_>>,
    /// Writes the answer to a call.
    pub result: fn(&ProviderCall, &ToolReply) -> Value,
}

impl ProviderRow {
    /// For a framework, which may send the schema to any provider.
    pub const NEUTRAL: Self = Self {
        names: &[],
        tool: |declaration| declaration.schema.clone(),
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

pub(crate) struct ToolDeclaration<'a> {
    pub name: &'a str,
    pub description: &'a str,
    pub schema: &'a Value,
    pub strict: bool,
}

pub(crate) struct ProviderCall<'a> {
    pub id: &'a Value,
    pub name: &'a str,
    /// An object, or the JSON text of one.
    pub arguments: &'a Value,
}

impl<'a> ProviderCall<'a> {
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

fn anthropic_tool(
    &ToolDeclaration { name, description, schema, strict }: &ToolDeclaration,
) -> Value {
    let mut tool = json!({"name": name, "description": description, "input_schema": schema});
    if strict {
        tool["strict"] = true.into();
    }
    tool
}

fn anthropic_result(call: &ProviderCall, reply: &ToolReply) -> Value {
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

fn openai_responses_result(call: &ProviderCall, reply: &ToolReply) -> Value {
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

fn gemini_call(part: &Value) -> Option<ProviderCall<'_>> {
    // Its Python SDK writes the key in snake case.
    let call = part.get("functionCall").or(part.get("function_call")).unwrap_or(part);
    // Gemini gives a call no type, so an object that has one is another provider's.
    ProviderCall::of_type("", call, &call["id"], &call["name"], &call["args"])
}

fn gemini_result(call: &ProviderCall, reply: &ToolReply) -> Value {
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
