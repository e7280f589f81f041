//! What a row of the table of clients says.

use std::env;
use std::path::PathBuf;

pub(crate) struct Convention {
    pub name: &'static str,
    /// What people type in place of `name`.
    pub alias: Option<&'static str>,
    /// The folder of a project that has `skills` in it, and others that the client reads too.
    pub project: &'static str,
    pub also_in_project: &'static [&'static str],
    /// The same for the user.
    pub user: Option<Place>,
    pub also_for_user: &'static [Place],
    /// Its usual file of instructions, in a project and for the user.
    pub project_instructions: &'static str,
    pub user_instructions: Option<Place>,
    /// If it has others: all of them, in groups. It reads only the first group that has a file.
    pub project_groups: &'static [&'static [&'static str]],
    pub user_groups: &'static [Place],
    /// Whether a file of a group counts in each folder from the working directory upward.
    pub reads_every_folder_above: bool,
    /// One of these exists where the client is installed.
    pub installed: [Option<Place>; 2],
    /// The client sets one of these variables for the commands that it runs.
    pub running: &'static [&'static str],
    pub user_only: UserOnly,
}

/// A client that reads the common folders.
pub(super) const COMMON: Convention = Convention {
    name: "",
    alias: None,
    project: ".agents",
    also_in_project: &[],
    user: Some(home(".agents")),
    also_for_user: &[],
    project_instructions: "AGENTS.md",
    user_instructions: None,
    project_groups: &[],
    user_groups: &[],
    reads_every_folder_above: false,
    installed: [None, None],
    running: &[],
    user_only: UserOnly::NotKnownToIgnore,
};

/// A client that reads the common folders, and keeps its `settings` elsewhere.
pub(super) const fn common(name: &'static str, settings: Place) -> Convention {
    Convention { name, installed: [Some(settings), None], ..COMMON }
}

/// A client that reads the user's skills from its settings folder, `user`.
pub(super) const fn split(name: &'static str, project: &'static str, user: Place) -> Convention {
    Convention { project, user: Some(user), ..common(name, user) }
}

/// A client whose `folder` has one name in a project and in the home directory.
pub(super) const fn own(name: &'static str, folder: &'static str) -> Convention {
    split(name, folder, home(folder))
}

/// What a client makes of `disable-model-invocation`.
pub(crate) enum UserOnly {
    NotKnownToIgnore,
    /// It goes by `agents/openai.yaml` alone, which the installer writes.
    PolicyFile,
    Ignored,
}

/// The path `below` in the folder that `variable` names, or else in `~/base`.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    variable: Option<&'static str>,
    base: &'static str,
    below: &'static str,
}

/// `~/base`.
pub(super) const fn home(base: &'static str) -> Place {
    Place { variable: None, base, below: "" }
}

/// The folder that `variable` names, or else `~/base`.
pub(super) const fn moved(variable: &'static str, base: &'static str) -> Place {
    Place { variable: Some(variable), base, below: "" }
}

/// The path `below` in the user's folder of settings.
pub(super) const fn config(below: &'static str) -> Place {
    moved("XDG_CONFIG_HOME", ".config").with(below)
}

impl Place {
    pub(super) const fn with(self, below: &'static str) -> Self {
        Self { below, ..self }
    }

    pub(super) fn path(&self) -> Option<PathBuf> {
        let base = self.base_path()?;
        Some(if self.below.is_empty() { base } else { base.join(self.below) })
    }

    /// A relative path does not count, since it would move with the working directory.
    fn base_path(&self) -> Option<PathBuf> {
        if let Some(dir) = self.variable.and_then(env::var_os).map(PathBuf::from)
            && dir.is_absolute()
        {
            return Some(dir);
        }
        let home = env::home_dir().filter(|dir| dir.is_absolute())?;
        Some(home.join(self.base))
    }
}
