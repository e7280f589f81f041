//! The command line.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;

use crate::api::Api;

/// A small agent with Agent Skills. Start a request with /NAME to load a skill yourself.
#[derive(Parser)]
#[command(version)]
pub struct Options {
    /// One request to answer. Without it, each line of standard input is a request
    pub prompt: Option<Vec<String>>,

    /// The API to speak [default: the one whose _API_KEY or _BASE_URL variable is set]
    #[arg(long, env = "AGENT_PROVIDER")]
    pub provider: Option<Api>,

    /// The model to ask
    #[arg(long, env = "AGENT_MODEL")]
    pub model: Option<String>,

    /// In place of ANTHROPIC_BASE_URL or OPENAI_BASE_URL
    #[arg(long, value_name = "URL", requires = "provider")]
    pub base_url: Option<String>,

    /// In place of ANTHROPIC_API_KEY or OPENAI_API_KEY. Other processes can see a flag
    #[arg(long, value_name = "KEY", requires = "provider")]
    pub api_key: Option<String>,

    /// Load the skills in this project's .agents/skills and .claude/skills too
    #[arg(long)]
    pub trust_project: bool,

    /// Run skills' scripts without asking
    #[arg(long)]
    pub approve_scripts: bool,

    /// An environment variable that scripts get, besides PATH. Repeat it for more
    #[arg(long, value_name = "NAME")]
    pub script_env: Vec<String>,

    /// Where to extract skills, to run their scripts [default: the user's cache]
    #[arg(long, value_name = "DIR", env = "AGENT_CACHE_DIR")]
    pub cache_dir: Option<PathBuf>,

    /// The most replies from the model for one request
    #[arg(long, value_name = "N", default_value = "20")]
    pub max_rounds: NonZeroU32,

    /// The most tokens in one reply [default: 8192 for anthropic, the server's own for openai]
    #[arg(long, value_name = "N")]
    pub max_tokens: Option<NonZeroU32>,

    /// How long each attempt to get a reply may take
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = seconds)]
    pub request_timeout: Duration,

    /// How long a script may run
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    pub script_timeout: Duration,

    /// How long to wait for leave to run a script
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = seconds)]
    pub confirm_timeout: Duration,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.parse() {
        Ok(seconds @ 0.001..=86_400.0) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("expected a number of seconds from 0.001 to 86400"),
    }
}
