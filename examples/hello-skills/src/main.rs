//! Prints the catalog of its embedded skills, loads one as a model would, and installs them.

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
    Skills(skills_clap::SkillsCommand),
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    if let Some(Command::Skills(command)) = cli.command {
        return command.run(&Builtin::SKILLS, skills_clap::program!().with_picker());
    }
    skills_clap::refresh(&Builtin::SKILLS, skills_clap::program!());
    if let Err(error) = show(cli.name) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn show(skill: Builtin) -> Result<(), Box<dyn Error>> {
    let mut conversation = Registry::from(&Builtin::SKILLS).conversation();
    let loaded = conversation.call("load_skill", &json!({"name": skill.to_string()}))?;
    println!("In every prompt:\n\n{CATALOG}\n\nWhen the model loads {skill}:\n\n{}", loaded.text());
    Ok(())
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::{Builtin, Cli};

    #[test]
    fn skills_match_the_command_line() {
        let report = skills_clap::check(Builtin::SKILLS, Cli::command());
        report.assert_ok();
        assert_eq!(report.unmentioned(), [""; 0]);
    }

    #[test]
    fn the_bundled_reference_is_fresh() {
        skills_clap::reference(Cli::command())
            .assert_fresh("skills/hello-skills/references/cli.md");
    }
}
