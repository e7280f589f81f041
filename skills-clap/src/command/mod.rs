//! The `skills` subcommand.
//!
//! `arguments` parses it, and `show` answers `list` and `get`. For the others, `task` chooses the
//! `folders`, has `manage` work in each, and gives the `results`, which `advice` adds to.

mod advice;
mod arguments;
mod folders;
mod manage;
#[cfg(feature = "picker")]
mod picker;
mod results;
mod show;
mod task;

use std::io;
use std::process::ExitCode;

use skills_runtime::Skills;

use self::arguments::Action;
pub use self::arguments::SkillsCommand;
pub(crate) use self::folders::Folder;
use self::manage::Request;
use self::results::FAILED;
use crate::program::Program;
use crate::terminal::{note, print, visible};

impl SkillsCommand {
    /// Does what the user asked with `skills`, and prints the result. It never prompts, unless the
    /// program has turned the picker on.
    ///
    /// The status is 1 if a skill was left alone because of a conflict, and 2 after an error.
    #[must_use = "return it from `main`"]
    pub fn run(&self, skills: &Skills, program: Program) -> ExitCode {
        self.try_run(skills, &program).unwrap_or_else(|error| {
            note(&format!("error: {error}"));
            ExitCode::from(FAILED)
        })
    }

    fn try_run(&self, embedded: &Skills, program: &Program) -> io::Result<ExitCode> {
        let offered = &program.offered(embedded)?;
        match &self.action {
            Action::List => show::list(offered, &self.options)?,
            Action::Get { name, path } => {
                show::get(offered, name.as_deref(), path.as_deref(), &self.options)?;
            }
            Action::Manage(task, names) => {
                let options = self.options.clone();
                let request = Request { task: *task, names, options, program, embedded, offered };
                #[cfg(feature = "picker")]
                let request = picker::ask_for_agents(request)?;
                return run_task(&request);
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn run_task(request: &Request) -> io::Result<ExitCode> {
    let other_agents = advice::copies_of_other_agents(request);
    let report = request.run()?;
    if request.options.json {
        print(format!("{:#}\n", report.json(request.options.dry_run)))?;
    } else {
        print(visible(&report.text()))?;
    }
    advice::give(request, &report, &other_agents);
    Ok(report.exit_status())
}
