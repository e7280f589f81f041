//! Finds and kills the processes that a script started, on Unix.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

const MAX_GENERATIONS: usize = 100;

/// Kills the script whose process id is `root`, and its descendants. `mark` is the variable that
/// they inherit.
pub(super) fn end(root: u32, mark: &str) {
    // All are stopped before any is killed, so that none forks or loses its parent meanwhile.
    let mut stopped = BTreeSet::new();
    for _ in 0..MAX_GENERATIONS {
        let found = new_members(root, mark, &stopped);
        if found.is_empty() {
            break;
        }
        for id in found {
            send(id, Signal::STOP);
            stopped.insert(id);
        }
    }
    if let Some(group) = Pid::from_raw(root.cast_signed()) {
        let _ = kill_process_group(group, Signal::KILL);
    }
    for id in stopped {
        send(id, Signal::KILL);
    }
}

/// It fails if the process has gone already or is another user's. Neither can be helped.
fn send(id: u32, signal: Signal) {
    if let Some(pid) = Pid::from_raw(id.cast_signed()) {
        let _ = kill_process(pid, signal);
    }
}

/// The processes of the tree that are not yet `known`. `timeout` and daemons leave the script's
/// group, and are found by their parent or by the mark. Without `/proc`, there are none.
fn new_members(root: u32, mark: &str, known: &BTreeSet<u32>) -> Vec<u32> {
    let Ok(entries) = fs::read_dir("/proc") else { return Vec::new() };
    let mut members = Vec::new();
    for entry in entries.flatten() {
        let Ok(id) = entry.file_name().to_string_lossy().parse() else { continue };
        if known.contains(&id) {
            continue;
        }
        let process_dir = entry.path();
        let Some((parent, group)) = parent_and_group(&process_dir) else { continue };
        if group == root || known.contains(&parent) || has_mark(&process_dir, mark) {
            members.push(id);
        }
    }
    members
}

fn parent_and_group(process_dir: &Path) -> Option<(u32, u32)> {
    // The file has `pid (name) state parent group …`, and the name may contain anything.
    let bytes = fs::read(process_dir.join("stat")).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let (_, after_name) = text.rsplit_once(')')?;
    let mut after_state = after_name.split_whitespace().skip(1);
    let parent = after_state.next()?.parse().ok()?;
    let group = after_state.next()?.parse().ok()?;
    Some((parent, group))
}

fn has_mark(process_dir: &Path, mark: &str) -> bool {
    let Ok(environment) = fs::read(process_dir.join("environ")) else { return false };
    String::from_utf8_lossy(&environment).split(['\0', '=']).any(|name| name == mark)
}
