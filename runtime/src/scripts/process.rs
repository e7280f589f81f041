//! Runs a command within limits of time and output, and ends it with the processes that it started.

use std::collections::{BTreeMap, VecDeque};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, PipeReader, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use skills_core::text::{head, tail};

#[cfg(unix)]
use super::unix::end;

const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// How long to wait for the end of the output, which a process that got away can put off for ever.
const DRAIN_LIMIT: Duration = Duration::from_secs(1);

pub(crate) struct ScriptRun {
    /// `None` if the time ran out.
    pub status: Option<ExitStatus>,
    /// Standard output and standard error, in the order written.
    pub output: Capture,
}

pub(super) fn run(
    mut command: Command,
    scripts: &RunningScripts,
    time_limit: Duration,
    max_bytes: usize,
) -> io::Result<ScriptRun> {
    let (reader, writer) = io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let mut running = scripts.spawn(command)?;
    let mut capture = Capture::start(reader, max_bytes);
    let start = Instant::now();
    let status = loop {
        let status = running.root.try_wait()?;
        if status.is_some() || start.elapsed() >= time_limit {
            break status;
        }
        let is_pipe_open = capture.read_for(POLL_INTERVAL);
        if !is_pipe_open {
            thread::sleep(POLL_INTERVAL);
        }
    };
    // Ends what the script left behind too, which would hold the pipe open.
    drop(running);
    capture.read_for(DRAIN_LIMIT);
    Ok(ScriptRun { status, output: capture })
}

/// Keeps the start and the end of a script's output. The error or the total is usually at the end.
/// It reads all the output, so that the writer never blocks.
pub(crate) struct Capture {
    chunks: Receiver<Vec<u8>>,
    max_bytes: usize,
    start: Vec<u8>,
    end: VecDeque<u8>,
    dropped_bytes: usize,
}

impl Capture {
    fn start(pipe: PipeReader, max_bytes: usize) -> Self {
        let (sender, chunks) = mpsc::sync_channel(1);
        thread::spawn(move || forward(pipe, &sender));
        Self { chunks, max_bytes, start: Vec::new(), end: VecDeque::new(), dropped_bytes: 0 }
    }

    /// Returns whether the pipe is still open.
    fn read_for(&mut self, time: Duration) -> bool {
        let deadline = Instant::now() + time;
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            match self.chunks.recv_timeout(left) {
                Ok(chunk) => self.keep(&chunk),
                Err(error) => return error == RecvTimeoutError::Timeout,
            }
        }
        true
    }

    fn keep(&mut self, chunk: &[u8]) {
        let room_at_start = self.max_bytes / 2 - self.start.len();
        let (first, rest) = chunk.split_at(chunk.len().min(room_at_start));
        self.start.extend(first);
        self.end.extend(rest);
        let excess = (self.start.len() + self.end.len()).saturating_sub(self.max_bytes);
        self.end.drain(..excess);
        self.dropped_bytes = self.dropped_bytes.saturating_add(excess);
    }

    /// The output in at most `room` bytes, and a note where some is left out.
    pub fn text(&self, room: usize) -> String {
        let room = room.min(self.max_bytes);
        let kept: Vec<u8> = self.start.iter().chain(&self.end).copied().collect();
        // A replacement character is longer than the byte that it stands for.
        let text = String::from_utf8_lossy(&kept);
        if self.dropped_bytes == 0 && text.len() <= room {
            return if text.trim().is_empty() { "(no output)".into() } else { text.into() };
        }
        let start = head(&text, room / 2);
        let end = tail(&text[start.len()..], room / 2);
        let left_out = self.dropped_bytes.saturating_add(text.len() - start.len() - end.len());
        format!("{start}\n[{left_out} bytes of output were left out here]\n{end}")
    }
}

/// Sends on what comes through `pipe`, until it is closed or nobody listens.
fn forward(mut pipe: PipeReader, sender: &SyncSender<Vec<u8>>) {
    let mut buffer = [0; 16 * 1024];
    loop {
        let length = match pipe.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(_) | Ok(0) => return,
            Ok(length) => length,
        };
        if sender.send(buffer[..length].to_vec()).is_err() {
            return;
        }
    }
}

/// The scripts that are running: for the process id of each, the `SKILL_RUN_…` variable that it and
/// its descendants have in their environment.
#[derive(Debug, Default)]
pub(super) struct RunningScripts(Mutex<BTreeMap<u32, String>>);

/// Dropping it ends the script and its descendants.
struct RunningScript<'a> {
    root: Child,
    scripts: &'a RunningScripts,
}

impl RunningScripts {
    /// Takes the command, because it holds a copy of each pipe until it is dropped.
    fn spawn(&self, mut command: Command) -> io::Result<RunningScript<'_>> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mark = format!("SKILL_RUN_{:016X}", RandomState::new().hash_one(()));
        let mut running = self.running();
        let root = command.env(&mark, "1").spawn()?;
        running.insert(root.id(), mark);
        Ok(RunningScript { root, scripts: self })
    }

    pub fn end_all(&self) {
        for (&root, mark) in self.running().iter() {
            end(root, mark);
        }
    }

    fn running(&self) -> MutexGuard<'_, BTreeMap<u32, String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for RunningScript<'_> {
    fn drop(&mut self) {
        let mark = self.scripts.running().remove(&self.root.id());
        if let Some(mark) = mark {
            end(self.root.id(), &mark);
        }
        if self.root.kill().is_ok() {
            let _ = self.root.wait();
        }
    }
}

#[cfg(not(unix))]
fn end(root: u32, _: &str) {
    let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &root.to_string()]).output();
}
