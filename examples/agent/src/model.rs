//! Where replies come from.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::builtin::Builtin;
use crate::bump;
use crate::terminal::printable;

pub enum Model {
    /// Plays the same three replies for any request, so that the agent runs with no key.
    Scripted,
    /// A server with OpenAI's Chat Completions.
    Server { base_url: String, name: String, key: Option<String> },
}

impl Model {
    /// The assistant's next message.
    pub fn reply(&self, messages: &[Value], tools: &[Value]) -> Result<Value> {
        match self {
            Self::Scripted => Ok(scripted_reply(messages)),
            Self::Server { base_url, name, key } => {
                let body = json!({"model": name, "messages": messages, "tools": tools});
                ask_server(base_url, key.as_deref(), &body)
            }
        }
    }
}

fn ask_server(base_url: &str, key: Option<&str>, body: &Value) -> Result<Value> {
    let url = format!("{}/chat/completions", base_url.trim_end_matches('/'));
    let config = ureq::post(url).config().timeout_global(Some(Duration::from_secs(600)));
    // The body of a failed request says what was wrong with it.
    let mut request = config.http_status_as_error(false).build().content_type("application/json");
    if let Some(key) = key {
        request = request.header("authorization", format!("Bearer {key}"));
    }
    let mut response = request.send(body.to_string()).context("cannot reach the server")?;
    let text = response.body_mut().read_to_string()?;
    // Servers quote a key that they reject.
    let shown = printable(&key.map_or(text.clone(), |key| text.replace(key, "[API key]")));
    ensure!(response.status().is_success(), "HTTP {}: {shown}", response.status());

    let completion: Value = serde_json::from_str(&text).context("the reply is not JSON")?;
    let choice = &completion["choices"][0];
    ensure!(choice["message"].is_object(), "the reply is not a chat completion: {shown}");
    // Half a tool call can still look valid.
    ensure!(choice["finish_reason"] != "length", "the reply was cut off by a token limit");
    Ok(choice["message"].clone())
}

fn scripted_reply(messages: &[Value]) -> Value {
    let call = |tool: &str, arguments: Value| {
        let function = json!({"name": tool, "arguments": arguments.to_string()});
        let call = json!({"id": tool, "type": "function", "function": function});
        json!({"role": "assistant", "tool_calls": [call]})
    };
    let last = messages.last().unwrap_or(&Value::Null);
    match last["tool_call_id"].as_str() {
        None => call("load_skill", json!({"name": Builtin::NextVersion.skill().name()})),
        Some("load_skill") => call(bump::NAME, json!({"version": "0.3.1", "change": "breaking"})),
        Some(_) => {
            let version = last["content"].as_str().unwrap_or_default();
            let text = format!("(scripted) After a breaking change to 0.3.1, release {version}.");
            json!({"role": "assistant", "content": text})
        }
    }
}
