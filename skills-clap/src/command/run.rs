//! Runs the subcommand, and chooses the exit status.

use std::io;
use std::process::ExitCode;

use skills_runtime::{Client, Skills};

use super::arguments::{SkillsAction, SkillsCommand, SkillsOptions, Task};
use super::task::TaskRunner;
use super::{advice, show};
use crate::program::Program;
use crate::terminal::{note, print, visible};

const SUCCEEDED: u8 = 0;
const REFUSED: u8 = 1;
const FAILED: u8 = 2;

impl SkillsCommand {
    /// Does what the user asked with `skills`, and prints the result. It never prompts, unless the
    /// program has turned the picker on.
    ///
    /// The status is 1 if a skill was left alone because of a conflict, and 2 after an error.
    #[must_use = "return it from `main`"]
    pub fn run(&self, skills: &Skills, program: Program) -> ExitCode {
        match self.try_run(skills, &program) {
            Ok(status) => ExitCode::from(status),
            Err(error) => {
                note(&format!("error: {error}"));
                ExitCode::from(FAILED)
            }
        }
    }

    fn try_run(&self, embedded: &Skills, program: &Program) -> io::Result<u8> {
        let offered = &program.offered(embedded)?;
        match &self.action {
            SkillsAction::List => {
                show::list(offered, &self.options)?;
                Ok(SUCCEEDED)
            }
            SkillsAction::Get { name, path } => {
                show::get(offered, name.as_deref(), path.as_deref(), &self.options)?;
                Ok(SUCCEEDED)
            }
            SkillsAction::Manage(task, names) => {
                let agents = self.agents(*task, program)?;
                let options = &SkillsOptions { agents, ..self.options.clone() };
                run_task(&TaskRunner { task: *task, names, embedded, offered, program, options })
            }
        }
    }

    /// The agents that the user named or ticked.
    #[cfg_attr(not(feature = "picker"), allow(unused_variables))]
    fn agents(&self, task: Task, program: &Program) -> io::Result<Vec<Client>> {
        let options = &self.options;
        #[cfg(feature = "picker")]
        if program.has_picker
            && task == Task::Install
            && options.agents.is_empty()
            && options.dir.is_none()
            && !options.json
        {
            return super::picker::pick(options.scope.unwrap_or(program.default_scope));
        }
        Ok(options.agents.clone())
    }
}

fn run_task(runner: &TaskRunner) -> io::Result<u8> {
    let other_agents = advice::copies_of_other_agents(runner);
    let report = runner.run()?;
    if runner.options.json {
        print(format!("{:#}\n", report.json(runner.options)))?;
    } else {
        print(visible(&report.text()))?;
    }
    advice::give(runner, &report, &other_agents);
    if report.has_error() {
        Ok(FAILED)
    } else if report.has_conflict() {
        Ok(REFUSED)
    } else {
        Ok(SUCCEEDED)
    }
}
