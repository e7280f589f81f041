//! The three wire formats, behind one interface.

mod anthropic;
mod openai;
mod responses;
mod wire;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use skills_runtime::Provider;

pub use wire::{Reply, Request, Service, ToolCall};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Api {
    /// Anthropic Messages
    Anthropic,
    /// OpenAI Chat Completions, or a server that copies it
    #[value(name = "openai")]
    OpenAi,
    /// OpenAI Responses, which its newer models need for tools
    #[value(name = "openai-responses")]
    Responses,
}

impl Api {
    /// One for each provider.
    pub const ALL: [Self; 2] = [Self::Anthropic, Self::OpenAi];

    pub fn service(self) -> Service {
        match self {
            Self::Anthropic => anthropic::SERVICE,
            Self::OpenAi | Self::Responses => openai::SERVICE,
        }
    }

    pub fn provider(self) -> Provider {
        match self {
            Self::Anthropic => Provider::Anthropic,
            Self::OpenAi => Provider::OpenAiChat,
            Self::Responses => Provider::OpenAiResponses,
        }
    }

    pub fn url(self, base: &str) -> String {
        match self {
            Self::Anthropic => format!("{}/v1/messages", base.trim_end_matches("/v1")),
            Self::OpenAi => format!("{base}/chat/completions"),
            Self::Responses => format!("{base}/responses"),
        }
    }

    pub fn headers(self, key: Option<&str>) -> Vec<(&'static str, String)> {
        match self {
            Self::Anthropic => anthropic::headers(key),
            Self::OpenAi | Self::Responses => openai::headers(key),
        }
    }

    pub fn body(self, request: &Request) -> Value {
        match self {
            Self::Anthropic => anthropic::body(request),
            Self::OpenAi => openai::body(request),
            Self::Responses => responses::body(request),
        }
    }

    pub fn reply(self, body: &Value) -> Result<Reply> {
        match self {
            Self::Anthropic => {
                anthropic::reply(body).context("the reply is not from a Messages API")
            }
            Self::OpenAi => openai::reply(body).context("the reply is not a chat completion"),
            Self::Responses => {
                responses::reply(body).context("the reply is not from a Responses API")
            }
        }
    }

    /// The messages that answer one reply's tool calls.
    pub fn result_messages(self, results: Vec<Value>) -> Vec<Value> {
        match self {
            Self::Anthropic => vec![json!({"role": "user", "content": results})],
            Self::OpenAi | Self::Responses => results,
        }
    }
}

pub fn user_message(text: &str) -> Value {
    json!({"role": "user", "content": text})
}
