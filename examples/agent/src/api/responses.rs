//! OpenAI Responses, which its newer models need for tools.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::wire::{Reply, Request, ToolCall};

pub fn body(request: &Request) -> Value {
    let Request { model, system, tools, history, max_tokens } = request;
    let mut body =
        json!({"model": model, "instructions": system, "tools": tools, "input": history});
    if let Some(limit) = max_tokens {
        body["max_output_tokens"] = limit.get().into();
    }
    body
}

pub fn reply(body: &Value) -> Result<Reply> {
    let items = body["output"].as_array().context("it has no `output` list")?;
    let mut text = String::new();
    let mut calls = Vec::new();
    for item in items {
        if item["type"] == "message" {
            text += &text_of(item);
        } else if item["type"] == "function_call" {
            let json = item["arguments"].as_str().unwrap_or_default();
            let arguments = serde_json::from_str(json).unwrap_or_default();
            calls.push(ToolCall::new(item, &item["name"], &arguments)?);
        }
    }
    // Every item goes back. A call without the reasoning before it is refused.
    Ok(Reply { messages: items.clone(), text, calls, is_cut_off: body["status"] == "incomplete" })
}

fn text_of(message: &Value) -> String {
    let Some(parts) = message["content"].as_array() else { return String::new() };
    parts.iter().filter_map(|part| part["text"].as_str().or(part["refusal"].as_str())).collect()
}
