//! Finds a client's folders on this machine.

use std::env;
use std::path::{Path, PathBuf};

use skills_core::spec::DISABLE_MODEL_INVOCATION;
use skills_core::value::parse_flag;

use super::convention::{Place, UserOnly};
use super::rows::Client;
use crate::skill::Skill;

/// What a client reads in one project, or for the user.
pub struct Places {
    /// The skills directory to install to.
    pub skills: Option<PathBuf>,
    /// Its other skills directories.
    pub also_read: Vec<PathBuf>,
    /// Its usual file of instructions, where that is known.
    pub instructions: Option<PathBuf>,
    /// If it has other such files: all of them, in groups. It reads only the first group that has one.
    pub instruction_groups: Vec<Vec<PathBuf>>,
    /// The folders in which the first file of each group counts too.
    pub other_folders: Vec<PathBuf>,
}

impl Places {
    /// In the project at `root`.
    pub fn in_project(client: Client, root: &Path) -> Self {
        let row = client.row();
        let also_read = row.also_in_project.iter().map(|dir| root.join(dir));
        let in_root = |group: &&[&str]| group.iter().map(|file| root.join(file)).collect();
        let mut other_folders = Vec::new();
        if row.reads_every_folder_above {
            let here = env::current_dir().unwrap_or(root.into());
            other_folders.extend(here.ancestors().filter(|dir| *dir != root).map(PathBuf::from));
        }
        Self {
            instruction_groups: row.project_groups.iter().map(in_root).collect(),
            other_folders,
            skills: Some(client.project_dir(root)),
            also_read: also_read.map(|dir| dir.join("skills")).collect(),
            instructions: Some(root.join(row.project_instructions)),
        }
    }

    /// For the current user.
    pub fn for_user(client: Client) -> Self {
        let row = client.row();
        let also_read = row.also_for_user.iter().filter_map(Place::path);
        let grouped = row.user_groups.iter().filter_map(Place::path);
        Self {
            instruction_groups: grouped.map(|file| vec![file]).collect(),
            other_folders: Vec::new(),
            skills: client.user_dir(),
            also_read: also_read.map(|dir| dir.join("skills")).collect(),
            instructions: row.user_instructions.and_then(|file| file.path()),
        }
    }
}

impl Client {
    /// Every client.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Self::ALL.iter().copied()
    }

    /// The name that `npx skills` gives it, such as `claude-code`.
    #[must_use]
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// This client's skills directory in the project at `root`. See [`project_root`].
    #[must_use]
    pub fn project_dir(self, root: impl AsRef<Path>) -> PathBuf {
        root.as_ref().join(self.row().project).join("skills")
    }

    /// This client's skills directory for the current user, if it has one and they have a home
    /// directory. A variable that moves the client's other files, such as `CLAUDE_CONFIG_DIR`,
    /// `COPILOT_HOME` or `XDG_CONFIG_HOME`, moves this too.
    #[must_use]
    pub fn user_dir(self) -> Option<PathBuf> {
        Some(self.row().user?.path()?.join("skills"))
    }

    /// Whether the user has this client's settings folder, or the client is running this program.
    #[must_use]
    pub fn is_detected(self) -> bool {
        self.is_running() || self.is_installed()
    }

    fn is_running(self) -> bool {
        let mut values = self.row().running.iter().filter_map(env::var_os);
        values.any(|value| !value.is_empty())
    }

    fn is_installed(self) -> bool {
        let places = self.row().installed.iter().flatten();
        places.filter_map(Place::path).any(|folder| folder.exists())
    }

    /// Whether `skill` is for users only, and this client would offer it to its model once it is installed.
    #[must_use]
    pub fn exposes(self, skill: &Skill) -> bool {
        if skill.is_model_invocable() {
            return false;
        }
        match self.row().user_only {
            // The skill may be hidden only by Codex's file, or by a flag in the wrong place.
            UserOnly::NotKnownToIgnore => !is_hidden_by_frontmatter(skill),
            UserOnly::PolicyFile => false,
            UserOnly::Ignored => true,
        }
    }
}

fn is_hidden_by_frontmatter(skill: &Skill) -> bool {
    let Some(flag) = skill.frontmatter().get(DISABLE_MODEL_INVOCATION) else { return false };
    flag.as_str().and_then(parse_flag) == Some(true)
}

/// The root of the git work tree that holds `dir`, or `dir` itself outside one.
#[must_use]
pub fn project_root(dir: impl AsRef<Path>) -> PathBuf {
    let dir = std::path::absolute(&dir).unwrap_or(dir.as_ref().into());
    let root = dir.ancestors().find(|ancestor| ancestor.join(".git").exists());
    root.unwrap_or(&dir).into()
}
