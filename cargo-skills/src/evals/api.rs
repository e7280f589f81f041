//! The protocols in which a model is asked.

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde_json::{Value, json};
use skills_runtime::Provider;

/// Anthropic needs a limit, and a model's thinking counts toward it.
const MAX_TOKENS: u32 = 8192;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Api {
    /// Anthropic Messages
    Anthropic,
    /// OpenAI Chat Completions, or a server that copies it
    #[value(name = "openai", alias = "openai-chat")]
    OpenAiChat,
    /// OpenAI Responses, which its newer models need for tools
    #[value(name = "openai-responses")]
    OpenAiResponses,
}

pub(super) struct Reply {
    /// What to send back as the model's turn.
    pub turn: Vec<Value>,
    /// The parts of it that may be tool calls.
    pub calls: Vec<Value>,
    /// Why it ended, if the server says.
    pub end: Option<String>,
}

impl Reply {
    /// Whether the model ended it, and no limit, filter or error did.
    pub fn has_good_end(&self) -> bool {
        // Some servers that copy OpenAI say `eos` or `eos_token` where it says `stop`.
        const GOOD_ENDS: [&str; 8] = [
            "end_turn",
            "tool_use",
            "stop_sequence",
            "stop",
            "eos",
            "eos_token",
            "tool_calls",
            "completed",
        ];
        self.end.as_deref().is_some_and(|end| GOOD_ENDS.contains(&end))
    }
}

impl Api {
    pub(super) fn provider(self) -> Provider {
        match self {
            Self::Anthropic => Provider::Anthropic,
            Self::OpenAiChat => Provider::OpenAiChat,
            Self::OpenAiResponses => Provider::OpenAiResponses,
        }
    }

    /// `base` has no query, and no `/` at its end.
    pub(super) fn url(self, base: &str) -> String {
        match self {
            Self::Anthropic => format!("{}/v1/messages", base.trim_end_matches("/v1")),
            Self::OpenAiChat => format!("{base}/chat/completions"),
            Self::OpenAiResponses => format!("{base}/responses"),
        }
    }

    pub(super) fn body(
        self,
        model: &str,
        system: &str,
        tools: &[Value],
        history: &[Value],
    ) -> Value {
        match self {
            Self::Anthropic => {
                json!({"model": model, "max_tokens": MAX_TOKENS, "system": system, "tools": tools, "messages": history})
            }
            Self::OpenAiChat => {
                let messages = [&[json!({"role": "system", "content": system})], history].concat();
                json!({"model": model, "tools": tools, "messages": messages})
            }
            Self::OpenAiResponses => {
                json!({"model": model, "instructions": system, "tools": tools, "input": history})
            }
        }
    }

    pub(super) fn read(self, reply: &Value) -> Result<Reply> {
        match self {
            Self::Anthropic => read_messages(reply),
            Self::OpenAiChat => read_chat_completion(reply),
            Self::OpenAiResponses => read_responses(reply),
        }
    }

    /// The messages that answer one reply's tool calls.
    pub(super) fn result_messages(self, results: Vec<Value>) -> Vec<Value> {
        match self {
            Self::Anthropic => vec![json!({"role": "user", "content": results})],
            Self::OpenAiChat | Self::OpenAiResponses => results,
        }
    }
}

fn read_messages(reply: &Value) -> Result<Reply> {
    let blocks = reply["content"].as_array().context("the reply is not from a Messages API")?;
    // The API may send a blank text block, and refuses to be sent one.
    let is_blank =
        |block: &Value| block["text"].as_str().is_some_and(|text| text.trim().is_empty());
    let blocks: Vec<_> = blocks.iter().filter(|block| !is_blank(block)).cloned().collect();
    let turn = vec![json!({"role": "assistant", "content": blocks})];
    Ok(Reply { turn, calls: blocks, end: text(&reply["stop_reason"]) })
}

fn read_chat_completion(reply: &Value) -> Result<Reply> {
    let choice = &reply["choices"][0];
    let message = &choice["message"];
    let finish_reason = text(&choice["finish_reason"]);
    ensure!(message.is_object() || finish_reason.is_some(), "the reply is not a chat completion");
    let calls = message["tool_calls"].as_array().cloned().unwrap_or_default();
    let is_refusal = message["refusal"].as_str().is_some_and(|text| !text.is_empty());
    let end = if is_refusal { Some("refusal".into()) } else { finish_reason };
    Ok(Reply { turn: vec![message.clone()], calls, end })
}

fn read_responses(reply: &Value) -> Result<Reply> {
    let items = reply["output"].as_array().context("the reply is not from a Responses API")?;
    let is_refusal = items.iter().any(|item| item["content"][0]["type"] == "refusal");
    let end = if is_refusal {
        Some("refusal".into())
    } else {
        text(&reply["incomplete_details"]["reason"]).or(text(&reply["status"]))
    };
    // Every item goes back. A call without the reasoning before it is refused.
    Ok(Reply { turn: items.clone(), calls: items.clone(), end })
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(String::from)
}
