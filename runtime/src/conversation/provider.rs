//! The shape in which each model API takes tools.

use serde_json::{Value, json};

use crate::table::table;

table! {
    /// A model API, for the shape of its tool definitions.
    pub enum Provider: Api {
        /// Anthropic Messages.
        Anthropic => Api {
            names: &["anthropic"],
            tool: |name, description, schema| json!({
                "name": name, "description": description, "input_schema": schema, "strict": true,
            }),
            ..Api::USUAL
        },
        /// OpenAI Chat Completions, and the many servers that copy it.
        OpenAiChat => Api {
            names: &["openai-chat", "openai"],
            tool: |name, description, schema| json!({
                "type": "function",
                "function": {
                    "name": name, "description": description, "parameters": schema, "strict": true,
                },
            }),
            ..Api::OPENAI
        },
        /// OpenAI Responses.
        OpenAiResponses => Api {
            names: &["openai-responses"],
            tool: |name, description, schema| json!({
                "type": "function",
                "name": name, "description": description, "parameters": schema, "strict": true,
            }),
            ..Api::OPENAI
        },
        /// Gemini.
        Gemini => Api {
            names: &["gemini"],
            tool: |name, description, schema| json!({
                "name": name, "description": description, "parametersJsonSchema": schema,
            }),
            group: |tools| vec![json!({"functionDeclarations": tools})],
            ..Api::USUAL
        },
    }
}

pub(crate) struct Api {
    /// What `cargo skills` calls it, and then any aliases.
    pub names: &'static [&'static str],
    /// One tool, from its name, description and schema.
    pub tool: fn(&str, &str, &Value) -> Value,
    /// The items of a request's `tools`, from one or more tools.
    pub group: fn(Vec<Value>) -> Vec<Value>,
    /// Whether every property must be required, so that an optional one is nullable instead.
    pub requires_all: bool,
    /// Whether it takes an enum of these names.
    pub takes_enum: fn(&[&str]) -> bool,
}

impl Api {
    const USUAL: Self = Self {
        names: &[],
        tool: |_, _, schema| schema.clone(),
        group: |tools| tools,
        requires_all: false,
        takes_enum: |_| true,
    };
    const OPENAI: Self = Self { requires_all: true, takes_enum: fits_openai, ..Self::USUAL };
    /// For a framework, which may send the schema to any provider.
    pub const NEUTRAL: Self = Self { takes_enum: fits_openai, ..Self::USUAL };
}

/// OpenAI's limits on an enum in strict mode. No other provider is known to have any.
fn fits_openai(names: &[&str]) -> bool {
    let characters: usize = names.iter().map(|name| name.chars().count()).sum();
    // Only names that break the specification can near the 120,000 characters that a whole schema may hold.
    names.len() <= 1000 && characters <= if names.len() > 250 { 15_000 } else { 100_000 }
}
