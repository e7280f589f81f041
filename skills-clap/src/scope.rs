//! The two places that skills are installed in.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use skills_runtime::__private::Places;
use skills_runtime::{Client, project_root};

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

    /// Every skills directory that some client reads in this scope.
    pub(crate) fn all_dirs(self) -> BTreeSet<PathBuf> {
        let places = self.places();
        places.iter().flat_map(|(_, places)| dirs_read(places)).map(PathBuf::from).collect()
    }
}

/// All the skills directories among one client's `places`.
pub(crate) fn dirs_read(places: &Places) -> impl Iterator<Item = &Path> {
    places.skills.iter().chain(&places.also_read).map(PathBuf::as_path)
}
