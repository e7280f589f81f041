//! The two places that skills are installed in.

use std::path::{Path, PathBuf};

use skills_runtime::__private::Places;
use skills_runtime::{Client, project_root};
use skills_write::real_path;

/// Whom an install is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Scope {
    /// Everyone who works on this project. It goes to the root of the git work tree.
    #[default]
    Project,
    /// This user, in every project. It goes to the home directory.
    User,
}

impl Scope {
    pub(crate) const BOTH: [Self; 2] = [Self::Project, Self::User];

    /// What `--scope` calls it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Project => "project",
            Self::User => "user",
        }
    }

    pub(crate) fn other(self) -> Self {
        match self {
            Self::Project => Self::User,
            Self::User => Self::Project,
        }
    }

    /// Each client, with what it reads in this scope.
    pub(crate) fn places(self) -> Vec<(Client, Places)> {
        let root = project_root(".");
        let with_places = |client| match self {
            Self::Project => (client, Places::in_project(client, &root)),
            Self::User => (client, Places::for_user(client)),
        };
        Client::all().map(with_places).collect()
    }

    /// The agents that the user seems to have.
    pub(crate) fn detected(self) -> Vec<Client> {
        Client::all()
            .filter(|client| client.is_detected() && self.has_own_folder(*client))
            .collect()
    }

    /// A few agents read a project's `skills/` or `data/skills/`, which in most projects is not theirs.
    pub(crate) fn has_own_folder(self, client: Client) -> bool {
        self == Self::User || client.project_dir("").to_string_lossy().starts_with('.')
    }
}

/// All the skills directories among one client's `places`.
pub(crate) fn dirs_read(places: &Places) -> impl Iterator<Item = &Path> {
    places.skills.iter().chain(&places.also_read).map(PathBuf::as_path)
}

/// Whether the client with these `places` reads the skills directory `dir`, by whatever link.
pub(crate) fn reads(places: &Places, dir: &Path) -> bool {
    let real = real_path(dir);
    dirs_read(places).any(|own| real_path(own) == real)
}
