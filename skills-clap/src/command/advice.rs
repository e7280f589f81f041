//! Says where a command may not have done what the user expects.

use std::collections::BTreeSet;
use std::path::PathBuf;

use skills_runtime::install::{Conflict, Outcome};
use skills_runtime::{Client, Skill};
use skills_write::real_path;

use super::arguments::Task;
use super::job::Job;
use super::results::{FolderResults, Report};
use crate::scope::dirs_read;
use crate::terminal::note;

/// An agent that was not named, and the real folder of each copy of one skill that it reads.
pub(super) struct Bystander {
    client: Client,
    copies: BTreeSet<PathBuf>,
}

/// Who has which skills, before an `uninstall` for some agents. Many share a folder, or link to one.
pub(super) fn bystanders(job: &Job) -> Vec<Bystander> {
    let named = &job.options.agents;
    let mut found = Vec::new();
    if job.task != Task::Uninstall || named.is_empty() {
        return found;
    }
    for (client, places) in job.scope().places() {
        if client == Client::Agents || named.contains(&client) {
            continue;
        }
        for skill in job.skills {
            let folders = dirs_read(&places).map(|dir| dir.join(skill.name()));
            let copies: BTreeSet<_> =
                folders.filter_map(|folder| folder.canonicalize().ok()).collect();
            if !copies.is_empty() {
                found.push(Bystander { client, copies });
            }
        }
    }
    found
}

pub(super) fn give(job: &Job, report: &Report, bystanders: &[Bystander]) {
    if job.task == Task::Install {
        after_install(job, report);
    } else if job.task == Task::Uninstall {
        for results in &report.folders {
            warn_of_broken(results, job.skills);
        }
        warn_of_losers(report, bystanders);
    }
    for FolderResults { folder, skills } in &report.left_elsewhere {
        let names: Vec<_> = skills.iter().map(|(name, _)| name.as_str()).collect();
        note(&format!(
            "note: {} still has `{}`; run this with `--scope {}`{} to reach that",
            folder.path.display(),
            names.join("`, `"),
            folder.scope.unwrap_or_default().name(),
            if folder.clients.is_empty() && !job.options.agents.is_empty() {
                " and no `--agent`"
            } else {
                ""
            }
        ));
    }
    if job.options.dry_run {
        note("note: this was a dry run, so nothing was changed");
    }
    if report
        .folders
        .iter()
        .flat_map(FolderResults::conflicts)
        .any(|conflict| yields_to_force(conflict, job.task))
    {
        note(
            "note: `--force` overrides this for the skills that you name, and keeps the files that you added",
        );
    }
    let is_edited = |result| matches!(result, &Ok(Outcome::Refused(Conflict::Edited(_))));
    if report.instruction_files.iter().any(|(_, result)| is_edited(result)) {
        note(
            "note: `install --agents-md --force` replaces an edited block, and `uninstall --force` removes it",
        );
    }
}

fn after_install(job: &Job, report: &Report) {
    let all = &report.folders;
    let clients: Vec<_> = all.iter().flat_map(|results| results.folder.clients.clone()).collect();
    if job.options.agents.is_empty() && clients == [Client::Agents] {
        note("note: no agent was detected; name yours with `--agent`");
    }
    for (client, places) in job.scope().places() {
        if job.options.agents_md && clients.contains(&client) && places.instructions.is_none() {
            let name = client.name();
            note(&format!(
                "warning: no file of instructions is known for {name} in this scope, so it got no block"
            ));
        }
    }
    for skill in job.skills {
        let name = skill.name();
        let has_it = |results: &&FolderResults| {
            results.skills.iter().any(|(own, _)| own == name)
                && !results.has(name, "skipped")
                && !results.has(name, "removed")
        };
        let with_it = all.iter().filter(has_it);
        let exposing: Vec<_> = with_it.flat_map(|results| results.folder.exposing(skill)).collect();
        if !exposing.is_empty() {
            let agents = exposing.join(", ");
            note(&format!(
                "warning: `{name}` is for users only, but {agents} will offer it to the model"
            ));
        }
    }
}

/// Names each skill that a forced uninstall has left without one that it requires.
fn warn_of_broken(results: &FolderResults, skills: &[&Skill]) {
    for skill in skills.iter().filter(|skill| !results.has(skill.name(), "removed")) {
        let is_there = results.folder.path.join(skill.name()).join("SKILL.md").exists();
        for name in skill.requires().filter(|name| is_there && results.has(name, "removed")) {
            note(&format!(
                "warning: `{}` requires `{name}`, which is no longer there",
                skill.name()
            ));
        }
    }
}

/// Names each agent that was not named, and has lost its last copy of a skill.
fn warn_of_losers(report: &Report, bystanders: &[Bystander]) {
    let mut removed = BTreeSet::new();
    for results in &report.folders {
        let names = results.skills.iter().map(|(name, _)| name);
        let names = names.filter(|name| results.has(name, "removed"));
        removed.extend(names.map(|name| real_path(&results.folder.path).join(name)));
    }
    let losers = bystanders.iter().filter(|bystander| bystander.copies.is_subset(&removed));
    let mut losers: Vec<_> = losers.map(|bystander| bystander.client).collect();
    losers.dedup();
    let (detected, others): (Vec<_>, Vec<_>) =
        losers.into_iter().partition(|client| client.is_detected());
    let listed =
        |clients: Vec<Client>| clients.into_iter().map(Client::name).collect::<Vec<_>>().join(", ");
    if !detected.is_empty() {
        note(&format!(
            "warning: these agents of yours read the same copy, and lose it too: {}",
            listed(detected)
        ));
    }
    if !others.is_empty() {
        note(&format!(
            "note: these agents read the same copy too, if you use them: {}",
            listed(others)
        ));
    }
}

fn yields_to_force(conflict: &Conflict, task: Task) -> bool {
    match conflict {
        Conflict::InTheWay(_) | Conflict::Source => false,
        Conflict::Foreign => task == Task::Install,
        _ => true,
    }
}
