//! Runs the subcommand, and chooses the exit status.

use std::io;
use std::process::ExitCode;

use skills_runtime::{Client, Skills};

use super::arguments::{Action, Options, SkillsCommand, Task};
use super::job::Job;
use super::{advice, show};
use crate::program::Program;
use crate::terminal::{note, print, visible};

const REFUSED: u8 = 1;
const FAILED: u8 = 2;

impl SkillsCommand {
    /// Does what the user asked with `skills`, and prints the result. It never prompts, unless the
    /// program has turned the picker on.
    ///
    /// The status is 1 if a skill was left alone because of a conflict, and 2 after an error.
    #[must_use = "return it from `main`"]
    pub fn run(&self, skills: &Skills, program: Program) -> ExitCode {
        ExitCode::from(self.try_run(skills, &program).unwrap_or_else(|error| {
            note(&format!("error: {error}"));
            FAILED
        }))
    }

    fn try_run(&self, embedded: &Skills, program: &Program) -> io::Result<u8> {
        let skills = &program.offered(embedded)?;
        match &self.action {
            Action::List => show::list(skills, &self.options).map(|()| 0),
            Action::Get { name, path } => {
                show::get(skills, name.as_deref(), path.as_deref(), &self.options).map(|()| 0)
            }
            Action::Manage(task, names) => {
                let options =
                    &Options { agents: self.agents(*task, program)?, ..self.options.clone() };
                manage(&Job { task: *task, names, embedded, skills, program, options })
            }
        }
    }

    /// Those that the user named or ticked.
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

fn manage(job: &Job) -> io::Result<u8> {
    let bystanders = advice::bystanders(job);
    let report = job.run()?;
    if job.options.json {
        print(format!("{:#}\n", report.json(job.options.dry_run)))?;
    } else {
        print(visible(&report.text()))?;
    }
    advice::give(job, &report, &bystanders);
    Ok(if report.has_error() {
        FAILED
    } else if report.conflicts().is_empty() {
        0
    } else {
        REFUSED
    })
}
