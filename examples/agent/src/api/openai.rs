//! OpenAI Chat Completions, with allowances for the servers that copy it.

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::wire::{Reply, Request, Service, ToolCall};

pub const SERVICE: Service = Service {
    host: "api.openai.com",
    default_url: "https://api.openai.com/v1",
    key_variable: "OPENAI_API_KEY",
    url_variable: "OPENAI_BASE_URL",
};

pub fn headers(key: Option<&str>) -> Vec<(&'static str, String)> {
    key.map(|key| ("authorization", format!("Bearer {key}"))).into_iter().collect()
}

pub fn body(request: &Request) -> Value {
    let system = json!({"role": "system", "content": request.system});
    let messages: Vec<_> = [&system].into_iter().chain(request.history).collect();
    let mut body = json!({"model": request.model, "tools": request.tools, "messages": messages});
    if let Some(limit) = request.max_tokens {
        body["max_completion_tokens"] = limit.get().into();
    }
    body
}

pub fn reply(body: &Value) -> Result<Reply> {
    let choice = &body["choices"][0];
    let mut message =
        choice["message"].as_object().context("it has no `choices[0].message`")?.clone();
    let mut calls = Vec::new();
    // An empty list is left out of the history, where OpenAI would refuse it.
    match message.remove("tool_calls").unwrap_or_default() {
        Value::Null => {}
        Value::Array(list) if list.is_empty() => {}
        Value::Array(mut list) => {
            calls = list.iter_mut().map(tool_call).collect::<Result<_>>()?;
            message.insert("tool_calls".into(), list.into());
        }
        _ => bail!("its `tool_calls` is not a list"),
    }
    message.insert("role".into(), "assistant".into());
    let text = match &choice["message"]["content"] {
        Value::String(text) => text.clone(),
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        _ => choice["message"]["refusal"].as_str().unwrap_or_default().into(),
    };
    Ok(Reply {
        messages: vec![message.into()],
        text,
        calls,
        is_cut_off: choice["finish_reason"] == "length",
    })
}

/// Reads a call, and leaves it with valid arguments: a server that parses the history would
/// otherwise refuse every later request.
fn tool_call(call: &mut Value) -> Result<ToolCall> {
    let as_sent = call.clone();
    let function = &as_sent["function"];
    let arguments = match &function["arguments"] {
        Value::String(text) => serde_json::from_str(text).unwrap_or_default(),
        parsed => parsed.clone(),
    };
    let read = ToolCall::new(&as_sent, &function["name"], &arguments)?;
    call["function"]["arguments"] =
        if arguments.is_object() { arguments.to_string() } else { "{}".into() }.into();
    Ok(read)
}
