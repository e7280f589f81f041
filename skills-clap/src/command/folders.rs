//! Chooses the skills directories to work in.

use std::io;
use std::path::{Path, PathBuf};

use skills_runtime::__private::earlier_installs;
use skills_runtime::{Client, Skill};
use skills_write::real_path;

use crate::program::Program;
use crate::scope::{Scope, dirs_read};

/// A skills directory, with the agents that it was chosen for.
pub(super) struct Folder {
    pub path: PathBuf,
    /// `None` for that of `--dir`.
    pub scope: Option<Scope>,
    pub clients: Vec<Client>,
    /// Whether it is here only for the copies of the tool's old installer. Nothing is installed to it.
    pub is_only_cleared: bool,
    /// Its `clients`, and the others that are likely to read it.
    readers: Vec<Client>,
}

impl Folder {
    /// The folder of `--dir`.
    pub fn named(path: &Path, agents: &[Client]) -> Self {
        Self { clients: agents.into(), readers: agents.into(), ..Self::new(path.into(), None) }
    }

    fn new(path: PathBuf, scope: Option<Scope>) -> Self {
        Self { path, scope, clients: Vec::new(), is_only_cleared: false, readers: Vec::new() }
    }

    /// The names of the agents that would offer `skill` to their models here, though it is for users only.
    pub fn exposing(&self, skill: &Skill) -> Vec<&'static str> {
        let exposing = self.readers.iter().filter(|client| client.exposes(skill));
        exposing.map(|client| client.name()).collect()
    }
}

/// The agents that the user seems to have.
pub(super) fn detected(scope: Scope) -> Vec<Client> {
    Client::all().filter(|client| client.is_detected() && has_own_folder(*client, scope)).collect()
}

/// A few agents read a project's `skills/` or `data/skills/`, which in most projects is not theirs.
fn has_own_folder(client: Client, scope: Scope) -> bool {
    scope == Scope::User || client.project_dir("").to_string_lossy().starts_with('.')
}

/// Every folder that one of the `named` agents reads, besides the one that it is installed to.
pub(super) fn also_read_by(named: &[Client]) -> Vec<Folder> {
    let mut folders = Vec::new();
    for scope in Scope::BOTH {
        for (_, places) in scope.places().iter().filter(|(client, _)| named.contains(client)) {
            for dir in &places.also_read {
                add(&mut folders, dir, scope);
            }
        }
    }
    folders
}

/// Each distinct folder in `scope` of the `named` agents, or else of those that are detected.
pub(super) fn choose(scope: Scope, named: &[Client], program: &Program) -> io::Result<Vec<Folder>> {
    let mut clients = if named.is_empty() { detected(scope) } else { named.into() };
    if clients.is_empty() {
        clients.push(Client::Agents);
    }
    let all = scope.places();
    let mut folders = Vec::new();
    for (client, places) in all.iter().filter(|(client, _)| clients.contains(client)) {
        let dir = places.skills.as_deref().ok_or_else(|| {
            let name = client.name();
            io::Error::other(format!(
                "there is no home directory, or `{name}` reads no skills there"
            ))
        })?;
        add(&mut folders, dir, scope).clients.push(*client);
    }

    // What was once installed with `--agent`, or to an agent's older folder, must not go stale.
    let main_dirs: Vec<_> = all.iter().filter_map(|(_, places)| places.skills.as_deref()).collect();
    for (client, places) in &all {
        for dir in dirs_read(places).filter(|dir| dir.is_dir()) {
            let is_main = main_dirs.contains(&dir);
            let is_known = folders.iter().any(|folder| real_path(&folder.path) == real_path(dir));
            let is_in_reach = named.is_empty() || (named.contains(client) && !is_main);
            if is_known || !is_in_reach {
                continue;
            }
            let installer = program.installer(dir);
            if installer.installed().is_ok_and(|names| !names.is_empty()) {
                add(&mut folders, dir, scope);
            } else if has_own_folder(*client, scope) && !earlier_installs(&installer).is_empty() {
                // An agent that is not getting a new copy elsewhere keeps one here.
                add(&mut folders, dir, scope).is_only_cleared =
                    !is_main && clients.contains(client);
            }
        }
    }

    for Folder { path, clients, readers, .. } in &mut folders {
        let real = real_path(path);
        for (client, places) in all.iter().filter(|(client, _)| *client != Client::Agents) {
            // The common folder stands for every agent that reads it.
            let is_likely = clients.contains(client)
                || clients.contains(&Client::Agents)
                || client.is_detected();
            if is_likely && dirs_read(places).any(|dir| real_path(dir) == real) {
                readers.push(*client);
            }
        }
    }
    Ok(folders)
}

/// People link `.claude/skills` to `.agents/skills`, even before that exists.
fn add<'a>(folders: &'a mut Vec<Folder>, path: &Path, scope: Scope) -> &'a mut Folder {
    let index = folders.iter().position(|folder| real_path(&folder.path) == real_path(path));
    let index = index.unwrap_or_else(|| {
        let is_dangling = path.ancestors().any(|above| above.is_symlink() && !above.exists());
        folders.push(Folder::new(
            if is_dangling { real_path(path) } else { path.into() },
            Some(scope),
        ));
        folders.len() - 1
    });
    &mut folders[index]
}
