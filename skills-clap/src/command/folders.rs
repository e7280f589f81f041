//! Chooses the skills directories to work in.

use std::cell::OnceCell;
use std::io;
use std::path::{Path, PathBuf};

use skills_runtime::{Client, Skill};
use skills_write::real_path;

use crate::program::Program;
use crate::scope::{Scope, dirs_read, reads};

/// A skills directory, with the agents that it was chosen for.
#[derive(Clone)]
pub(crate) struct Folder {
    pub path: PathBuf,
    /// The folder of `--dir` has no scope.
    pub scope: Option<Scope>,
    pub clients: Vec<Client>,
    /// Whether it is chosen only to remove the copies of the tool's old installer. Nothing is
    /// installed to it.
    pub is_only_cleared: bool,
    /// The agents that are likely to read it. Few commands need to know.
    readers: OnceCell<Vec<Client>>,
}

impl Folder {
    /// The folder of `--dir`.
    pub fn named(path: &Path, agents: &[Client]) -> Self {
        Self { clients: agents.into(), ..Self::new(path.into(), None) }
    }

    pub fn new(path: PathBuf, scope: Option<Scope>) -> Self {
        Self { path, scope, clients: Vec::new(), is_only_cleared: false, readers: OnceCell::new() }
    }

    /// The names of the agents that would offer `skill` to their models here, though it is for users only.
    pub fn agents_exposing(&self, skill: &Skill, program: &Program) -> Vec<&'static str> {
        if skill.is_model_invocable() {
            return Vec::new();
        }
        let readers = self.readers.get_or_init(|| self.find_readers(program));
        readers.iter().filter(|client| client.exposes(skill)).map(|client| client.name()).collect()
    }

    fn find_readers(&self, program: &Program) -> Vec<Client> {
        let Some(scope) = self.scope else { return self.clients.clone() };
        let mut chosen = program.installer(&self.path).installed_agents();
        chosen.extend(&self.clients);
        // With nothing chosen, or `universal`, the folder may be for any agent that reads it.
        let is_for_any = chosen.is_empty() || chosen.contains(&Client::Agents);
        let mut readers = Vec::new();
        for (client, places) in scope.places() {
            let is_likely_used = is_for_any || chosen.contains(&client) || client.is_detected();
            if client != Client::Agents && is_likely_used && reads(&places, &self.path) {
                readers.push(client);
            }
        }
        readers
    }
}

/// Every folder that one of the `named` agents reads, besides the one that it is installed to.
pub(super) fn also_read_by(named: &[Client]) -> Vec<Folder> {
    let mut folders = Vec::new();
    for scope in Scope::BOTH {
        for (_, places) in scope.places().iter().filter(|(client, _)| named.contains(client)) {
            for dir in &places.also_read {
                find_or_add(&mut folders, dir, scope);
            }
        }
    }
    folders
}

/// Each distinct folder in `scope` of the `named` agents, or else of those that are detected.
pub(super) fn choose(scope: Scope, named: &[Client], program: &Program) -> io::Result<Vec<Folder>> {
    let mut clients = if named.is_empty() { scope.detected() } else { named.into() };
    if clients.is_empty() {
        clients.push(Client::Agents);
    }
    let all_places = scope.places();
    let mut folders = Vec::new();
    for (client, places) in all_places.iter().filter(|(client, _)| clients.contains(client)) {
        let Some(dir) = &places.skills else {
            let name = client.name();
            let message = format!("there is no home directory, or `{name}` reads no skills there");
            return Err(io::Error::other(message));
        };
        find_or_add(&mut folders, dir, scope).clients.push(*client);
    }

    // What was once installed with `--agent`, or to an agent's older folder such as
    // `~/.codex/skills`, must not go stale. So the other folders with the tool's skills are added.
    for (client, places) in &all_places {
        for dir in dirs_read(places).filter(|dir| dir.is_dir()) {
            let is_older = all_places.iter().all(|(_, any)| any.skills.as_deref() != Some(dir));
            let may_work_in = named.is_empty() || (named.contains(client) && is_older);
            if !may_work_in || index_of(&folders, dir).is_some() {
                continue;
            }
            let installer = program.installer(dir);
            let folder = Folder::new(dir.into(), Some(scope));
            if installer.installed().is_ok_and(|names| !names.is_empty()) {
                folders.push(folder);
            } else if scope.has_own_folder(*client) && !installer.earlier_installs().is_empty() {
                // The new copies go to the agent's usual folder, so the older one is only cleared.
                let is_only_cleared = is_older && clients.contains(client);
                folders.push(Folder { is_only_cleared, ..folder });
            }
        }
    }
    Ok(folders)
}

/// Real paths are compared, since people link `.claude/skills` to `.agents/skills`.
fn index_of(folders: &[Folder], path: &Path) -> Option<usize> {
    folders.iter().position(|folder| real_path(&folder.path) == real_path(path))
}

fn find_or_add<'a>(folders: &'a mut Vec<Folder>, path: &Path, scope: Scope) -> &'a mut Folder {
    if let Some(index) = index_of(folders, path) {
        return &mut folders[index];
    }
    // A link may lead to a folder that does not exist yet, and then that is the one to make.
    let is_dangling = path.ancestors().any(|above| above.is_symlink() && !above.exists());
    let path = if is_dangling { real_path(path) } else { path.into() };
    let index = folders.len();
    folders.push(Folder::new(path, Some(scope)));
    &mut folders[index]
}
