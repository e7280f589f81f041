//! Gives a model the runtime's real prompt and tools, and sees which skills it loads.

use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};
use skills_core::text::quoted;
use skills_runtime::{Conversation, Provider, Registry};

use super::client::Client;
use super::endpoint::Endpoint;
use super::outcome::Run;

/// Enough to search, to load a few skills one after another, and to answer.
const MAX_REPLIES: usize = 6;

pub struct Model {
    client: Client,
}

impl Model {
    pub fn new(endpoint: Endpoint, timeout: Duration, max_requests: usize) -> Result<Self> {
        Ok(Self { client: Client::new(endpoint, timeout, max_requests)? })
    }

    pub fn requests(&self) -> usize {
        self.client.sent
    }

    /// Asks `query`, and goes on until the model stops calling tools. A skill may send it to another.
    pub fn run(&mut self, registry: &Registry, query: &str) -> Result<Run> {
        let mut conversation = registry.conversation();
        let unfinished = self.converse(&mut conversation, query)?;
        let loaded = conversation.active().iter().map(|skill| skill.name().into()).collect();
        Ok(Run { loaded, unfinished })
    }

    /// Returns why the model may have had more to load, unless it ended by itself.
    fn converse(&mut self, conversation: &mut Conversation, query: &str) -> Result<Option<String>> {
        let api = self.client.endpoint.api;
        let provider = api.provider();
        let system = conversation.system_prompt();
        let tools = conversation.tools_json(provider);
        if tools.is_empty() {
            return Ok(None);
        }
        let mut history = vec![json!({"role": "user", "content": query})];
        for _ in 0..MAX_REPLIES {
            let body = api.body(&self.client.endpoint.model, &system, &tools, &history);
            let reply = api.read(&self.client.post(&body)?)?;
            // Half a tool call can still look valid.
            if let Some(end) = &reply.end
                && !reply.has_good_end()
            {
                let end = self.client.endpoint.without_secrets(end);
                return Ok(Some(format!("a reply ended with {}", quoted(&end))));
            }
            let results = answer_calls(conversation, provider, &reply.calls);
            if results.is_empty() {
                return Ok(match reply.end.as_deref() {
                    None => Some("a reply did not say why it ended".into()),
                    Some("tool_use" | "tool_calls") => Some("a reply lost its tool call".into()),
                    Some(_) => None,
                });
            }
            history.extend(reply.turn);
            history.extend(api.result_messages(results));
        }
        Ok(Some(format!("the model was still calling tools after {MAX_REPLIES} replies")))
    }
}

/// A result for each of `parts` that is a tool call.
fn answer_calls(
    conversation: &mut Conversation,
    provider: Provider,
    parts: &[Value],
) -> Vec<Value> {
    let mut results = Vec::new();
    for part in parts {
        let unknown_tool = || provider.tool_result(part, Err("There is no such tool."));
        if let Some(result) = conversation.answer(provider, part).or_else(unknown_tool) {
            results.push(result);
        }
    }
    results
}
