//! The two wire formats, behind one interface.

mod anthropic;
mod openai;

use std::num::NonZeroU32;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use skills_runtime::Provider;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Api {
    /// Anthropic Messages
    Anthropic,
    /// OpenAI Chat Completions, or a server that copies it
    #[value(name = "openai")]
    OpenAi,
}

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

impl Api {
    pub const ALL: [Self; 2] = [Self::Anthropic, Self::OpenAi];

    pub fn service(self) -> Service {
        match self {
            Self::Anthropic => anthropic::SERVICE,
            Self::OpenAi => openai::SERVICE,
        }
    }

    pub fn provider(self) -> Provider {
        match self {
            Self::Anthropic => Provider::Anthropic,
            Self::OpenAi => Provider::OpenAiChat,
        }
    }

    pub fn url(self, base: &str) -> String {
        match self {
            Self::Anthropic => format!("{}/v1/messages", base.trim_end_matches("/v1")),
            Self::OpenAi => format!("{base}/chat/completions"),
        }
    }

    pub fn headers(self, key: Option<&str>) -> Vec<(&'static str, String)> {
        match self {
            Self::Anthropic => anthropic::headers(key),
            Self::OpenAi => openai::headers(key),
        }
    }

    pub fn tool(self, name: &str, description: &str, schema: &Value) -> Value {
        match self {
            Self::Anthropic => anthropic::tool(name, description, schema),
            Self::OpenAi => openai::tool(name, description, schema),
        }
    }

    pub fn body(self, request: &Request) -> Value {
        match self {
            Self::Anthropic => anthropic::body(request),
            Self::OpenAi => openai::body(request),
        }
    }

    pub fn reply(self, body: &Value) -> Result<Reply> {
        match self {
            Self::Anthropic => {
                anthropic::reply(body).context("the reply is not from a Messages API")
            }
            Self::OpenAi => openai::reply(body).context("the reply is not a chat completion"),
        }
    }

    /// The messages that answer one reply's tool calls.
    pub fn result_messages(self, results: Vec<ToolResult>) -> Vec<Value> {
        match self {
            Self::Anthropic => vec![anthropic::result_message(results)],
            Self::OpenAi => results.into_iter().map(openai::result_message).collect(),
        }
    }
}

pub fn user_message(text: &str) -> Value {
    json!({"role": "user", "content": text})
}

/// A field without which a tool call cannot be answered, even with an error.
fn call_field(call: &Value, field: &str) -> Result<String> {
    call[field].as_str().map(String::from).with_context(|| format!("a tool call has no `{field}`"))
}
