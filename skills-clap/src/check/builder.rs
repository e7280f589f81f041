//! What to check, and against what.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::{panic, thread};

use clap::Command;
use skills_runtime::Skill;

use super::blocks::BlockParser;
use super::grammar::Grammar;
use super::report::{Finding, Report};
use super::{pages, run};

/// Building a large `Command` in a debug build needs more than the 2 MB of a test's thread.
const STACK_BYTES: usize = 64 << 20;

/// Finds what Markdown shows of a program, and the program would refuse. Nothing is run, not even
/// the value parsers of the `Command`.
///
/// ```no_run
/// # let command = clap::Command::new("tool");
/// skills_clap::Check::new(command)
///     .with_files(["skills", "README.md"])
///     .with_blocks("json", |text| serde_json::from_str::<Vec<String>>(text))
///     .run()
///     .assert_ok();
/// ```
#[must_use = "call `run`"]
pub struct Check<'a> {
    command: Command,
    skills: Vec<Skill>,
    files: Vec<PathBuf>,
    other_names: Vec<String>,
    external: Option<Vec<String>>,
    parsers: Vec<BlockParser<'a>>,
}

impl<'a> Check<'a> {
    /// A check against `command`, with nothing to read yet.
    pub fn new(command: Command) -> Self {
        Self {
            command,
            skills: Vec::new(),
            files: Vec::new(),
            other_names: Vec::new(),
            external: None,
            parsers: Vec::new(),
        }
    }

    /// Reads the body and every Markdown file of each of `skills`.
    pub fn with_skills<'s>(mut self, skills: impl IntoIterator<Item = &'s Skill>) -> Self {
        self.skills.extend(skills.into_iter().cloned());
        self
    }

    /// Reads Markdown files, or all those in folders. Each path is from the package's folder, and
    /// one that leads to nothing is a finding.
    pub fn with_files(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.files.extend(paths.into_iter().map(|path| path.as_ref().to_owned()));
        self
    }

    /// Adds another name that users type for the program.
    pub fn with_name(mut self, name: impl Into<String>) -> Self {
        self.other_names.push(name.into());
        self
    }

    /// Names the only external subcommands that are meant. Without this, a program that has external
    /// subcommands accepts any word, and so does the check.
    pub fn with_external(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.external.get_or_insert_default().extend(names.into_iter().map(Into::into));
        self
    }

    /// Gives `parse` the text of each block that has `word` in the line of its opening fence. An error
    /// is a finding. If it says `line 3`, the finding is at the third line of the block.
    pub fn with_blocks<T, E: Display>(
        mut self,
        word: impl Into<String>,
        parse: impl Fn(&str) -> Result<T, E> + 'a,
    ) -> Self {
        let parse =
            Box::new(move |text: &str| parse(text).map(drop).map_err(|error| error.to_string()));
        self.parsers.push(BlockParser { word: word.into(), parse });
        self
    }

    /// Reads and checks everything.
    ///
    /// # Panics
    ///
    /// If clap finds the `Command` itself invalid.
    pub fn run(self) -> Report {
        let Self { command, skills, files, other_names, external, parsers } = self;
        let (pages, unreadable) = pages::read(&skills, &files);
        let mut report = with_large_stack(|| {
            let mut grammar = Grammar::new(command, other_names, external);
            run::check_commands(&mut grammar, &pages)
        });
        for page in &pages {
            run::check_blocks(&parsers, page, &mut report);
        }
        for (page, mismatch) in &unreadable {
            report.findings.push(Finding::new(page, mismatch));
        }
        report.findings.sort_by(|a, b| (a.path(), a.line()).cmp(&(b.path(), b.line())));
        report
    }
}

/// Runs `work` on a thread with a large stack, and passes its panic on.
fn with_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        let worker = builder.spawn_scoped(scope, work).expect("a thread can be started");
        worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}

impl fmt::Debug for Check<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Check")
            .field("skills", &self.skills)
            .field("files", &self.files)
            .finish_non_exhaustive()
    }
}

/// Short for a [`Check`] of these `skills` alone.
///
/// # Panics
///
/// If clap finds `command` itself invalid.
pub fn check<'a>(skills: impl IntoIterator<Item = &'a Skill>, command: Command) -> Report {
    Check::new(command).with_skills(skills).run()
}
