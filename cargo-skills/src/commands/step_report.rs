//! What `add` and `update` say of one skill, before they write it.

use std::time::Duration;

use serde_json::{Value, json};
use similar::TextDiff;
use skills_core::path;
use skills_core::text::{head, quoted};
use skills_write::single;

use crate::output::{Printer, tell};
use crate::vendor::lock::{LockEntry, LockFile};
use crate::vendor::step::{Action, Kept, Step};

const SHORT_COMMIT: usize = 10;

/// Tells of a refusal, of a doubtful licence, and of links that will break.
pub fn warn(step: &Step) {
    let name = step.name();
    let terms = &step.candidate.terms;
    if let Action::Refuse(reason) = &step.action {
        tell("error", &format!("`{name}` is left alone: {reason}"));
    }
    if !step.writes_files() {
        return;
    }
    if terms.licence.is_none() {
        tell("warning", &format!("`{name}` has no licence, so you may have no right to ship it"));
    } else if terms.is_proprietary {
        let message =
            format!("the licence of `{name}` looks proprietary; read it before you ship the skill");
        tell("warning", &message);
    }
    for other in &step.misplaced {
        let message = format!(
            "`{other}` is not where the links of `{name}` expect it; see `cargo skills check`"
        );
        tell("warning", &message);
    }
}

pub fn mention_lost_pin(step: &Step, lock_file: &LockFile) {
    let name = step.name();
    let pin = lock_file.skills.get(name).and_then(|old| old.reference.as_ref());
    if let Some(pin) = pin
        && step.is_recorded()
        && step.entry.reference.is_none()
    {
        let message =
            format!("`{name}` was pinned to {}, and now follows the default branch", quoted(pin));
        tell("warning", &message);
    }
}

pub fn document(step: &Step) -> Value {
    let terms = &step.candidate.terms;
    let entry = &step.entry;
    let (action, reason) = match &step.action {
        Action::Add => ("add", None),
        Action::Update => ("update", None),
        Action::Keep(_) => ("keep", None),
        Action::Refuse(reason) => ("refuse", Some(reason)),
    };
    json!({
        "name": step.name(),
        "action": action,
        "reason": reason,
        "dir": entry.dir,
        "source": entry.source,
        "commit": entry.commit,
        "license": terms.licence,
        "proprietary": terms.is_proprietary,
        "scripts": terms.scripts,
        "changed": updated_paths(step),
    })
}

pub fn show(step: &Step, out: &mut Printer) {
    out.line(&format!("{}: {}", step.name(), describe(step)));
    if !step.writes_files() {
        return;
    }
    let terms = &step.candidate.terms;
    out.line(&format!("  licence: {}", terms.licence.as_deref().unwrap_or("none")));
    for script in &terms.scripts {
        out.line(&format!("  script: {script}"));
    }
    for path in updated_paths(step) {
        show_updated_file(step, path, out);
    }
}

fn describe(step: &Step) -> String {
    match &step.action {
        Action::Add => format!("add {}", folder_and_source(&step.entry)),
        Action::Update => format!("update {}", folder_and_source(&step.entry)),
        Action::Keep(Kept::Current) => "up to date".into(),
        Action::Keep(Kept::Edited) => "up to date, with your edits".into(),
        Action::Keep(Kept::OwnCopy) => {
            "up to date; this copy is your own, so `update` and `remove` leave its files alone"
                .into()
        }
        Action::Keep(Kept::Elsewhere(source)) => {
            format!("required, and kept as it is from {source}")
        }
        Action::Refuse(_) => "left alone".into(),
    }
}

fn folder_and_source(entry: &LockEntry) -> String {
    let mut text = format!("{} from {}", entry.dir, entry.source);
    if let Some(commit) = &entry.commit {
        text += &format!(" at {}", head(commit, SHORT_COMMIT));
    }
    text
}

fn show_updated_file(step: &Step, path: &str, out: &mut Printer) {
    let old = single::read(&path::join(&step.dir, path)).ok().flatten();
    let new = step.candidate.all_files().get(path);
    let verb = match (&old, new) {
        (None, _) => "added",
        (_, None) => "removed",
        _ => "changed",
    };
    out.line(&format!("  {verb}: {path}"));
    if let Some(new) = new {
        show_diff(&old.unwrap_or_default(), &new.bytes, out);
    }
}

fn updated_paths<'a>(step: &'a Step) -> Vec<&'a str> {
    match (&step.action, &step.change) {
        (Action::Update, Some(change)) => change.paths().into_iter().collect(),
        _ => Vec::new(),
    }
}

fn show_diff(old: &[u8], new: &[u8], out: &mut Printer) {
    let Ok(old) = str::from_utf8(old) else { return };
    let Ok(new) = str::from_utf8(new) else { return };
    let old = old.replace("\r\n", "\n");
    let new = new.replace("\r\n", "\n");
    if old == new {
        out.line("    only its line ends or its mode");
        return;
    }
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(&old, &new);
    for line in diff.unified_diff().to_string().lines() {
        out.line(&format!("    {line}"));
    }
}
