//! The agent loop.

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use skills_runtime::{Conversation, Provider};

use crate::builtin::Builtin;
use crate::bump;
use crate::model::Model;
use crate::terminal::printable;

const PROVIDER: Provider = Provider::OpenAiChat;
const MAX_REPLIES: usize = 10;

pub struct Chat {
    model: Model,
    conversation: Conversation,
    /// Earlier messages are never edited, so that the provider can serve them from its cache.
    messages: Vec<Value>,
}

impl Chat {
    pub fn new(model: Model, conversation: Conversation) -> Self {
        // The prompt is stable, so it is written once.
        let system = format!(
            "You help Rust programmers. Answer briefly. Load {} before you choose a version.\n\n{}",
            Builtin::NextVersion.skill().name(),
            conversation.system_prompt()
        );
        Self { model, conversation, messages: vec![json!({"role": "system", "content": system})] }
    }

    /// Answers one request. If that fails, the chat is left as it was.
    pub fn turn(&mut self, request: &str) -> Result<()> {
        let report = self.conversation.registry().reload()?;
        if !report.is_empty() {
            eprintln!("{report}");
        }
        let length = self.messages.len();
        let conversation = self.conversation.clone();
        let result = self.try_turn(request);
        if result.is_err() {
            // Both go back, or a skill would count as loaded after its text was dropped.
            self.messages.truncate(length);
            self.conversation = conversation;
        }
        self.conversation.end_turn();
        result
    }

    /// Asks the model and answers its tool calls, until it replies without one.
    fn try_turn(&mut self, request: &str) -> Result<()> {
        // The model learns of new and removed skills from a message, since the prompt stays as it is.
        if let Some(changes) = self.conversation.take_changes() {
            self.messages.push(json!({"role": "user", "content": changes}));
        }
        let text = match self.conversation.slash(request) {
            Some(skill) => skill?.text().to_owned(),
            None => request.to_owned(),
        };
        self.messages.push(json!({"role": "user", "content": text}));

        for _ in 0..MAX_REPLIES {
            let reply = self.model.reply(&self.messages, &self.tools())?;
            if let Some(text) = reply["content"].as_str().filter(|text| !text.is_empty()) {
                println!("{}", printable(text));
            }
            let calls = reply["tool_calls"].as_array().cloned().unwrap_or_default();
            self.messages.push(reply);
            if calls.is_empty() {
                return Ok(());
            }
            for call in &calls {
                let result = self.answer(call)?;
                self.messages.push(result);
            }
        }
        bail!("the model was still calling tools after {MAX_REPLIES} replies")
    }

    fn tools(&self) -> Vec<Value> {
        let mut tools = self.conversation.tools_json(PROVIDER);
        if self.conversation.offers(bump::NAME) {
            tools.push(bump::definition());
        }
        tools
    }

    /// The message that answers a tool call. A tool's error goes to the model, which can try again.
    fn answer(&mut self, call: &Value) -> Result<Value> {
        let name = call["function"]["name"].as_str().unwrap_or_default();
        let arguments = call["function"]["arguments"].as_str().unwrap_or_default();
        eprintln!("{}", printable(&format!("[{name}] {arguments}")));

        if let Some(result) = self.conversation.answer(PROVIDER, call) {
            return Ok(result);
        }
        let outcome = if name == bump::NAME && self.conversation.offers(name) {
            bump::call(arguments).map_err(|error| error.to_string())
        } else {
            // The hint names the skill to load, if the call came too early or is of a skill's name.
            let hint = self.conversation.hint(name);
            Err(hint.unwrap_or_else(|| format!("There is no tool {name:?}.")))
        };
        let result = PROVIDER.tool_result(call, outcome.as_deref().map_err(String::as_str));
        result.context("the model sent a malformed tool call")
    }
}
