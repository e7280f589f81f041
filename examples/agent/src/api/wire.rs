//! What all the formats are written from and read into.

use std::num::NonZeroU32;

use anyhow::{Context, Result, ensure};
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
    /// What goes into the history, with the fields that are not read here, such as signed reasoning.
    pub messages: Vec<Value>,
    pub text: String,
    pub calls: Vec<ToolCall>,
    /// Whether a token limit ended it.
    pub is_cut_off: bool,
}

pub struct ToolCall {
    pub name: String,
    /// These are only shown to the user. The call is answered from `sent`.
    pub arguments: Value,
    /// The call as the provider sent it.
    pub sent: Value,
}

impl ToolCall {
    /// Without an id and a name, a call cannot be answered, even with an error.
    pub(super) fn new(sent: &Value, name: &Value, arguments: &Value) -> Result<Self> {
        ensure!(sent["call_id"].is_string() || sent["id"].is_string(), "a tool call has no `id`");
        let name = name.as_str().context("a tool call has no `name`")?.into();
        Ok(Self { name, arguments: arguments.clone(), sent: sent.clone() })
    }
}
