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
    match key {
        Some(key) => vec![("authorization", format!("Bearer {key}"))],
        None => Vec::new(),
    }
}

pub fn body(request: &Request) -> Value {
    let system = json!({"role": "system", "content": request.system});
    let mut messages = vec![&system];
    messages.extend(request.history);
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
    let mut sent_calls = match message.remove("tool_calls") {
        None | Some(Value::Null) => Vec::new(),
        Some(Value::Array(list)) => list,
        Some(_) => bail!("its `tool_calls` is not a list"),
    };
    let mut calls = Vec::new();
    for sent in &mut sent_calls {
        let call = tool_call(sent)?;
        // A server that parses the history would refuse every later request over invalid arguments.
        sent["function"]["arguments"] = valid_arguments(&call.arguments).into();
        calls.push(call);
    }
    // An empty list is left out of the history, where OpenAI would refuse it.
    if !sent_calls.is_empty() {
        message.insert("tool_calls".into(), sent_calls.into());
    }
    message.insert("role".into(), "assistant".into());
    Ok(Reply {
        messages: vec![message.into()],
        text: text_of(&choice["message"]),
        calls,
        is_cut_off: choice["finish_reason"] == "length",
    })
}

fn text_of(message: &Value) -> String {
    match &message["content"] {
        Value::String(text) => text.clone(),
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
        _ => message["refusal"].as_str().unwrap_or_default().into(),
    }
}

fn tool_call(sent: &Value) -> Result<ToolCall> {
    let function = &sent["function"];
    // OpenAI sends the arguments as a string of JSON, and some servers send them parsed.
    let arguments = match &function["arguments"] {
        Value::String(text) => serde_json::from_str(text).unwrap_or_default(),
        parsed => parsed.clone(),
    };
    ToolCall::new(sent, &function["name"], &arguments)
}

/// `arguments` as the text of a JSON object, which is empty if they are anything else.
fn valid_arguments(arguments: &Value) -> String {
    if arguments.is_object() { arguments.to_string() } else { "{}".into() }
}
