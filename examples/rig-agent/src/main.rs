//! A rig agent that carries its skills in its binary.

mod tools;

use std::env;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use rig_core::providers::openai::{OpenAI, OpenAIConfig};
use rig_runtime::agent::AgentBuilder;
use skills_runtime::{Registry, Skills, include_skills};

static SKILLS: Skills = include_skills!("skills");

const MAX_TURNS: usize = 20;
const TIME_LIMIT: Duration = Duration::from_secs(600);

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let Err(error) = run().await else { return ExitCode::SUCCESS };
    let mut message = format!("{error:#}");
    // Servers quote a key that they reject.
    if let Some(key) = variable("OPENAI_API_KEY") {
        message = message.replace(&key, "[API key]");
    }
    eprintln!("error: {}", printable(&message));
    ExitCode::FAILURE
}

async fn run() -> Result<()> {
    let words: Result<Vec<_>, _> = env::args_os().skip(1).map(|word| word.into_string()).collect();
    let request = words.map_err(|_| anyhow!("the request is not UTF-8"))?.join(" ");
    ensure!(
        !request.trim().is_empty(),
        "give a request, as in: rig-agent \"Help me report a crash\""
    );
    let client = client()?;
    let model = variable("AGENT_MODEL").context("set AGENT_MODEL to the name of a model")?;

    let conversation = Registry::from(&SKILLS).conversation();
    let agent = AgentBuilder::new(client.chat(model))
        .preamble(format!(
            "You help Rust programmers. Answer briefly.\n\n{}",
            conversation.system_prompt()
        ))
        .dynamic_tools(tools::skill_tools(conversation)?)
        .default_max_turns(MAX_TURNS)
        .build();

    let response = tokio::time::timeout(TIME_LIMIT, agent.prompt(request))
        .await
        .with_context(|| format!("no answer within {TIME_LIMIT:?}"))??;
    Ok(writeln!(io::stdout(), "{}", printable(&response.output()))?)
}

/// `OpenAI::from_env` would ask for a key even for a local server.
fn client() -> Result<OpenAI> {
    let config = match (variable("OPENAI_API_KEY"), variable("OPENAI_BASE_URL")) {
        (key, Some(url)) => OpenAIConfig::new(key.unwrap_or_default()).with_base_url(url),
        (Some(key), None) => OpenAIConfig::new(key),
        (None, None) => bail!("set OPENAI_API_KEY, or OPENAI_BASE_URL for a compatible server"),
    };
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but is quick to build")]
    rustls::crypto::ring::default_provider()
        .install_default()
        .map_err(|_| anyhow!("TLS is set up already"))?;
    Ok(config.client())
}

fn variable(name: &str) -> Option<String> {
    env::var_os(name)
        .map(|value| value.to_string_lossy().trim().to_owned())
        .filter(|value| !value.is_empty())
}

/// Keeps a model's or a server's text from acting on the terminal.
fn printable(text: &str) -> String {
    text.replace("\r\n", "\n")
        .replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}
