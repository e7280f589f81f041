//! Compares what skills show with the program: its command line, and its own parsers.
//!
//! 1. `pages` reads the files, and `markdown` finds the shell code in each.
//! 2. `shell` splits that into commands, and `commands` picks the program's own.
//! 3. `line` asks clap about each, through a `grammar` that runs none of the program's code.
//! 4. Each block of config goes to its [`BlockParser`].

mod commands;
mod grammar;
mod line;
mod markdown;
mod pages;
mod report;
mod shell;
mod spelling;

use std::fmt::{self, Display};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{panic, thread};

use clap::Command;
use skills_runtime::Skill;

use self::grammar::Grammar;
use self::markdown::{FencedCode, IGNORE_COMMENT};
use self::pages::{Page, Pages};
use self::report::Mismatch;
pub use self::report::{Finding, Report};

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
        let pages = Pages::of(&skills, &files);
        let mut report = with_large_stack(|| {
            commands::check(&mut Grammar::new(command, other_names, external), &pages.read)
        });
        for page in &pages.read {
            for parser in &parsers {
                parser.check(page, &mut report);
            }
        }
        for (page, reason) in pages.unreadable {
            report.findings.push(Finding::new(&page, &Mismatch::new("unreadable", 0..0, reason)));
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

type ParseFn<'a> = Box<dyn Fn(&str) -> Result<(), String> + 'a>;

/// The program's own parser, for blocks of config or JSON.
struct BlockParser<'a> {
    /// The parser is for the blocks that have this word in the line of their opening fence.
    word: String,
    parse: ParseFn<'a>,
}

impl BlockParser<'_> {
    fn is_for(&self, block: &FencedCode) -> bool {
        let mut words = block.info.split([' ', '\t', ',', ':', '=', '"', '\'', '{', '}']);
        let has_word =
            words.any(|word| word.trim_start_matches('.').eq_ignore_ascii_case(&self.word));
        has_word && !block.code.text.contains(IGNORE_COMMENT)
    }

    /// Parses each block of `page` that this parser is for.
    fn check(&self, page: &Page, report: &mut Report) {
        for block in page.code.fenced.iter().filter(|block| self.is_for(block)) {
            report.checked_blocks += 1;
            let Err(error) = (self.parse)(&block.code.text) else { continue };
            let span = line_named_in(&error, block).unwrap_or(block.span.clone());
            let message =
                format!("the program refuses this `{}` block: {}", self.word, on_one_line(&error));
            report
                .findings
                .push(Finding::new(page, &Mismatch::new("invalid-block", span, message)));
        }
    }
}

/// Where the line of `block` that `error` names is in the page, unless that line is blank.
fn line_named_in(error: &str, block: &FencedCode) -> Option<Range<usize>> {
    let index = line_number(error)?.checked_sub(1)?;
    let line = block.code.lines().nth(index)?;
    let length = line.text.trim_end().len();
    if length == 0 {
        return None;
    }
    Some(line.span_in_file(0..length))
}

/// The parsers of TOML, JSON and YAML all say `line 3`.
fn line_number(error: &str) -> Option<usize> {
    for rest in error.split("line ").skip(1) {
        let digits = rest.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
        if let Ok(number) = digits.parse() {
            return Some(number);
        }
    }
    None
}

/// Some parsers draw the wrong line again, with `|` in the margin. That drawing is left out.
fn on_one_line(error: &str) -> String {
    let is_margin = |c: char| c == ' ' || c.is_ascii_digit();
    let is_drawing = |line: &str| line.trim_start_matches(is_margin).starts_with('|');
    let lines: Vec<_> = error.lines().filter(|line| !is_drawing(line)).map(str::trim).collect();
    lines.join(": ")
}
