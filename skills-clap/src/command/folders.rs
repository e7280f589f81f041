//! Chooses the skills directories to work in.

use std::io;
use std::path::{Path, PathBuf};

use skills_runtime::{Client, project_root};

use super::arguments::Options;
use crate::program::Program;

/// More links in a row than this are a loop.
const MAX_LINKS: usize = 16;

/// A skills directory, with the agents that it was chosen for.
pub(super) struct Folder {
    pub path: PathBuf,
    pub clients: Vec<Client>,
}

/// Each distinct folder of the agents that were named, or else of those that are detected.
pub(super) fn choose(options: &Options, program: &Program) -> io::Result<Vec<Folder>> {
    if let Some(dir) = &options.dir {
        return Ok(vec![Folder { path: dir.clone(), clients: options.agents.clone() }]);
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
    Ok(folders)
}

fn add(folders: &mut Vec<Folder>, path: PathBuf) -> &mut Folder {
    let index = folders.iter().position(|folder| real(&folder.path) == real(&path));
    let index = index.unwrap_or_else(|| {
        let is_dangling = path.ancestors().any(|above| above.is_symlink() && !above.exists());
        folders.push(Folder {
            path: if is_dangling { real(&path) } else { path },
            clients: Vec::new(),
        });
        folders.len() - 1
    });
    &mut folders[index]
}

/// Where `path` leads, even if that does not exist yet. People link `.claude/skills` to `.agents/skills`.
pub(super) fn real(path: &Path) -> PathBuf {
    let step = |path: &PathBuf| {
        let next = path.ancestors().find_map(|above| {
            let target = above
                .canonicalize()
                .ok()
                .or_else(|| Some(above.parent()?.join(above.read_link().ok()?)))?;
            Some(target.components().chain(path.strip_prefix(above).ok()?.components()).collect())
        });
        next.filter(|next| next != path)
    };
    std::iter::successors(Some(path.to_owned()), step).take(MAX_LINKS).last().unwrap_or_default()
}
