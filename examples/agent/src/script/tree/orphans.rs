//! Catches the descendants that leave a script's process group, as `timeout` and daemons do.

use std::fs;

use rustix::process::{self, Pid, Signal, WaitOptions};

pub struct Orphans {
    /// Children that this process had before the script.
    spared: Vec<Pid>,
}

impl Orphans {
    /// From now on, a descendant whose parent dies becomes a child of this process.
    pub fn adopt() -> Self {
        // Where the kernel refuses, the process group is still ended.
        let _ = process::set_child_subreaper(Some(process::getpid()));
        Self { spared: children() }
    }

    /// Each death hands over the next generation, so this repeats until none is left.
    pub fn end(mut self) {
        loop {
            let mut orphans = children();
            orphans.retain(|pid| !self.spared.contains(pid));
            if orphans.is_empty() {
                break;
            }
            for pid in orphans {
                let ended = process::kill_process(pid, Signal::KILL)
                    .and_then(|()| process::waitpid(Some(pid), WaitOptions::empty()));
                if ended.is_err() {
                    self.spared.push(pid);
                }
            }
        }
        let _ = process::set_child_subreaper(None);
    }
}

fn children() -> Vec<Pid> {
    let own_id = std::process::id().to_string();
    let as_child = |entry: fs::DirEntry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        let stat = fs::read(entry.path().join("stat")).ok()?;
        // It reads `pid (name) state parent …`, and the name may hold anything.
        let stat = String::from_utf8_lossy(&stat);
        (stat.rsplit_once(')')?.1.split_whitespace().nth(1)? == own_id).then_some(pid)
    };
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(as_child).collect()
}
