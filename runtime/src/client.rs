//! Where agent clients keep skills.

use std::env;
use std::path::{Path, PathBuf};

use crate::table::table;

table! {
    /// A convention for where skills are kept.
    // Where two have a skill of one name, the earlier row wins.
    pub enum Client: Convention {
        /// `.agents/skills`, which Codex, Cursor, Copilot, Gemini CLI and most others read.
        Agents => Convention { folder: ".agents", variable: None },
        /// `.claude/skills`, the only one that Claude Code reads.
        Claude => Convention { folder: ".claude", variable: Some("CLAUDE_CONFIG_DIR") },
    }
}

pub(crate) struct Convention {
    /// The folder that has `skills` in it, in a project and in the home directory.
    folder: &'static str,
    /// The environment variable that moves the one in the home directory.
    variable: Option<&'static str>,
}

impl Client {
    /// This client's skills directory in the project at `root`. See [`project_root`].
    #[must_use]
    pub fn project_dir(self, root: impl AsRef<Path>) -> PathBuf {
        root.as_ref().join(self.row().folder).join("skills")
    }

    /// This client's skills directory for the current user, if they have a home directory.
    /// `CLAUDE_CONFIG_DIR` moves Claude's.
    #[must_use]
    pub fn user_dir(self) -> Option<PathBuf> {
        // A relative path would move with the working directory.
        let moved = self.row().variable.and_then(env::var_os).map(PathBuf::from);
        match moved.filter(|dir| dir.is_absolute()) {
            Some(dir) => Some(dir.join("skills")),
            None => Some(self.project_dir(env::home_dir().filter(|home| home.is_absolute())?)),
        }
    }
}

/// The root of the git work tree that holds `dir`, or `dir` itself outside one.
#[must_use]
pub fn project_root(dir: impl AsRef<Path>) -> PathBuf {
    let dir = std::path::absolute(&dir).unwrap_or(dir.as_ref().into());
    dir.ancestors().find(|ancestor| ancestor.join(".git").exists()).unwrap_or(&dir).into()
}
