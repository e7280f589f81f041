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
        Ok(status) => status,
        Err(error) => {
            terminal::error(&error);
            ExitCode::from(2)
        }
    }
}

fn run(options: &Options) -> Result<ExitCode> {
    let endpoint = Endpoint::resolve(options)?;
    let registry = skills::load(options.trust_project)?;
    let input = Input::default();
    let scripts = script::runner(options, input.clone())?;
    let mut conversation = registry.conversation().with_substitution().with_scripts(scripts);
    let cache_dir = options.cache_dir.clone().or_else(|| cache::user_dir(env!("CARGO_PKG_NAME")));
    if let Some(dir) = cache_dir {
        conversation = conversation.with_cache_dir(dir);
    }
    let mut chat = Chat::new(endpoint, conversation, options)?;
    match &options.prompt {
        Some(words) => Ok(answer_one(&mut chat, &words.join(" "))),
        None => answer_each_line(&mut chat, &input),
    }
}

fn answer_one(chat: &mut Chat, request: &str) -> ExitCode {
    match chat.turn(request) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::error(&error);
            ExitCode::FAILURE
        }
    }
}

/// Goes on after a turn that fails, but then ends with a failure.
fn answer_each_line(chat: &mut Chat, input: &Input) -> Result<ExitCode> {
    let mut status = ExitCode::SUCCESS;
    loop {
        if io::stdin().is_terminal() {
            terminal::prompt("> ")?;
        }
        let outcome = match input.line()? {
            Line::End => return Ok(status),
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
                status = ExitCode::FAILURE;
            }
        }
    }
}
