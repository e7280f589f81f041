//! Places on disk that a registry remembers.

use std::path::{Path, PathBuf};

use crate::client::Client;
use crate::skill::Origin;

/// Whether the user trusts a project. Its skills are instructions, from whoever wrote the project.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trust {
    /// Load its skills.
    Trusted,
    /// Load none, and report any skills directory that it has.
    Untrusted,
}

/// Somewhere on disk to [load](crate::Registry::load) skills from.
#[derive(Clone, Debug)]
#[must_use]
pub struct Source {
    pub(crate) dirs: Vec<PathBuf>,
    pub(crate) origin: Origin,
    pub(crate) trust: Trust,
    pub(crate) is_strict: bool,
}

impl Source {
    /// One skill's folder or `SKILL.md`, or a parent folder of skills.
    pub fn dir(path: impl AsRef<Path>) -> Self {
        Self::new([path.as_ref().into()], Origin::Directory)
    }

    /// The current user's `.agents/skills` and `.claude/skills`. Neither has to exist.
    pub fn user() -> Self {
        Self::new(clients().filter_map(Client::user_dir), Origin::User)
    }

    /// As [`user`](Self::user), for the user whose home directory is `home`.
    pub fn user_in(home: impl AsRef<Path>) -> Self {
        Self::new(clients().map(|client| client.project_dir(&home)), Origin::User)
    }

    /// `.agents/skills` and `.claude/skills` in the project at `root`. Neither has to exist.
    pub fn project(root: impl AsRef<Path>, trust: Trust) -> Self {
        Self {
            trust,
            ..Self::new(clients().map(|client| client.project_dir(&root)), Origin::Project)
        }
    }

    /// Refuses to load or reload while any finding would fail a build.
    pub fn strict(self) -> Self {
        Self { is_strict: true, ..self }
    }

    fn new(dirs: impl IntoIterator<Item = PathBuf>, origin: Origin) -> Self {
        // Absolute, so that a reload does not depend on the working directory.
        let dirs = dirs.into_iter().map(|dir| std::path::absolute(&dir).unwrap_or(dir)).collect();
        Self { dirs, origin, trust: Trust::Trusted, is_strict: false }
    }

    pub(crate) fn rank(&self) -> u8 {
        match self.origin {
            Origin::Project => 2,
            Origin::User => 1,
            _ => 0,
        }
    }
}

/// The weakest first.
fn clients() -> impl Iterator<Item = Client> {
    [Client::Claude, Client::Agents].into_iter()
}
