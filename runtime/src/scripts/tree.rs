//! Ends a script together with the processes that it started.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};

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
        self.running().iter().for_each(|(&root, mark)| end(root, mark));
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

/// A kill fails if the process has gone already or is another user's. Neither can be helped.
#[cfg(unix)]
fn end(root: u32, mark: &str) {
    use rustix::process::{Pid, Signal, kill_process, kill_process_group};

    // All are stopped before any is killed, so that none forks or loses its parent meanwhile.
    let mut stopped = std::collections::BTreeSet::new();
    let pid = |id: u32| Pid::from_raw(id.cast_signed());
    for _ in 0..MAX_GENERATIONS {
        let found = members(root, mark, &stopped);
        if found.is_empty() {
            break;
        }
        found.iter().filter_map(|&id| pid(id)).for_each(|pid| _ = kill_process(pid, Signal::STOP));
        stopped.extend(found);
    }
    pid(root).into_iter().for_each(|group| _ = kill_process_group(group, Signal::KILL));
    stopped.into_iter().filter_map(pid).for_each(|pid| _ = kill_process(pid, Signal::KILL));
}

#[cfg(unix)]
const MAX_GENERATIONS: usize = 100;

/// The processes of the tree that are not yet `known`. `timeout` and daemons leave the script's
/// group, and are found by their parent or by the mark. Without `/proc`, there are none.
#[cfg(unix)]
fn members(root: u32, mark: &str, known: &std::collections::BTreeSet<u32>) -> Vec<u32> {
    let as_member = |entry: std::fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok().filter(|id| !known.contains(id))?;
        let read = |file| {
            std::fs::read(entry.path().join(file))
                .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
        };
        // It reads `pid (name) state parent group …`, and the name may hold anything.
        let stat = read("stat").ok()?;
        let mut ids = stat.rsplit_once(')')?.1.split_whitespace().skip(1).map(|id| id.parse().ok());
        let (parent, group): (u32, u32) = (ids.next()??, ids.next()??);
        let is_marked =
            || read("environ").is_ok_and(|all| all.split(['\0', '=']).any(|name| name == mark));
        (group == root || known.contains(&parent) || is_marked()).then_some(id)
    };
    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(as_member).collect()
}

#[cfg(not(unix))]
fn end(root: u32, _: &str) {
    let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &root.to_string()]).output();
}
