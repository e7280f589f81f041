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
    /// In the provider's own format.
    history: Vec<Value>,
}

impl Chat {
    pub fn new(endpoint: Endpoint, conversation: Conversation, options: &Options) -> Result<Self> {
        let directory = std::env::current_dir().context("cannot find the working directory")?;
        Ok(Self {
            client: Client::new(endpoint, options.request_timeout),
            instructions: format!(
                "You are an assistant in a terminal. Answer briefly. \
             The user's working directory is {directory:?}."
            ),
            max_rounds: options.max_rounds,
            max_tokens: options.max_tokens,
            conversation,
            history: Vec::new(),
        })
    }

    /// Answers one request. If that fails, the chat is left as it was before.
    pub fn turn(&mut self, request: &str) -> Result<()> {
        // The two go back together, or a skill would count as loaded after its text was dropped.
        let (length, conversation) = (self.history.len(), self.conversation.clone());
        self.run_rounds(request.trim()).inspect_err(|_| {
            self.history.truncate(length);
            self.conversation = conversation;
        })
    }

    fn run_rounds(&mut self, request: &str) -> Result<()> {
        ensure!(!request.is_empty(), "the request is empty");
        self.conversation.end_turn();
        let request = match self.conversation.slash(request) {
            Some(skill) => skill?.text().into(),
            None => self.as_plain_text(request)?,
        };
        self.history.push(api::user_message(&request));
        for rounds_left in (0..self.max_rounds.get()).rev() {
            let Reply { messages, text, calls, is_cut_off } = self.ask_model()?;
            let has_text = !text.trim().is_empty();
            if has_text {
                terminal::answer(&text)?;
            }
            if is_cut_off {
                // Half a tool call can still look valid.
                let cause = "the reply was cut off by a token limit (see --max-tokens)";
                ensure!(has_text && calls.is_empty(), cause);
                terminal::note(&format!("warning: {cause}"));
            }
            self.history.extend(messages);
            if calls.is_empty() {
                ensure!(has_text, "the model's reply is empty");
                return Ok(());
            }
            if rounds_left > 0 {
                let results = calls.iter().filter_map(|call| self.answer(call)).collect();
                self.history.extend(self.client.endpoint().api.result_messages(results));
            }
        }
        bail!(
            "the model was still calling tools after {} rounds (see --max-rounds)",
            self.max_rounds
        )
    }

    /// A `/word` that names no skill is a typo, unless a second slash makes it a path.
    fn as_plain_text(&self, request: &str) -> Result<String> {
        let word = request.split_whitespace().next().unwrap_or_default();
        if let Some(name) = word.strip_prefix('/').filter(|name| !name.contains('/')) {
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
        api.reply(&self.client.post(&api.body(&request))?)
    }

    /// Answer your own tools here, and add their definitions in `ask_model`.
    fn answer(&mut self, ToolCall { name, arguments, sent }: &ToolCall) -> Option<Value> {
        terminal::note(&terminal::summary(&format!("[{name}] {arguments}"), MAX_TRACE_CHARS));
        let provider = self.client.endpoint().api.provider();
        self.conversation.answer(provider, sent).or_else(|| {
            let tools = self.conversation.tools();
            let known: Vec<_> = tools.iter().map(|tool| tool.name()).collect();
            let unknown = format!("There is no tool {name:?}. The tools are {}.", known.join(", "));
            provider.tool_result(sent, Err(&self.conversation.hint(name).unwrap_or(unknown)))
        })
    }
}
