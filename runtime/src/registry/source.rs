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
    pub(crate) namespace: Option<String>,
    pub(crate) shared: Vec<PathBuf>,
    pub(crate) follows_outside_links: bool,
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

    /// A folder of the user's skills that is the host's own, such as `~/.my-agent/skills`. It ranks
    /// as [`user`](Self::user) does, and does not have to exist.
    pub fn user_dir(path: impl AsRef<Path>) -> Self {
        Self::new([path.as_ref().into()], Origin::User)
    }

    /// A folder of a project's skills that is the host's own, such as `.my-agent/skills`. It ranks
    /// as [`project`](Self::project) does, and does not have to exist.
    pub fn project_dir(path: impl AsRef<Path>, trust: Trust) -> Self {
        Self { trust, ..Self::new([path.as_ref().into()], Origin::Project) }
    }

    /// Names its skills `NAMESPACE:NAME`, as those of a plugin are. A namespace follows the rules
    /// for a skill's name, and loading fails if it does not.
    pub fn with_namespace(self, namespace: impl Into<String>) -> Self {
        Self { namespace: Some(namespace.into()), ..self }
    }

    /// Lets the model read these files outside any skill, as the `shared` setting does.
    pub fn with_shared(mut self, files: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.shared.extend(files.into_iter().map(|file| absolute(file.as_ref().into())));
        self
    }

    /// Follows links that lead out of the source, as Nix makes one for each file. The model can
    /// then read whatever such a link leads to, so use it only for folders that the user controls.
    pub fn with_outside_links(self) -> Self {
        Self { follows_outside_links: true, ..self }
    }

    /// Refuses to load or reload while any finding would fail a build.
    pub fn strict(self) -> Self {
        Self { is_strict: true, ..self }
    }

    fn new(dirs: impl IntoIterator<Item = PathBuf>, origin: Origin) -> Self {
        Self {
            dirs: dirs.into_iter().map(absolute).collect(),
            origin,
            trust: Trust::Trusted,
            is_strict: false,
            namespace: None,
            shared: Vec::new(),
            follows_outside_links: false,
        }
    }

    pub(crate) fn is_same_place_as(&self, other: &Self) -> bool {
        self.dirs == other.dirs && self.origin == other.origin
    }

    /// Of two skills with one name, the one from the source of higher rank wins.
    pub(crate) fn rank(&self) -> u8 {
        match self.origin {
            Origin::Project => 2,
            Origin::User => 1,
            _ => 0,
        }
    }
}

/// Paths are kept absolute, so that a reload does not depend on the working directory.
fn absolute(path: PathBuf) -> PathBuf {
    std::path::absolute(&path).unwrap_or(path)
}

/// The clients whose folders are read, the weakest first.
fn clients() -> impl Iterator<Item = Client> {
    [Client::Claude, Client::Agents].into_iter()
}
