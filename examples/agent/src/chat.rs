//! The agent loop.

use std::num::NonZeroU32;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use skills_runtime::Conversation;

use crate::api::{self, Reply, Request, ToolCall};
use crate::endpoint::Endpoint;
use crate::http::Client;
use crate::options::Options;
use crate::terminal;

const MAX_TRACE_CHARS: usize = 200;

pub struct Chat {
    client: Client,
    instructions: String,
    max_rounds: NonZeroU32,
    max_tokens: Option<NonZeroU32>,
    conversation: Conversation,
    /// The messages so far, in the provider's own format.
    history: Vec<Value>,
}

impl Chat {
    pub fn new(endpoint: Endpoint, conversation: Conversation, options: &Options) -> Result<Self> {
        let directory = std::env::current_dir().context("cannot find the working directory")?;
        let instructions = format!(
            "You are an assistant in a terminal. Answer briefly. \
             The user's working directory is {directory:?}."
        );
        Ok(Self {
            client: Client::new(endpoint, options.request_timeout),
            instructions,
            max_rounds: options.max_rounds,
            max_tokens: options.max_tokens,
            conversation,
            history: Vec::new(),
        })
    }

    /// Answers one request. If that fails, the chat is left as it was before.
    pub fn turn(&mut self, request: &str) -> Result<()> {
        let history_length = self.history.len();
        let conversation = self.conversation.clone();
        let result = self.try_turn(request.trim());
        if result.is_err() {
            // Both go back, or a skill would count as loaded after its text was dropped.
            self.history.truncate(history_length);
            self.conversation = conversation;
        }
        result
    }

    /// Asks the model and answers its tool calls, until it replies without one.
    fn try_turn(&mut self, request: &str) -> Result<()> {
        ensure!(!request.is_empty(), "the request is empty");
        self.conversation.end_turn();
        let text = self.expand_slash_command(request)?;
        self.history.push(api::user_message(&text));

        let max_rounds = self.max_rounds.get();
        for round in 1..=max_rounds {
            let reply = self.ask_model()?;
            show_reply(&reply)?;
            self.history.extend(reply.messages);
            if reply.calls.is_empty() {
                return Ok(());
            }
            // After the last round, the model would never see the results.
            if round < max_rounds {
                self.answer_calls(&reply.calls);
            }
        }
        bail!("the model was still calling tools after {max_rounds} rounds (see --max-rounds)")
    }

    /// The text of the skill if `request` starts with `/NAME`, and otherwise `request` itself.
    fn expand_slash_command(&mut self, request: &str) -> Result<String> {
        if let Some(loaded) = self.conversation.slash(request) {
            return Ok(loaded?.text().into());
        }
        // A `/word` that names no skill is a typo, unless a second slash makes it a path.
        let first_word = request.split_whitespace().next().unwrap_or_default();
        if let Some(name) = first_word.strip_prefix('/')
            && !name.contains('/')
        {
            // This is called only for its error, so it works on a copy.
            self.conversation.clone().activate(name)?;
        }
        Ok(request.into())
    }

    fn ask_model(&self) -> Result<Reply> {
        let Endpoint { api, model, .. } = self.client.endpoint();
        let tools = self.conversation.tools_json(api.provider());
        let system = format!("{}\n\n{}", self.instructions, self.conversation.system_prompt());
        let request = Request {
            model,
            max_tokens: self.max_tokens,
            system: system.trim_end(),
            tools: &tools,
            history: &self.history,
        };
        let response = self.client.post(&api.body(&request))?;
        api.reply(&response)
    }

    fn answer_calls(&mut self, calls: &[ToolCall]) {
        let results = calls.iter().filter_map(|call| self.answer(call)).collect();
        let messages = self.client.endpoint().api.result_messages(results);
        self.history.extend(messages);
    }

    /// Answer your own tools here, and add their definitions in `ask_model`.
    fn answer(&mut self, call: &ToolCall) -> Option<Value> {
        let trace = format!("[{}] {}", call.name, call.arguments);
        terminal::note(&terminal::summary(&trace, MAX_TRACE_CHARS));
        let provider = self.client.endpoint().api.provider();
        if let Some(result) = self.conversation.answer(provider, &call.sent) {
            return Some(result);
        }
        provider.tool_result(&call.sent, Err(&self.unknown_tool_error(&call.name)))
    }

    fn unknown_tool_error(&self, name: &str) -> String {
        // Models sometimes call a skill as if it were a tool.
        if let Some(hint) = self.conversation.hint(name) {
            return hint;
        }
        let tools = self.conversation.tools();
        let known: Vec<_> = tools.iter().map(|tool| tool.name()).collect();
        format!("There is no tool {name:?}. The tools are {}.", known.join(", "))
    }
}

/// Prints the model's words. It fails if the turn cannot go on from `reply`.
fn show_reply(reply: &Reply) -> Result<()> {
    let has_text = !reply.text.trim().is_empty();
    let has_calls = !reply.calls.is_empty();
    if has_text {
        terminal::answer(&reply.text)?;
    }
    if reply.is_cut_off {
        // Half a tool call can still look valid.
        let cause = "the reply was cut off by a token limit (see --max-tokens)";
        ensure!(has_text && !has_calls, cause);
        terminal::note(&format!("warning: {cause}"));
    }
    ensure!(has_text || has_calls, "the model's reply is empty");
    Ok(())
}
