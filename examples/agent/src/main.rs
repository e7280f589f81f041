//! A small command-line agent that carries its skills in its binary.

mod builtin;
mod bump;
mod chat;
mod model;
mod terminal;

use std::path::PathBuf;
use std::{env, process};

use anyhow::Result;
use clap::Parser;
use skills_runtime::{Registry, ScriptRequest, ScriptRunner, Source};

use builtin::Builtin;
use chat::Chat;
use model::Model;
use terminal::{printable, read_line};

/// A small agent with Agent Skills. Start a request with /NAME to load a skill yourself.
#[derive(Parser)]
struct Options {
    /// One request to answer. Without it, each line of standard input is a request
    request: Option<String>,

    /// A server with OpenAI's Chat Completions, whose key, if any, is in AGENT_API_KEY
    /// [default: a scripted model]
    #[arg(long, value_name = "URL", requires = "model")]
    base_url: Option<String>,

    /// The model to ask on that server
    #[arg(long, requires = "base_url")]
    model: Option<String>,

    /// A folder of more skills, which is read again before each request
    #[arg(long, value_name = "DIR")]
    skills: Option<PathBuf>,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let model = match (options.base_url, options.model) {
        (Some(base_url), Some(name)) => {
            // Not OPENAI_API_KEY, which would then go to whichever server is named.
            let key = env::var("AGENT_API_KEY").ok().filter(|key| !key.is_empty());
            Model::Server { base_url, name, key }
        }
        _ => Model::Scripted,
    };

    let registry = Registry::from(&Builtin::SKILLS);
    if let Some(dir) = options.skills {
        // `Chat::turn` reloads the folder, and reports its problems then.
        let _ = registry.load(Source::dir(dir))?;
    }
    let conversation = registry
        .conversation()
        .with_stable_prompt()
        .with_deferred_tools([bump::NAME])
        .with_scripts(script_runner()?);
    let mut chat = Chat::new(model, conversation);

    if let Some(request) = options.request {
        return chat.turn(&request);
    }
    while let Some(request) = read_line("> ")? {
        if request.is_empty() {
            continue;
        }
        if let Err(error) = chat.turn(&request) {
            eprintln!("Error: {}", printable(&format!("{error:#}")));
        }
    }
    Ok(())
}

fn script_runner() -> Result<ScriptRunner> {
    let runner = ScriptRunner::new(user_approves);
    // Ctrl-C does not reach a script, which would otherwise outlive the agent.
    let running = runner.clone();
    ctrlc::set_handler(move || {
        running.stop_all();
        process::exit(130);
    })?;
    Ok(runner)
}

fn user_approves(request: &ScriptRequest) -> bool {
    eprintln!("The model wants to run {request}.");
    matches!(read_line("Allow it? [y/N] "), Ok(Some(answer)) if answer == "y")
}
