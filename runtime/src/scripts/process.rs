//! Runs a command within limits of time and output.

use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{io, thread};

use super::capture::Capture;
use super::tree::Trees;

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
    trees: &Trees,
    time_limit: Duration,
    max_bytes: usize,
) -> io::Result<ScriptRun> {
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
