//! `cargo skills remove`

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;
use skills_core::path;
use skills_core::requirements::still_needed;
use skills_write::{
    Change, Deleted, Edits, Job, Progress, Refusal, SkillFolder, SourcePaths, metadata,
};

use super::Verdict;
use super::vendoring::{Options, check_locked};
use crate::output::{Printer, TextOrJson, tell};
use crate::vendor::destination::Destination;
use crate::vendor::lock::LockFile;
use crate::vendor::source::Location;

#[derive(Args)]
#[command(mut_arg("force", |force| force.help("Also remove edited files, and a skill that another requires")))]
pub struct RemoveArguments {
    /// The skills to remove
    #[arg(value_name = "NAME", required = true)]
    names: Vec<String>,
    #[command(flatten)]
    options: Options,
}

struct Removal {
    name: String,
    dir: PathBuf,
    /// What is done, in words for the user, or else why the skill is left alone.
    outcome: Result<String, String>,
    /// There is none if the skill is left alone, or if only its entry goes.
    change: Option<Change<'static>>,
}

pub fn run(
    RemoveArguments { names, options }: &RemoveArguments,
    out: &mut Printer,
) -> Result<Verdict> {
    let (package, target) = options.package()?;
    let mut destination = Destination::open(&package, target)?;
    check_locked(names, &destination.lock_file)?;
    let names: BTreeSet<_> = names.iter().map(String::as_str).collect();
    let mut removals = Vec::new();
    for name in &names {
        removals.push(plan(&destination, name, options.edits())?);
    }
    if options.edits() == Edits::Keep {
        refuse_required(&destination, &mut removals);
    }

    let is_refused = removals.iter().any(|removal| removal.outcome.is_err());
    for Removal { name, outcome, .. } in &removals {
        if let Err(reason) = outcome {
            tell("error", &format!("`{name}` is left alone: {reason}"));
        }
    }
    if !is_refused {
        for (name, users) in still_needed(&names, &destination.requirements) {
            tell("warning", &format!("`{name}` is required by `{}`", users.join("`, `")));
        }
    }
    let is_written = !is_refused && !options.dry_run;
    if is_written {
        apply(&mut destination, &removals)?;
    }

    if options.format == TextOrJson::Json {
        let mut skills = Vec::new();
        for Removal { name, dir, outcome, .. } in &removals {
            let action = if outcome.is_ok() { "remove" } else { "refuse" };
            let reason = outcome.as_ref().err();
            let dir = destination.target.shown(dir);
            skills.push(json!({"name": name, "action": action, "reason": reason, "dir": dir}));
        }
        out.json(&json!({"version": 1, "written": is_written, "skills": skills}));
    } else {
        for Removal { name, outcome, .. } in &removals {
            out.line(&format!("{name}: {}", outcome.as_deref().unwrap_or("left alone")));
        }
        out.lines(if is_written { "Removed from skills.lock." } else { "Nothing was changed." });
    }
    Ok(if is_refused { Verdict::Errors } else { Verdict::Clean })
}

/// Refuses to remove a skill that one which stays requires.
fn refuse_required(destination: &Destination, removals: &mut [Removal]) {
    let leaving = removals.iter().filter(|removal| removal.outcome.is_ok());
    let leaving = leaving.map(|removal| removal.name.as_str()).collect();
    let mut needed = still_needed(&leaving, &destination.requirements);
    for removal in removals {
        let Some(users) = needed.remove(&removal.name) else { continue };
        let users = users.join("`, `");
        let reason = format!("it is required by `{users}`\nremove those too, or pass `--force`");
        removal.outcome = Err(reason);
        removal.change = None;
    }
}

/// What removing the skill called `name`, which is in the lock, comes to.
fn plan(destination: &Destination, name: &str, edits: Edits) -> Result<Removal> {
    let dir = destination.dir_of(name).expect("the lock has the skill");
    destination.check_inside(&dir)?;
    let entry = destination.entry_for(name, &dir)?.expect("the lock has the skill");
    let removal =
        |outcome, change| Removal { name: name.into(), dir: dir.clone(), outcome, change };
    let shown = destination.target.shown(&dir);
    // What a link leads to may be anyone's.
    let only_entry = format!("remove its entry only; {shown} is reached through a link, and stays");
    if metadata(&dir)?.is_some_and(|found| !found.is_dir()) {
        return Ok(removal(Ok(only_entry), None));
    }
    // The folder that the skill was copied from must never be removed.
    let source = Location::of_lock(&entry.source, destination.package_dir());
    let local_dir = source.ok().and_then(|source| source.local_dir());
    let folder = SkillFolder {
        path: &dir,
        record: Some(&entry.record),
        edits,
        deleted: Deleted::IsEdit,
        sources: &SourcePaths::from_iter(local_dir.map(|top| top.join(&entry.path))),
    };
    Ok(match folder.plan_removal()? {
        Ok(change) if entry.record.has_additions(&dir)? => {
            let outcome = format!("remove what `add` wrote in {shown}; your own files stay");
            removal(Ok(outcome), Some(change))
        }
        Ok(change) => removal(Ok(format!("remove {shown}")), Some(change)),
        Err(Refusal::Source) => removal(Ok(only_entry), None),
        Err(refusal) => removal(Err(format!("{refusal}\n`--force` removes it")), None),
    })
}

/// Carries out `removals`, of which none is refused.
fn apply(destination: &mut Destination, removals: &[Removal]) -> Result<()> {
    let Destination { lock, lock_file, other_lock_files, .. } = destination;
    let changes = removals.iter().filter_map(|removal| removal.change.as_ref());
    Job::new(lock, changes).run(|progress| {
        for removal in removals {
            match progress {
                Progress::Starting => record_start(removal, lock_file),
                Progress::Finished => record_finish(removal, lock_file, other_lock_files),
            }
        }
        for other in other_lock_files.iter_mut() {
            other.save()?;
        }
        // Our own lock is saved last. After a kill, its entry lets the next `remove` finish the job.
        lock_file.save()?;
        Ok(())
    })?;
    Ok(())
}

fn record_start(removal: &Removal, lock_file: &mut LockFile) {
    let Some(change) = &removal.change else { return };
    let entry = lock_file.skills.get_mut(&removal.name).expect("the lock has the skill");
    entry.record = change.record_at(Progress::Starting);
    // A skill that was moved cannot be found once its `SKILL.md` is gone.
    entry.dir = path::between(&lock_file.package_dir, &removal.dir);
}

fn record_finish(removal: &Removal, lock_file: &mut LockFile, other_lock_files: &mut [LockFile]) {
    lock_file.remove(&removal.name);
    if removal.change.is_none() {
        return;
    }
    // The members that shared the folder have lost it too.
    for other in other_lock_files {
        if other.has_skill_in(&removal.name, &removal.dir) {
            other.remove(&removal.name);
        }
    }
}
