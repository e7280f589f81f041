//! Says where a command may not have done what the user expects.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use skills_runtime::install::Conflict;
use skills_runtime::{Client, Skill};
use skills_write::real_path;

use super::arguments::Task;
use super::manage::Request;
use super::results::{FolderResults, Report, SkillResult, names_where};
use crate::scope::dirs_read;
use crate::terminal::note;

/// The copies of one skill that an agent reads.
pub(super) struct AgentCopies {
    client: Client,
    /// The real path of each copy's folder.
    copies: BTreeSet<PathBuf>,
}

/// What the agents that were not named have, before an `uninstall` for some agents. Many share a
/// folder, or link to one.
pub(super) fn copies_of_other_agents(request: &Request) -> Vec<AgentCopies> {
    let named = &request.options.agents;
    let mut found = Vec::new();
    if request.task != Task::Uninstall || named.is_empty() {
        return found;
    }
    for (client, places) in request.scope().places() {
        if client == Client::Agents || named.contains(&client) {
            continue;
        }
        for skill in request.offered {
            let folders = dirs_read(&places).map(|dir| dir.join(skill.name()));
            let copies: BTreeSet<_> =
                folders.filter_map(|folder| folder.canonicalize().ok()).collect();
            if !copies.is_empty() {
                found.push(AgentCopies { client, copies });
            }
        }
    }
    found
}

/// Prints each note and warning that applies. `other_agents` is from before the task ran.
pub(super) fn give(request: &Request, report: &Report, other_agents: &[AgentCopies]) {
    match request.task {
        Task::Install => {
            warn_about_agents(request, report);
            warn_of_exposed_skills(request, report);
        }
        Task::Uninstall => {
            for results in &report.folders {
                warn_of_missing_requirements(results, request.offered);
            }
            warn_of_shared_copies(report, other_agents);
        }
        Task::Update | Task::Status => {}
    }
    for results in &report.left_elsewhere {
        say_how_to_reach(results, &request.options.agents);
    }
    if request.options.dry_run {
        note("note: this was a dry run, so nothing was changed");
    }
    say_what_force_does(report, request.task);
}

/// Warns if an install found no agent, or found one that can get no block.
fn warn_about_agents(request: &Request, report: &Report) {
    let clients: Vec<_> =
        report.folders.iter().flat_map(|results| results.folder.clients.clone()).collect();
    if request.options.agents.is_empty() && clients == [Client::Agents] {
        note("note: no agent was detected; name yours with `--agent`");
    }
    for (client, places) in request.scope().places() {
        if request.options.agents_md && clients.contains(&client) && places.instructions.is_none() {
            let name = client.name();
            note(&format!(
                "warning: no file of instructions is known for {name} in this scope, so it got no block"
            ));
        }
    }
}

/// Names each skill that is for users only, and is now where an agent will offer it to the model.
fn warn_of_exposed_skills(request: &Request, report: &Report) {
    let mut exposing = BTreeMap::<_, Vec<_>>::new();
    for results in &report.folders {
        let absent =
            names_where(&results.skills, |result| result.is_skipped() || result.is_removed());
        let present = results.names().filter(|name| !absent.contains(name));
        for skill in present.filter_map(|name| request.find_offered(name)) {
            for agent in results.folder.agents_exposing(skill, request.program) {
                exposing.entry(skill.name()).or_default().push(agent);
            }
        }
    }
    for (name, agents) in exposing {
        let agents = agents.join(", ");
        note(&format!(
            "warning: `{name}` is for users only, but {agents} will offer it to the model"
        ));
    }
}

/// Names each skill that a forced uninstall has left without one that it requires.
fn warn_of_missing_requirements(results: &FolderResults, skills: &[&Skill]) {
    let removed = names_where(&results.skills, SkillResult::is_removed);
    for skill in skills {
        let name = skill.name();
        if removed.contains(name) || !results.folder.path.join(name).join("SKILL.md").exists() {
            continue;
        }
        for required in skill.requires().filter(|required| removed.contains(required)) {
            note(&format!("warning: `{name}` requires `{required}`, which is no longer there"));
        }
    }
}

/// Names each agent that was not named, and has lost its last copy of a skill.
fn warn_of_shared_copies(report: &Report, other_agents: &[AgentCopies]) {
    let mut removed = BTreeSet::new();
    for results in &report.folders {
        let dir = real_path(&results.folder.path);
        for name in names_where(&results.skills, SkillResult::is_removed) {
            removed.insert(dir.join(name));
        }
    }
    let mut detected = Vec::new();
    let mut undetected = Vec::new();
    for AgentCopies { client, copies } in other_agents {
        if !copies.is_subset(&removed) {
            continue;
        }
        let names = if client.is_detected() { &mut detected } else { &mut undetected };
        if !names.contains(&client.name()) {
            names.push(client.name());
        }
    }
    if !detected.is_empty() {
        let names = detected.join(", ");
        note(&format!(
            "warning: these agents of yours read the same copy, and lose it too: {names}"
        ));
    }
    if !undetected.is_empty() {
        let names = undetected.join(", ");
        note(&format!("note: these agents read the same copy too, if you use them: {names}"));
    }
}

/// Gives the flags that would reach the skills `left` in a folder that the command did not work in.
fn say_how_to_reach(left: &FolderResults, named_agents: &[Client]) {
    let folder = &left.folder;
    let path = folder.path.display();
    let names = left.names().collect::<Vec<_>>().join("`, `");
    let mut flags = format!("`--scope {}`", folder.scope.unwrap_or_default().name());
    if folder.clients.is_empty() && !named_agents.is_empty() {
        flags += " and no `--agent`";
    }
    note(&format!("note: {path} still has `{names}`; run this with {flags} to reach that"));
}

fn say_what_force_does(report: &Report, task: Task) {
    let mut conflicts = report.folders.iter().flat_map(FolderResults::conflicts);
    if conflicts.any(|conflict| yields_to_force(conflict, task)) {
        note(
            "note: `--force` overrides this for the skills that you name, and keeps the files that you added",
        );
    }
    if report.block_conflicts().any(|conflict| matches!(conflict, Conflict::Edited(_))) {
        note(
            "note: `install --agents-md --force` replaces an edited block, and `uninstall --force` removes it",
        );
    }
}

fn yields_to_force(conflict: &Conflict, task: Task) -> bool {
    match conflict {
        Conflict::InTheWay(_) | Conflict::Source => false,
        Conflict::Foreign => task == Task::Install,
        _ => true,
    }
}
