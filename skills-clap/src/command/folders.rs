//! Chooses the skills directories to work in.

use std::io;
use std::path::PathBuf;

use skills_runtime::{Client, Skill, project_root};
use skills_write::real_path;

use super::arguments::Options;
use crate::program::Program;

/// A skills directory, with the agents that it was chosen for.
pub(super) struct Folder {
    pub path: PathBuf,
    pub clients: Vec<Client>,
    /// Those, and the others that are likely to read it.
    readers: Vec<Client>,
}

impl Folder {
    /// The names of the agents that would offer `skill` to their models here, though it is for users only.
    pub fn exposing(&self, skill: &Skill) -> Vec<&'static str> {
        self.readers
            .iter()
            .filter(|client| client.exposes(skill))
            .map(|client| client.name())
            .collect()
    }
}

/// Each distinct folder of the agents that were named, or else of those that are detected.
pub(super) fn choose(options: &Options, program: &Program) -> io::Result<Vec<Folder>> {
    if let Some(dir) = &options.dir {
        let clients = options.agents.clone();
        return Ok(vec![Folder { path: dir.clone(), readers: clients.clone(), clients }]);
    }
    let root = project_root(".");
    let dir_of = |client: Client| match options.for_user {
        true => client.user_dir().ok_or_else(|| io::Error::other("there is no home directory")),
        false => Ok(client.project_dir(&root)),
    };
    let mut clients = options.agents.clone();
    if clients.is_empty() {
        clients.extend(Client::all().filter(|client| client.is_detected()));
    }
    if clients.is_empty() {
        clients.push(Client::Agents);
    }
    let mut folders = Vec::new();
    for client in clients {
        add(&mut folders, dir_of(client)?).clients.push(client);
    }
    // What was once installed with `--agent` must not be left to go stale.
    if options.agents.is_empty() {
        for dir in Client::all().filter_map(|client| dir_of(client).ok()) {
            if program.installer(&dir).installed().is_ok_and(|names| !names.is_empty()) {
                add(&mut folders, dir);
            }
        }
    }
    for Folder { path, clients, readers } in &mut folders {
        let reads_it =
            |client: &Client| dir_of(*client).is_ok_and(|own| real_path(&own) == real_path(path));
        // The common folder stands for every agent that reads it.
        let is_likely = |client: &Client| {
            clients.contains(client) || clients.contains(&Client::Agents) || client.is_detected()
        };
        readers.extend(
            Client::all().filter(|client| {
                *client != Client::Agents && reads_it(client) && is_likely(client)
            }),
        );
    }
    Ok(folders)
}

/// People link `.claude/skills` to `.agents/skills`, even before that exists.
fn add(folders: &mut Vec<Folder>, path: PathBuf) -> &mut Folder {
    let index = folders.iter().position(|folder| real_path(&folder.path) == real_path(&path));
    let index = index.unwrap_or_else(|| {
        let is_dangling = path.ancestors().any(|above| above.is_symlink() && !above.exists());
        folders.push(Folder {
            path: if is_dangling { real_path(&path) } else { path },
            clients: Vec::new(),
            readers: Vec::new(),
        });
        folders.len() - 1
    });
    &mut folders[index]
}
