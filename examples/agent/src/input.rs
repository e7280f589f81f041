//! Standard input, which carries both requests and confirmations.

use std::io::{self, BufRead, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::terminal;

pub enum Line {
    /// Trimmed.
    Text(String),
    NotUtf8,
    End,
}

type Read = Receiver<io::Result<Line>>;

#[derive(Clone, Default)]
pub struct Input {
    /// A read cannot be cancelled, so one that outlives its question serves the next caller.
    unfinished: Arc<Mutex<Option<Read>>>,
}

impl Input {
    pub fn line(&self) -> Result<Line> {
        let read = self.unfinished().take().unwrap_or_else(start_reading);
        read.recv()?.context("cannot read standard input")
    }

    /// Asks a question. Anything but `y` or `yes` within `patience` is a no.
    pub fn confirm(&self, question: &str, patience: Duration) -> bool {
        // A late answer to an earlier question must not answer this one.
        if self.unfinished().take_if(|read| read.try_recv().is_ok()).is_some() {
            terminal::note("Ignored a line that came too late for the last question.");
        }
        if terminal::prompt(&format!("{question} [y/N] ")).is_err() {
            return false;
        }
        let read = self.unfinished().take().unwrap_or_else(start_reading);
        match read.recv_timeout(patience) {
            Ok(Ok(Line::Text(answer))) => {
                let is_yes = matches!(answer.to_lowercase().as_str(), "y" | "yes");
                if !io::stdin().is_terminal() {
                    terminal::note(if is_yes { "yes" } else { "no" });
                }
                return is_yes;
            }
            Err(RecvTimeoutError::Timeout) => *self.unfinished() = Some(read),
            _ => {}
        }
        terminal::note("no answer");
        false
    }

    fn unfinished(&self) -> MutexGuard<'_, Option<Read>> {
        self.unfinished.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn start_reading() -> Read {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(read_line()));
    receiver
}

fn read_line() -> io::Result<Line> {
    let mut bytes = Vec::new();
    if io::stdin().lock().read_until(b'\n', &mut bytes)? == 0 {
        return Ok(Line::End);
    }
    Ok(str::from_utf8(&bytes).map_or(Line::NotUtf8, |text| Line::Text(text.trim().into())))
}
