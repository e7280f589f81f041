//! Standard output and standard error. Text from a skill passes through here as text only.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use anyhow::Context;
use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::Value;
use skills_core::escape::{is_unprintable, terminal_line};
use skills_read::render::Style;

/// The output of a command that has only these two.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum TextOrJson {
    Text,
    Json,
}

/// Standard output. After a failed write it prints no more, and [`Self::finish`] gives the error.
pub struct Printer {
    stdout: BufWriter<AutoStream<StdoutLock<'static>>>,
    style: Style,
    failure: Option<io::Error>,
}

impl Printer {
    pub fn new() -> Self {
        let stdout = io::stdout().lock();
        let (style, stream) = match AutoStream::choice(&stdout) {
            // Nothing styled is written, so there is nothing to strip.
            ColorChoice::Never => (Style::Plain, AutoStream::always_ansi(stdout)),
            choice => (Style::Styled, AutoStream::new(stdout, choice)),
        };
        Self { stdout: BufWriter::new(stream), style, failure: None }
    }

    pub fn style(&self) -> Style {
        self.style
    }

    /// Writes lines that are free of terminal escapes already, or meant to have them.
    pub fn lines(&mut self, text: &str) {
        for line in text.split('\n') {
            self.raw(&without_workflow_commands(line));
            self.raw("\n");
        }
    }

    /// Writes one line that may hold anything.
    pub fn line(&mut self, text: &str) {
        self.lines(&terminal_line(text));
    }

    /// Writes a skill's own text and a line end, spelling out what would be acted on or hidden.
    pub fn document(&mut self, text: &str) {
        let mut shown = String::with_capacity(text.len());
        let mut characters = text.chars().peekable();
        while let Some(c) = characters.next() {
            let is_layout =
                c == '\n' || (c == '\r' && matches!(characters.peek(), Some('\n') | None));
            if is_unprintable(c) && !is_layout {
                shown.extend(c.escape_default());
            } else {
                shown.push(c);
            }
        }
        if std::env::var_os("GITHUB_ACTIONS").is_some() {
            self.lines(&shown);
        } else {
            self.raw(&(shown + "\n"));
        }
    }

    /// Writes one JSON document, with escapes for what JSON allows bare but a terminal or a log acts on.
    pub fn json(&mut self, document: &Value) {
        let mut shown = String::new();
        for c in document.to_string().replace("##[", "#\\u0023[").chars() {
            if is_unprintable(c) {
                for unit in c.encode_utf16(&mut [0; 2]) {
                    let _ = write!(shown, "\\u{unit:04x}");
                }
            } else {
                shown.push(c);
            }
        }
        self.raw(&(shown + "\n"));
    }

    /// Writes text exactly as it is.
    pub fn raw(&mut self, text: &str) {
        if self.failure.is_none() {
            self.failure = self.stdout.write_all(text.as_bytes()).err();
        }
    }

    /// Shows what was written so far, before work that may fail or take long.
    pub fn flush(&mut self) {
        if self.failure.is_none() {
            self.failure = self.stdout.flush().err();
        }
    }

    pub fn finish(mut self) -> anyhow::Result<()> {
        self.flush();
        match self.failure {
            None => Ok(()),
            // The reader has what it wanted, as `head` does. The exit status stands.
            Some(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            Some(error) => Err(error).context("cannot write the output"),
        }
    }
}

/// Tells the user something that is not a result.
pub fn tell(label: &str, message: &str) {
    for (index, line) in message.lines().enumerate() {
        let label = if index == 0 { format!("{label}: ") } else { "  ".into() };
        // With standard error closed there is nobody left to tell.
        let _ =
            writeln!(io::stderr(), "{label}{}", without_workflow_commands(&terminal_line(line)));
    }
}

/// GitHub Actions obeys a log line that starts with `::`, or has `##[` anywhere.
pub fn without_workflow_commands(line: &str) -> Cow<'_, str> {
    let starts_command = line.trim_start().starts_with("::");
    if !starts_command && !line.contains("##[") {
        return line.into();
    }
    let escape = if starts_command { "\\" } else { "" };
    format!("{escape}{}", line.replace("##[", "##\\[")).into()
}

/// For `length` steps, as in "Packing 3/20". Like the other displays of progress, it is on standard
/// error if that is a terminal, and goes when it is dropped.
pub fn counter(verb: &str, length: usize) -> ProgressBar {
    styled(ProgressBar::new(length as u64), "{msg} {pos}/{len}", verb)
}

/// For steps that may each take long, as in "Testing 3/20 41s". The time shows that it is alive.
pub fn timed_counter(verb: &str, length: usize) -> ProgressBar {
    let counter = styled(ProgressBar::new(length as u64), "{msg} {pos}/{len} {elapsed}", verb);
    counter.enable_steady_tick(Duration::from_millis(500));
    counter
}

/// For work of unknown length.
pub fn spinner(message: &str) -> ProgressBar {
    let spinner = styled(ProgressBar::new_spinner(), "{msg} {elapsed}", message);
    spinner.enable_steady_tick(Duration::from_millis(500));
    spinner
}

fn styled(bar: ProgressBar, template: &str, message: &str) -> ProgressBar {
    bar.with_style(ProgressStyle::with_template(template).expect("the template is valid"))
        .with_message(terminal_line(message).into_owned())
        .with_finish(ProgressFinish::AndClear)
}
