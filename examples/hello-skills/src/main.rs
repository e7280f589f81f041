//! Prints the catalog of its embedded skills, and loads one as a model would.

mod install;

use std::error::Error;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use serde_json::json;
use skills_runtime::{Format, Registry};

#[skills_runtime::skills("skills")]
enum Builtin {}

const CATALOG: &str = Builtin::SKILLS.catalog(Format::Xml);

/// Print the catalog, then load a skill
#[derive(Parser)]
#[command(args_conflicts_with_subcommands = true)]
struct Cli {
    /// The skill to load
    #[arg(default_value_t = Builtin::CommitMessage)]
    name: Builtin,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Install these skills for your own agents
    Skills(install::Arguments),
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let result = match cli.command {
        Some(Command::Skills(arguments)) => install::run(&arguments, Builtin::SKILLS),
        None => show(cli.name),
    };
    result.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

fn show(skill: Builtin) -> Result<ExitCode, Box<dyn Error>> {
    let mut conversation = Registry::from(&Builtin::SKILLS).conversation();
    let loaded = conversation.call("load_skill", &json!({"name": skill.to_string()}))?;
    println!("In every prompt:\n\n{CATALOG}\n\nWhen the model loads {skill}:\n\n{}", loaded.text());
    Ok(ExitCode::SUCCESS)
}
