//! Standard input, which carries both requests and confirmations.

use std::io::{self, BufRead, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::terminal;

pub enum Line {
    /// The line without the blanks around it.
    Text(String),
    NotUtf8,
    End,
}

/// Gives the line that another thread is reading.
type PendingLine = Receiver<io::Result<Line>>;

#[derive(Clone, Default)]
pub struct Input {
    /// A read cannot be cancelled, so one that outlives its question serves the next caller.
    unfinished: Arc<Mutex<Option<PendingLine>>>,
}

impl Input {
    pub fn line(&self) -> Result<Line> {
        self.next_line().recv()?.context("cannot read standard input")
    }

    /// Asks a question. Anything but `y` or `yes` within `timeout` is a no.
    pub fn confirm(&self, question: &str, timeout: Duration) -> bool {
        if self.discard_late_answer() {
            terminal::note("Ignored a line that came too late for the last question.");
        }
        if terminal::prompt(&format!("{question} [y/N] ")).is_err() {
            return false;
        }
        let Some(answer) = self.text_within(timeout) else {
            terminal::note("no answer");
            return false;
        };
        let is_yes = matches!(answer.to_lowercase().as_str(), "y" | "yes");
        // Only a terminal has shown the answer already.
        if !io::stdin().is_terminal() {
            terminal::note(if is_yes { "yes" } else { "no" });
        }
        is_yes
    }

    /// A late answer to an earlier question must not answer the next. Returns whether there was one.
    fn discard_late_answer(&self) -> bool {
        let mut unfinished = self.unfinished();
        let has_arrived = unfinished.as_ref().is_some_and(|pending| pending.try_recv().is_ok());
        if has_arrived {
            *unfinished = None;
        }
        has_arrived
    }

    fn text_within(&self, timeout: Duration) -> Option<String> {
        let pending = self.next_line();
        match pending.recv_timeout(timeout) {
            Ok(Ok(Line::Text(text))) => Some(text),
            Err(RecvTimeoutError::Timeout) => {
                *self.unfinished() = Some(pending);
                None
            }
            _ => None,
        }
    }

    /// Takes over the unfinished read, or starts a new one.
    fn next_line(&self) -> PendingLine {
        self.unfinished().take().unwrap_or_else(start_reading)
    }

    fn unfinished(&self) -> MutexGuard<'_, Option<PendingLine>> {
        self.unfinished.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn start_reading() -> PendingLine {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(read_line()));
    receiver
}

fn read_line() -> io::Result<Line> {
    let mut bytes = Vec::new();
    if io::stdin().lock().read_until(b'\n', &mut bytes)? == 0 {
        return Ok(Line::End);
    }
    match str::from_utf8(&bytes) {
        Ok(text) => Ok(Line::Text(text.trim().into())),
        Err(_) => Ok(Line::NotUtf8),
    }
}
