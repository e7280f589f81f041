//! Anthropic Messages.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::wire::{Reply, Request, Service, ToolCall};

pub const SERVICE: Service = Service {
    host: "api.anthropic.com",
    default_url: "https://api.anthropic.com",
    key_variable: "ANTHROPIC_API_KEY",
    url_variable: "ANTHROPIC_BASE_URL",
};

/// The API has no default of its own.
const DEFAULT_MAX_TOKENS: u32 = 8192;

pub fn headers(key: Option<&str>) -> Vec<(&'static str, String)> {
    let mut headers = vec![("anthropic-version", "2023-06-01".into())];
    if let Some(key) = key {
        headers.push(("x-api-key", key.into()));
    }
    headers
}

pub fn body(request: &Request) -> Value {
    json!({
        "model": request.model,
        "max_tokens": request.max_tokens.map_or(DEFAULT_MAX_TOKENS, u32::from),
        "system": request.system,
        "tools": request.tools,
        "messages": request.history,
    })
}

pub fn reply(body: &Value) -> Result<Reply> {
    let mut blocks = body["content"].as_array().context("it has no `content` list")?.clone();
    // The API may send a blank text block, but refuses to be sent one.
    blocks.retain(|block| !is_blank_text(block));
    let mut texts = Vec::new();
    let mut calls = Vec::new();
    for block in &blocks {
        if block["type"] == "tool_use" {
            calls.push(ToolCall::new(block, &block["name"], &block["input"])?);
        } else if block["type"] == "text"
            && let Some(text) = block["text"].as_str()
        {
            texts.push(text);
        }
    }
    let stop_reason = body["stop_reason"].as_str();
    Ok(Reply {
        text: texts.join("\n"),
        calls,
        is_cut_off: matches!(stop_reason, Some("max_tokens" | "model_context_window_exceeded")),
        messages: vec![json!({"role": "assistant", "content": blocks})],
    })
}

fn is_blank_text(block: &Value) -> bool {
    block["text"].as_str().is_some_and(|text| text.trim().is_empty())
}
