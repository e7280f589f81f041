//! What both formats are written from and read into.

use std::num::NonZeroU32;

use anyhow::{Context, Result};
use serde_json::Value;

/// A provider's hosted service, and the variables that its own SDKs read.
pub struct Service {
    pub host: &'static str,
    pub default_url: &'static str,
    pub key_variable: &'static str,
    pub url_variable: &'static str,
}

pub struct Request<'a> {
    pub model: &'a str,
    pub max_tokens: Option<NonZeroU32>,
    pub system: &'a str,
    pub tools: &'a [Value],
    pub history: &'a [Value],
}

pub struct Reply {
    /// For the history. It keeps the fields that are not read here, such as signed reasoning.
    pub message: Value,
    pub text: String,
    pub calls: Vec<ToolCall>,
    /// Whether a token limit ended it.
    pub is_cut_off: bool,
}

pub struct ToolCall {
    pub id: String,
    pub name: String,
    pub arguments: serde_json::Result<Value>,
}

pub struct ToolResult {
    pub call_id: String,
    /// Either way, text for the model.
    pub outcome: Result<String, String>,
}

/// A field without which a tool call cannot be answered, even with an error.
pub(super) fn call_field(call: &Value, field: &str) -> Result<String> {
    call[field].as_str().map(String::from).with_context(|| format!("a tool call has no `{field}`"))
}
