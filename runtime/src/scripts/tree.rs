//! Ends a script together with the processes that it started.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};

#[cfg(unix)]
use super::unix::end;

/// The scripts that are running: for the process id of each, the variable that marks its tree.
#[derive(Debug, Default)]
pub(super) struct Trees(Mutex<BTreeMap<u32, String>>);

/// Dropping it ends the script and its descendants.
pub(super) struct Running<'a> {
    pub root: Child,
    trees: &'a Trees,
}

impl Trees {
    /// Takes the command, because it holds a copy of each pipe until it is dropped.
    pub fn spawn(&self, mut command: Command) -> io::Result<Running<'_>> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mark = format!("SKILL_RUN_{:016X}", RandomState::new().hash_one(()));
        let mut running = self.running();
        let root = command.env(&mark, "1").spawn()?;
        running.insert(root.id(), mark);
        Ok(Running { root, trees: self })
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

impl Drop for Running<'_> {
    fn drop(&mut self) {
        let mark = self.trees.running().remove(&self.root.id());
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
