//! A small command-line agent that carries its skills in its binary.

mod api;
mod chat;
mod endpoint;
mod http;
mod input;
mod options;
mod script;
mod skills;
mod terminal;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use skills_runtime::cache;

use chat::Chat;
use endpoint::Endpoint;
use input::{Input, Line};
use options::Options;

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            terminal::error(&error);
            ExitCode::from(2)
        }
    }
}

/// Returns whether every turn succeeded.
fn run(options: &Options) -> Result<bool> {
    let endpoint = Endpoint::resolve(options)?;
    let registry = skills::load(options.trust_project)?;
    let input = Input::default();
    let scripts = script::runner(options, endpoint.key.as_deref(), input.clone())?;
    let mut conversation = registry.conversation().with_substitution().with_scripts(scripts);
    if let Some(dir) = options.cache_dir.clone().or_else(|| cache::user_dir(env!("CARGO_PKG_NAME")))
    {
        conversation = conversation.with_cache_dir(dir);
    }
    let mut chat = Chat::new(endpoint, conversation, options)?;
    if let Some(words) = &options.prompt {
        return Ok(chat.turn(&words.join(" ")).inspect_err(terminal::error).is_ok());
    }

    let mut all_succeeded = true;
    loop {
        if io::stdin().is_terminal() {
            terminal::prompt("> ")?;
        }
        let outcome = match input.line()? {
            Line::End => return Ok(all_succeeded),
            Line::Text(line) if line.is_empty() => continue,
            Line::Text(line) => chat.turn(&line),
            Line::NotUtf8 => Err(anyhow::anyhow!("the line is not UTF-8")),
        };
        match outcome {
            Ok(()) => {}
            // Nobody would see the answers to further requests.
            Err(error) if error.is::<terminal::OutputClosed>() => return Err(error),
            Err(error) => {
                terminal::error(&error);
                all_succeeded = false;
            }
        }
    }
}
