//! Chooses the skills directories to work in.

use std::cell::OnceCell;
use std::io;
use std::path::{Path, PathBuf};

use skills_runtime::__private::{Places, agents_of, earlier_installs};
use skills_runtime::{Client, Skill};
use skills_write::real_path;

use crate::program::Program;
use crate::scope::{Scope, dirs_read};

/// A skills directory, with the agents that it was chosen for.
#[derive(Clone)]
pub(crate) struct AgentFolder {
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

impl AgentFolder {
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
        let installer = program.installer(&self.path);
        let mut chosen = agents_of(&installer, &installer.installed().unwrap_or_default());
        chosen.extend(&self.clients);
        // Where nothing says whom the folder is for, it may be for any agent that reads it.
        if chosen.is_empty() {
            chosen.push(Client::Agents);
        }
        scope.readers(&self.path, &chosen)
    }
}

/// Every folder that one of the `named` agents reads, besides the one that it is installed to.
pub(super) fn also_read_by(named: &[Client]) -> Vec<AgentFolder> {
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
pub(super) fn choose(
    scope: Scope,
    named: &[Client],
    program: &Program,
) -> io::Result<Vec<AgentFolder>> {
    let mut clients = if named.is_empty() { scope.detected() } else { named.into() };
    if clients.is_empty() {
        clients.push(Client::Agents);
    }
    let chooser = FolderChooser { scope, named, clients, all_places: scope.places() };
    let mut folders = chooser.install_folders()?;
    chooser.add_folders_with_copies(&mut folders, program);
    Ok(folders)
}

struct FolderChooser<'a> {
    scope: Scope,
    /// The agents of `--agent`.
    named: &'a [Client],
    /// The agents to work for, whether named or detected.
    clients: Vec<Client>,
    all_places: Vec<(Client, Places)>,
}

impl FolderChooser<'_> {
    /// The folders that the chosen agents' skills are installed to.
    fn install_folders(&self) -> io::Result<Vec<AgentFolder>> {
        let mut folders = Vec::new();
        for (client, places) in &self.all_places {
            if !self.clients.contains(client) {
                continue;
            }
            let Some(dir) = &places.skills else {
                let name = client.name();
                return Err(io::Error::other(format!(
                    "there is no home directory, or `{name}` reads no skills there"
                )));
            };
            find_or_add(&mut folders, dir, self.scope).clients.push(*client);
        }
        Ok(folders)
    }

    /// Adds the other folders that have the tool's skills. What was once installed with `--agent`,
    /// or to an agent's older folder, must not go stale.
    fn add_folders_with_copies(&self, folders: &mut Vec<AgentFolder>, program: &Program) {
        for (client, places) in &self.all_places {
            for dir in dirs_read(places).filter(|dir| dir.is_dir()) {
                let is_known = index_of(folders, dir).is_some();
                if !is_known && self.may_work_in(dir, *client) {
                    folders.extend(self.folder_with_copies(dir, *client, program));
                }
            }
        }
    }

    /// The folder at `dir`, which `reader` reads, if it has any of the tool's skills.
    fn folder_with_copies(
        &self,
        dir: &Path,
        reader: Client,
        program: &Program,
    ) -> Option<AgentFolder> {
        let installer = program.installer(dir);
        let mut folder = AgentFolder::new(dir.into(), Some(self.scope));
        if installer.installed().is_ok_and(|names| !names.is_empty()) {
            return Some(folder);
        }
        if self.scope.has_own_folder(reader) && !earlier_installs(&installer).is_empty() {
            let gets_new_copies = self.clients.contains(&reader);
            let is_older_folder = !self.is_any_agents_install_folder(dir);
            // The new copies go to the agent's usual folder, so the older one is only cleared.
            folder.is_only_cleared = gets_new_copies && is_older_folder;
            return Some(folder);
        }
        None
    }

    /// With `--agent`, only the older folders of the named agents are added. `reader` reads `dir`.
    fn may_work_in(&self, dir: &Path, reader: Client) -> bool {
        self.named.is_empty()
            || (self.named.contains(&reader) && !self.is_any_agents_install_folder(dir))
    }

    fn is_any_agents_install_folder(&self, dir: &Path) -> bool {
        self.all_places.iter().any(|(_, places)| places.skills.as_deref() == Some(dir))
    }
}

/// Real paths are compared, since people link `.claude/skills` to `.agents/skills`.
fn index_of(folders: &[AgentFolder], path: &Path) -> Option<usize> {
    folders.iter().position(|folder| real_path(&folder.path) == real_path(path))
}

fn find_or_add<'a>(
    folders: &'a mut Vec<AgentFolder>,
    path: &Path,
    scope: Scope,
) -> &'a mut AgentFolder {
    if let Some(index) = index_of(folders, path) {
        return &mut folders[index];
    }
    // A link may lead to a folder that does not exist yet, and then that is the one to make.
    let is_dangling = path.ancestors().any(|above| above.is_symlink() && !above.exists());
    let path = if is_dangling { real_path(path) } else { path.into() };
    let index = folders.len();
    folders.push(AgentFolder::new(path, Some(scope)));
    &mut folders[index]
}
