//! A `skills` subcommand, for any tool that ships skills to its users' agents.

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use skills_runtime::install::{Installer, Outcome};
use skills_runtime::{Client, Skill, Skills, project_root};

#[derive(Args)]
pub struct Arguments {
    action: Action,
    /// The skills to install, with those that they require [default: all]
    names: Vec<String>,
    /// Work in your home directory, not in this project
    #[arg(long)]
    user: bool,
    /// Work in this skills directory, not in .agents/skills and .claude/skills
    #[arg(long, conflicts_with = "user")]
    dir: Option<PathBuf>,
    /// Overwrite or remove edited skills, and others of the same name
    #[arg(long)]
    force: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Action {
    Install,
    Status,
    Uninstall,
}

pub fn run(arguments: &Arguments, skills: Skills) -> Result<ExitCode, Box<dyn Error>> {
    let mut code = ExitCode::SUCCESS;
    for dir in arguments.dirs()? {
        println!("{}", dir.display());
        let mut installer = Installer::new(env!("CARGO_PKG_NAME"), dir);
        if arguments.force {
            installer = installer.force();
        }
        let mut report = |name: &str, outcome: Outcome| {
            println!("  {name}: {outcome}");
            if matches!(outcome, Outcome::Refused(_)) {
                code = ExitCode::FAILURE;
            }
        };
        match arguments.action {
            Action::Install => {
                for skill in arguments.chosen(skills)? {
                    report(skill.name(), installer.install(skill)?);
                }
            }
            Action::Status => {
                for skill in skills {
                    println!("  {}: {}", skill.name(), installer.status(skill)?);
                }
            }
            // By the records, which also know the skills of earlier versions.
            Action::Uninstall => {
                for name in installer
                    .installed()?
                    .into_iter()
                    .filter(|name| arguments.names.is_empty() || arguments.names.contains(name))
                {
                    report(&name, installer.uninstall(&name)?);
                }
            }
        }
    }
    if code != ExitCode::SUCCESS {
        eprintln!("Some skills were left alone. Pass --force to override that.");
    }
    Ok(code)
}

impl Arguments {
    fn chosen(&self, skills: Skills) -> Result<Vec<&'static Skill>, String> {
        if let Some(name) = self.names.iter().find(|name| skills.get(name).is_none()) {
            return Err(format!("no skill is called {name:?}"));
        }
        let wanted: Vec<_> =
            self.names.iter().flat_map(|name| skills.with_required(name)).collect();
        let is_wanted = |skill: &&Skill| {
            wanted.is_empty() || wanted.iter().any(|own| own.name() == skill.name())
        };
        Ok(skills.iter().filter(is_wanted).collect())
    }

    fn dirs(&self) -> Result<Vec<PathBuf>, Box<dyn Error>> {
        let clients = [Client::Agents, Client::Claude].into_iter();
        Ok(match &self.dir {
            Some(dir) => vec![dir.clone()],
            None if self.user => clients
                .map(Client::user_dir)
                .collect::<Option<_>>()
                .ok_or("there is no home directory")?,
            None => clients.map(|client| client.project_dir(project_root("."))).collect(),
        })
    }
}
