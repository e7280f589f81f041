//! The places on disk that a registry remembers, and which skills there the program installed itself.

use std::path::{Path, PathBuf};

use semver::Version;

use crate::client::Client;
use crate::skill::{Origin, Skill, Skills};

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

/// A source, and the skills that it had when it was last read.
pub(crate) struct LoadedSource {
    pub source: Source,
    pub skills: Vec<DiskSkill>,
}

/// A skill that was read from disk.
pub(crate) struct DiskSkill {
    pub skill: Skill,
    /// `None` if no tool installed it, or somebody has changed it since.
    pub installed_by: Option<InstallingTool>,
}

/// The tool that an install record names.
pub(crate) struct InstallingTool {
    pub name: String,
    pub version: Option<Version>,
}

impl DiskSkill {
    /// Whether it is only a copy of what this program embeds, or did in an earlier version.
    pub fn is_own_copy(&self, embedded: &[Skills]) -> bool {
        self.installed_by.as_ref().is_some_and(|tool| tool.is_this_program(embedded))
    }
}

impl InstallingTool {
    /// Whether it is the program that has the `embedded` sets, at this version or an earlier one.
    pub fn is_this_program(&self, embedded: &[Skills]) -> bool {
        let of_package = embedded.iter().find(|set| set.package_name == Some(&self.name));
        match of_package {
            Some(set) => !self.is_newer_than(set),
            None => self.is_this_binary() && embedded.iter().any(|set| !self.is_newer_than(set)),
        }
    }

    fn is_this_binary(&self) -> bool {
        let binary = std::env::current_exe().unwrap_or_default();
        binary.file_stem().is_some_and(|name| name == &*self.name)
    }

    fn is_newer_than(&self, set: &Skills) -> bool {
        let own = set.package_version.and_then(|version| Version::parse(version).ok());
        match (&self.version, own) {
            (Some(installed), Some(own)) => installed.cmp_precedence(&own).is_gt(),
            _ => false,
        }
    }
}
