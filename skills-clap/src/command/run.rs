//! Runs the subcommand, and chooses the exit status.

use std::io;
use std::process::ExitCode;

use serde_json::{Value, json};
use skills_runtime::install::Installer;
use skills_runtime::{Client, Skill, Skills};

use super::arguments::{Action, Options, SkillsCommand, Task};
use super::folders::{self, Folder};
use super::results::{FolderResults, JSON_VERSION};
use super::{manage, show};
use crate::program::Program;
use crate::terminal::{note, print, visible};

const REFUSED: u8 = 1;
const FAILED: u8 = 2;

impl SkillsCommand {
    /// Does what the user asked with `skills`, and prints the result. It never prompts.
    ///
    /// The status is 1 if a skill was left alone because of a conflict, and 2 after an error.
    #[must_use = "return it from `main`"]
    pub fn run(&self, skills: &Skills, program: Program) -> ExitCode {
        let options = &self.options;
        let status = match &self.action {
            Action::List => show::list(skills, options).map(|()| 0),
            Action::Get { name, path } => {
                show::get(skills, name.as_deref(), path.as_deref(), options).map(|()| 0)
            }
            Action::Manage(task, names) => in_each_folder(*task, names, skills, &program, options),
        };
        ExitCode::from(status.unwrap_or_else(|error| {
            note(&format!("error: {error}"));
            FAILED
        }))
    }
}

fn in_each_folder(
    task: Task,
    names: &[String],
    skills: &Skills,
    program: &Program,
    options: &Options,
) -> io::Result<u8> {
    let folders = folders::choose(options, program)?;
    let installers: Vec<_> =
        folders.iter().map(|folder| installer(program, folder, options)).collect();
    let installed: Vec<_> = installers.iter().flat_map(Installer::installed).flatten().collect();
    for name in names.iter().filter(|name| task == Task::Install || !installed.contains(name)) {
        show::find(skills, name)?;
    }
    let real: Vec<_> = folders.iter().map(|folder| folders::real(&folder.path)).collect();
    let mut all = Vec::new();
    for (folder, installer) in folders.into_iter().zip(&installers) {
        all.push(FolderResults {
            folder,
            skills: manage::perform(task, names, skills, installer, &real)?,
        });
    }
    if options.json {
        let folders = Value::from_iter(all.iter().map(FolderResults::json));
        let report =
            json!({"version": JSON_VERSION, "dry_run": options.dry_run, "folders": folders});
        print(format!("{report:#}\n"))?;
    } else {
        print(visible(&all.iter().map(FolderResults::text).collect::<String>()))?;
    }
    if task == Task::Install {
        advise(&all, &manage::chosen(task, names, skills), options);
    }
    if options.dry_run {
        note("note: this was a dry run, so nothing was changed");
    }
    let has_refusal = all.iter().any(FolderResults::has_refusal);
    if has_refusal {
        note("note: `--force` replaces or removes what was left alone");
    }
    Ok(match all.iter().any(FolderResults::has_error) {
        true => FAILED,
        false if has_refusal => REFUSED,
        false => 0,
    })
}

fn installer(program: &Program, folder: &Folder, options: &Options) -> Installer {
    let installer = program.installer(&folder.path);
    let installer = if options.force { installer.force() } else { installer };
    if options.dry_run { installer.dry_run() } else { installer }
}

/// Says where an install may not do what the user expects.
fn advise(all: &[FolderResults], skills: &[&Skill], options: &Options) {
    let clients: Vec<_> = all.iter().flat_map(|results| results.folder.clients.clone()).collect();
    if options.agents.is_empty() && clients == [Client::Agents] {
        note("note: no agent was detected; name yours with `--agent`");
    }
    // Every agent that reads the common folder gets what is put there.
    let is_reached = |client: &Client| {
        clients.contains(client)
            || (clients.contains(&Client::Agents)
                && client.project_dir("") == Client::Agents.project_dir(""))
    };
    for skill in skills {
        let exposing = Client::all().filter(|client| is_reached(client) && client.exposes(skill));
        let exposing: Vec<_> = exposing.map(Client::name).collect();
        if !exposing.is_empty() {
            note(&format!(
                "warning: `{}` is for users only, but {} will ignore `disable-model-invocation` and offer it to the model",
                skill.name(),
                exposing.join(" and ")
            ));
        }
    }
}
