//! Gives a model the runtime's real prompt and tools, and sees which skills it loads.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use skills_core::text::quoted;
use skills_runtime::{Provider, Registry, Skill};

use super::client::Client;
use super::endpoint::{Api, Endpoint};
use crate::output::tell;

/// Enough to search, list, and then load.
const MAX_REPLIES: usize = 4;
/// Anthropic needs a limit. A reply that loads a skill is short.
const MAX_TOKENS: u32 = 1024;

pub struct Model(Client);

impl Model {
    pub fn new(endpoint: Endpoint, timeout: Duration, max_requests: usize) -> Self {
        Self(Client::new(endpoint, timeout, max_requests))
    }

    pub fn requests(&self) -> usize {
        self.0.sent
    }

    /// The skills that the model loads first for `query`. There are none if it just answers.
    pub fn choose(&mut self, registry: &Registry, query: &str) -> Result<Vec<String>> {
        let mut conversation = registry.conversation();
        let api = self.0.endpoint.api;
        let provider =
            if api == Api::Anthropic { Provider::Anthropic } else { Provider::OpenAiChat };
        let (system, tools) = (conversation.system_prompt(), conversation.tools_json(provider));
        if tools.is_empty() {
            return Ok(Vec::new());
        }
        let mut body = json!({"model": self.0.endpoint.model, "tools": tools});
        let mut messages = vec![json!({"role": "user", "content": query})];
        match api {
            Api::Anthropic => {
                (body["system"], body["max_tokens"]) = (system.into(), MAX_TOKENS.into())
            }
            Api::OpenAi => messages.insert(0, json!({"role": "system", "content": system})),
        }
        for replies_left in (0..MAX_REPLIES).rev() {
            body["messages"] = messages.clone().into();
            let reply = self.0.post(&body)?;
            let (message, calls) = read(api, &reply)?;
            let unknown = |call| provider.tool_result(call, Err("There is no such tool."));
            let results: Vec<_> = calls
                .iter()
                .filter_map(|call| conversation.answer(provider, call).or_else(|| unknown(call)))
                .collect();
            if !conversation.active().is_empty() {
                break;
            }
            let is_cut_off = reply["stop_reason"] == "max_tokens"
                || reply["choices"][0]["finish_reason"] == "length";
            if is_cut_off || (replies_left == 0 && !results.is_empty()) {
                tell(
                    "warning",
                    &format!(
                        "the model had not finished, and counts as loading nothing, for {}",
                        quoted(query)
                    ),
                );
            }
            if is_cut_off || results.is_empty() {
                break;
            }
            messages.push(message);
            match api {
                Api::Anthropic => messages.push(json!({"role": "user", "content": results})),
                Api::OpenAi => messages.extend(results),
            }
        }
        Ok(conversation.active().iter().map(Skill::name).map(String::from).collect())
    }
}

/// The model's message, and the parts of it that may be tool calls.
fn read(api: Api, reply: &Value) -> Result<(Value, Vec<Value>)> {
    if api == Api::Anthropic {
        let blocks = reply["content"].as_array().context("the reply is not from a Messages API")?;
        // The API may send a blank text block, and refuses to be sent one.
        let blocks: Vec<_> = blocks
            .iter()
            .filter(|block| block["text"].as_str().is_none_or(|text| !text.trim().is_empty()))
            .cloned()
            .collect();
        return Ok((json!({"role": "assistant", "content": blocks}), blocks));
    }
    let message = &reply["choices"][0]["message"];
    ensure!(message.is_object(), "the reply is not a chat completion");
    Ok((message.clone(), message["tool_calls"].as_array().cloned().unwrap_or_default()))
}
