//! Ends a script together with the processes that it started. One script runs at a time.

#[cfg(target_os = "linux")]
mod orphans;

use std::io;
use std::process::{self, Child, Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// What shells report for a program that was interrupted.
const INTERRUPTED: i32 = 130;

/// Shared with the signal handler.
static CURRENT: Mutex<Option<Tree>> = Mutex::new(None);

struct Tree {
    root: Child,
    #[cfg(target_os = "linux")]
    orphans: orphans::Orphans,
}

/// Dropping it ends the script and its descendants.
pub struct Running(());

/// A script has its own process group, which Ctrl-C does not reach.
pub fn end_on_interrupt() -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(|| {
        // Held until the exit, so that no other script can start.
        let mut current = current();
        if let Some(tree) = current.take() {
            tree.end();
        }
        process::exit(INTERRUPTED);
    })
}

/// Takes the command, because it holds a copy of each pipe until it is dropped.
pub fn spawn(mut command: Command) -> io::Result<Running> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut current = current();
    *current = Some(Tree {
        #[cfg(target_os = "linux")]
        orphans: orphans::Orphans::adopt(),
        root: command.spawn()?,
    });
    Ok(Running(()))
}

impl Running {
    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        current().as_mut().map_or(Ok(None), |tree| tree.root.try_wait())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let mut current = current();
        if let Some(tree) = current.take() {
            tree.end();
        }
    }
}

impl Tree {
    /// A kill fails if the process has gone already or is another user's. Neither can be helped.
    fn end(mut self) {
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.root), Signal::KILL);
        }
        #[cfg(windows)]
        let _ = Command::new("taskkill")
            .args(["/F", "/T", "/PID", &self.root.id().to_string()])
            .output();
        if self.root.kill().is_ok() {
            let _ = self.root.wait();
        }
        #[cfg(target_os = "linux")]
        self.orphans.end();
    }
}

fn current() -> MutexGuard<'static, Option<Tree>> {
    CURRENT.lock().unwrap_or_else(PoisonError::into_inner)
}
