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
            let parts = item["content"].as_array().into_iter().flatten();
            text.extend(
                parts.filter_map(|part| part["text"].as_str().or(part["refusal"].as_str())),
            );
        } else if item["type"] == "function_call" {
            let arguments =
                item["arguments"].as_str().and_then(|text| serde_json::from_str(text).ok());
            calls.push(ToolCall::new(item, &item["name"], &arguments.unwrap_or_default())?);
        }
    }
    // Every item goes back. A call without the reasoning before it is refused.
    Ok(Reply { messages: items.clone(), text, calls, is_cut_off: body["status"] == "incomplete" })
}
