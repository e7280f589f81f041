//! The shapes in which each model API takes tools, calls them, and takes their results.

use serde_json::{Value, json};

use super::image::Image;
use crate::table::table;

table! {
    /// A model API, for the shape of its tools, calls and results.
    pub enum Provider: Api {
        /// Anthropic Messages. A call is a `tool_use` block.
        Anthropic => Api {
            names: &["anthropic"],
            tool: |&Declaration { name, description, schema, strict }| {
                let mut tool = json!({"name": name, "description": description, "input_schema": schema});
                if strict {
                    tool["strict"] = true.into();
                }
                tool
            },
            // It limits the size of a strict schema, and gives no figure.
            takes_enum: |names, strict| !strict || fits_any_provider(names, strict),
            call: |block| Call::of_type("tool_use", block, &block["id"], block, "input"),
            result: |call, reply| {
                let content = reply.image.map_or(reply.text.into(), |image| json!([
                    {"type": "text", "text": image.caption()},
                    {"type": "image", "source": {"type": "base64", "media_type": image.media_type(), "data": image.base64()}},
                ]));
                json!({"type": "tool_result", "tool_use_id": call.id, "content": content, "is_error": reply.is_error})
            },
            ..Api::NEUTRAL
        },
        /// OpenAI Chat Completions, and the many servers that copy it. A call is an item of `tool_calls`.
        OpenAiChat => Api {
            names: &["openai-chat", "openai"],
            tool: |&Declaration { name, description, schema, strict }| json!({
                "type": "function",
                "function": {"name": name, "description": description, "parameters": schema, "strict": strict},
            }),
            call: |item| Call::of_type("function", item, &item["id"], &item["function"], "arguments"),
            result: |call, reply| json!({"role": "tool", "tool_call_id": call.id, "content": reply.marked_text()}),
            ..Api::OPENAI
        },
        /// OpenAI Responses. A call is a `function_call` item.
        OpenAiResponses => Api {
            names: &["openai-responses"],
            tool: |&Declaration { name, description, schema, strict }| json!({
                "type": "function",
                "name": name, "description": description, "parameters": schema, "strict": strict,
            }),
            call: |item| Call::of_type("function_call", item, &item["call_id"], item, "arguments"),
            result: |call, reply| {
                let output = reply.image.map_or(reply.marked_text().into(), |image| json!([
                    {"type": "input_text", "text": image.caption()},
                    {"type": "input_image", "image_url": format!("data:{};base64,{}", image.media_type(), image.base64())},
                ]));
                json!({"type": "function_call_output", "call_id": call.id, "output": output})
            },
            ..Api::OPENAI
        },
        /// Gemini. A call is a part with a `functionCall`, or that object itself.
        Gemini => Api {
            names: &["gemini"],
            tool: |&Declaration { name, description, schema, .. }| json!({
                "name": name, "description": description, "parametersJsonSchema": schema,
            }),
            group: |tools| vec![json!({"functionDeclarations": tools})],
            call: |part| {
                // Its Python SDK writes the key in snake case.
                let call = part.get("functionCall").or(part.get("function_call")).unwrap_or(part);
                Call::of_type("", call, &call["id"], call, "args")
            },
            result: |call, reply| {
                let key = if reply.is_error { "error" } else { "output" };
                let mut response = json!({"name": call.name, "response": {key: reply.text}});
                if !call.id.is_null() {
                    response["id"] = call.id.clone();
                }
                json!({"functionResponse": response})
            },
            ..Api::NEUTRAL
        },
    }
}

pub(crate) struct Api {
    /// What `cargo skills` calls it, and then any aliases.
    pub names: &'static [&'static str],
    pub tool: fn(&Declaration) -> Value,
    /// The items of a request's `tools`, from one or more tools.
    pub group: fn(Vec<Value>) -> Vec<Value>,
    pub is_strict_by_default: bool,
    /// Whether a strict schema must require every property, so that an optional one is nullable instead.
    pub requires_all: bool,
    /// Whether it takes an enum of these names, in strict mode or not.
    pub takes_enum: fn(&[&str], bool) -> bool,
    /// Reads a tool call, or gives `None` for anything else.
    pub call: fn(&Value) -> Option<Call<'_>>,
    pub result: fn(&Call, &Reply) -> Value,
}

impl Api {
    /// For a framework, which may send the schema to any provider.
    pub const NEUTRAL: Self = Self {
        names: &[],
        tool: |declaration| declaration.schema.clone(),
        group: |tools| tools,
        is_strict_by_default: false,
        requires_all: false,
        takes_enum: fits_any_provider,
        call: |_| None,
        result: |_, reply| reply.text.into(),
    };
    const OPENAI: Self = Self {
        is_strict_by_default: true,
        requires_all: true,
        takes_enum: fits_openai,
        ..Self::NEUTRAL
    };
}

pub(crate) struct Declaration<'a> {
    pub name: &'a str,
    pub description: &'a str,
    pub schema: &'a Value,
    pub strict: bool,
}

pub(crate) struct Call<'a> {
    pub id: &'a Value,
    pub name: &'a str,
    /// An object, or the JSON text of one.
    pub arguments: &'a Value,
}

impl<'a> Call<'a> {
    /// The call in `item`, unless that says it is of another `kind`.
    fn of_type(
        kind: &str,
        item: &Value,
        id: &'a Value,
        function: &'a Value,
        arguments_key: &str,
    ) -> Option<Self> {
        let name =
            function["name"].as_str().filter(|_| item["type"].is_null() || item["type"] == kind)?;
        Some(Self { id, name, arguments: &function[arguments_key] })
    }
}

pub(crate) struct Reply<'a> {
    pub text: &'a str,
    pub is_error: bool,
    pub image: Option<&'a Image>,
}

impl Reply<'_> {
    /// For an API that has no flag for a failed call.
    fn marked_text(&self) -> String {
        format!("{}{}", if self.is_error { "Error: " } else { "" }, self.text)
    }
}

/// OpenAI's limits on an enum in strict mode.
fn fits_openai(names: &[&str], _: bool) -> bool {
    // Only names that break the specification can near the 120,000 characters that a whole schema may hold.
    names.len() <= 1000 && characters(names) <= if names.len() > 250 { 15_000 } else { 100_000 }
}

/// When it must call a tool, Gemini refuses about 240 names of two words. This stays well below that.
fn fits_any_provider(names: &[&str], _: bool) -> bool {
    names.len() <= 100 && characters(names) <= 2500
}

fn characters(names: &[&str]) -> usize {
    names.iter().map(|name| name.chars().count()).sum()
}
