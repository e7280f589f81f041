//! The agent loop.

use std::num::NonZeroU32;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use skills_runtime::{Conversation, Registry};

use crate::api::{self, Reply, Request, ToolCall, ToolResult};
use crate::endpoint::Endpoint;
use crate::http::Client;
use crate::input::Input;
use crate::options::Options;
use crate::script::{self, ScriptTool};
use crate::terminal;

const MAX_TRACE_CHARS: usize = 200;

pub struct Chat {
    client: Client,
    scripts: ScriptTool,
    instructions: String,
    max_rounds: NonZeroU32,
    max_tokens: Option<NonZeroU32>,
    conversation: Conversation,
    /// In the provider's own format.
    history: Vec<Value>,
}

impl Chat {
    pub fn new(endpoint: Endpoint, registry: &Registry, options: &Options) -> Result<Self> {
        let directory = std::env::current_dir().context("cannot find the working directory")?;
        Ok(Self {
            scripts: ScriptTool::new(options, endpoint.key.clone())?,
            client: Client::new(endpoint, options.request_timeout),
            instructions: format!(
                "You are an assistant in a terminal. Answer briefly. \
             The user's working directory is {directory:?}."
            ),
            max_rounds: options.max_rounds,
            max_tokens: options.max_tokens,
            conversation: registry.conversation(),
            history: Vec::new(),
        })
    }

    /// Answers one request. If that fails, the chat is left as it was before.
    pub fn turn(&mut self, request: &str, input: &mut Input) -> Result<()> {
        // The two go back together, or a skill would count as loaded after its text was dropped.
        let (length, conversation) = (self.history.len(), self.conversation.clone());
        self.run_rounds(request.trim(), input).inspect_err(|_| {
            self.history.truncate(length);
            self.conversation = conversation;
        })
    }

    fn run_rounds(&mut self, request: &str, input: &mut Input) -> Result<()> {
        ensure!(!request.is_empty(), "the request is empty");
        let request = self.expand_command(request)?;
        self.history.push(api::user_message(&request));
        for rounds_left in (0..self.max_rounds.get()).rev() {
            let Reply { message, text, calls, is_cut_off } = self.ask_model()?;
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
            self.history.push(message);
            if calls.is_empty() {
                ensure!(has_text, "the model's reply is empty");
                return Ok(());
            }
            if rounds_left > 0 {
                let results = calls.into_iter().map(|call| self.answer(call, input)).collect();
                self.history.extend(self.client.endpoint().api.result_messages(results));
            }
        }
        bail!(
            "the model was still calling tools after {} rounds (see --max-rounds)",
            self.max_rounds
        )
    }

    /// Turns `/name rest` into that skill's text, followed by the rest.
    fn expand_command(&mut self, request: &str) -> Result<String> {
        let (word, rest) = request.split_once(char::is_whitespace).unwrap_or((request, ""));
        // With a second slash, it is a path.
        let Some(name) = word.strip_prefix('/').filter(|name| !name.contains('/')) else {
            return Ok(request.into());
        };
        let skill = self.conversation.activate(name)?;
        let rest = if rest.is_empty() { "Follow this skill." } else { rest.trim_start() };
        Ok(format!("{}\n\n{rest}", skill.text()))
    }

    fn ask_model(&self) -> Result<Reply> {
        let Endpoint { api, model, .. } = self.client.endpoint();
        let mut tools = self.conversation.tools_json(api.provider());
        tools.push(api.tool(script::NAME, script::DESCRIPTION, &script::schema()));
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

    fn answer(&mut self, call: ToolCall, input: &mut Input) -> ToolResult {
        let ToolCall { id, name, arguments } = call;
        let trace = |text: &str| {
            terminal::note(&terminal::summary(&format!("[{name}] {text}"), MAX_TRACE_CHARS));
        };
        let outcome = match arguments {
            Ok(arguments) => {
                trace(&arguments.to_string());
                self.call_tool(&name, &arguments, input)
            }
            Err(error) => Err(anyhow::anyhow!("The arguments are not valid JSON: {error}.")),
        };
        let outcome = outcome.map_err(|error| format!("{error:#}"));
        ToolResult { call_id: id, outcome: outcome.inspect_err(|error| trace(error)) }
    }

    /// Add your own tools here, and their definitions in `ask_model`.
    fn call_tool(&mut self, name: &str, arguments: &Value, input: &mut Input) -> Result<String> {
        if self.conversation.handles(name) {
            return Ok(self.conversation.call(name, arguments)?.text().into());
        }
        if name == script::NAME {
            return self.scripts.call(&self.conversation, arguments, input);
        }
        let skill_tools = self.conversation.tools();
        let known: Vec<_> =
            skill_tools.iter().map(|tool| tool.name()).chain([script::NAME]).collect();
        bail!("There is no tool {name:?}. The tools are {}.", known.join(", "))
    }
}
