//! Runs a command within limits of time and output.

use std::io::{self, PipeReader, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use skills_core::text::head;

use super::tree::Trees;

const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// How long to wait for the end of the output, which a process that got away can put off for ever.
const DRAIN_LIMIT: Duration = Duration::from_secs(1);

pub(crate) struct Run {
    /// `None` if the time ran out.
    pub status: Option<ExitStatus>,
    /// Standard output and standard error, in the order written.
    pub output: String,
}

pub(super) fn run(
    mut command: Command,
    trees: &Trees,
    time_limit: Duration,
    max_bytes: usize,
) -> io::Result<Run> {
    let (reader, writer) = io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let mut running = trees.spawn(command)?;
    let mut capture = Capture::start(reader, max_bytes);
    let start = Instant::now();
    let status = loop {
        let status = running.root.try_wait()?;
        if status.is_some() || start.elapsed() >= time_limit {
            break status;
        }
        if !capture.read_for(POLL_INTERVAL) {
            thread::sleep(POLL_INTERVAL);
        }
    };
    // Ends what the script left behind too, which would hold the pipe open.
    drop(running);
    capture.read_for(DRAIN_LIMIT);
    Ok(Run { status, output: capture.into_text() })
}

/// Keeps the start of the output, and counts the rest so that the writer never blocks.
struct Capture {
    chunks: Receiver<Vec<u8>>,
    kept: Vec<u8>,
    max_bytes: usize,
    dropped_bytes: usize,
}

impl Capture {
    fn start(mut pipe: PipeReader, max_bytes: usize) -> Self {
        let (sender, chunks) = mpsc::sync_channel(1);
        thread::spawn(move || {
            let mut buffer = [0; 16 * 1024];
            loop {
                match pipe.read(&mut buffer) {
                    Ok(length @ 1..) if sender.send(buffer[..length].to_vec()).is_ok() => {}
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    _ => break,
                }
            }
        });
        Self { chunks, kept: Vec::new(), max_bytes, dropped_bytes: 0 }
    }

    /// Returns whether the pipe is still open.
    fn read_for(&mut self, time: Duration) -> bool {
        let deadline = Instant::now() + time;
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            match self.chunks.recv_timeout(left) {
                Ok(chunk) => {
                    let fitting = chunk.len().min(self.max_bytes - self.kept.len());
                    self.kept.extend(&chunk[..fitting]);
                    self.dropped_bytes = self.dropped_bytes.saturating_add(chunk.len() - fitting);
                }
                Err(error) => return error == RecvTimeoutError::Timeout,
            }
        }
        true
    }

    fn into_text(self) -> String {
        let text = String::from_utf8_lossy(&self.kept);
        // A replacement character is longer than the byte that it stands for.
        let shown = head(&text, self.max_bytes);
        match self.dropped_bytes.saturating_add(text.len() - shown.len()) {
            0 if shown.trim().is_empty() => "(no output)".into(),
            0 => shown.into(),
            more => format!("{shown}\n[{more} more bytes of output were left out]"),
        }
    }
}
