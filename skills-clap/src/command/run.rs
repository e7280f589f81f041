//! Runs the subcommand, and chooses the exit status.

use std::io;
use std::process::ExitCode;

use serde_json::{Value, json};
use skills_runtime::install::{Conflict, Installer};
use skills_runtime::{Client, Skill, Skills};
use skills_write::real_path;

use super::arguments::{Action, Options, SkillsCommand, Task};
use super::folders::{self, Folder};
use super::manage::{self, Manager};
use super::results::{FolderResults, JSON_VERSION};
use super::show;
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
    let real: Vec<_> = folders.iter().map(|folder| real_path(&folder.path)).collect();
    let mut all = Vec::new();
    for (folder, installer) in folders.into_iter().zip(&installers) {
        let manager = Manager {
            names,
            skills,
            installer,
            force: options.force,
            folder: &folder,
            folders: &real,
        };
        let results = manager.perform(task)?;
        all.push(FolderResults { folder, skills: results });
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
    } else if task == Task::Uninstall {
        all.iter().for_each(|results| warn_of_broken(results, skills));
    }
    if options.dry_run {
        note("note: this was a dry run, so nothing was changed");
    }
    let conflicts: Vec<_> = all.iter().flat_map(FolderResults::conflicts).collect();
    if conflicts.iter().any(|conflict| yields_to_force(conflict, task)) {
        note(
            "note: `--force` overrides this for the skills that you name, and keeps the files that you added",
        );
    }
    Ok(if all.iter().any(FolderResults::has_error) {
        FAILED
    } else if conflicts.is_empty() {
        0
    } else {
        REFUSED
    })
}

fn yields_to_force(conflict: &Conflict, task: Task) -> bool {
    match conflict {
        Conflict::InTheWay(_) | Conflict::Source => false,
        Conflict::Foreign => task == Task::Install,
        _ => true,
    }
}

/// Names each skill that a forced uninstall has left without one that it requires.
fn warn_of_broken(results: &FolderResults, skills: &Skills) {
    for skill in skills.iter().filter(|skill| !results.has(skill.name(), "removed")) {
        let is_there = results.folder.path.join(skill.name()).join("SKILL.md").exists();
        for name in skill.requires().filter(|name| is_there && results.has(name, "removed")) {
            note(&format!(
                "warning: `{}` requires `{name}`, which is no longer there",
                skill.name()
            ));
        }
    }
}

fn installer(program: &Program, folder: &Folder, options: &Options) -> Installer {
    let installer = program.installer(&folder.path);
    if options.dry_run { installer.dry_run() } else { installer }
}

/// Says where an install may not do what the user expects.
fn advise(all: &[FolderResults], skills: &[&Skill], options: &Options) {
    let clients: Vec<_> = all.iter().flat_map(|results| results.folder.clients.clone()).collect();
    if options.agents.is_empty() && clients == [Client::Agents] {
        note("note: no agent was detected; name yours with `--agent`");
    }
    for skill in skills {
        let with_it = all.iter().filter(|results| !results.has(skill.name(), "skipped"));
        let exposing: Vec<_> = with_it.flat_map(|results| results.folder.exposing(skill)).collect();
        if !exposing.is_empty() {
            note(&format!(
                "warning: `{}` is for users only, but {} will offer it to the model",
                skill.name(),
                exposing.join(", ")
            ));
        }
    }
}
