//! Where agent clients keep skills.

use std::env;
use std::path::{Path, PathBuf};

/// A convention for where skills are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Client {
    /// `.agents/skills`, which Codex, Cursor, Copilot, Gemini CLI and most others read.
    Agents,
    /// `.claude/skills`, the only one that Claude Code reads.
    Claude,
}

impl Client {
    /// This client's skills directory in the project at `root`. See [`project_root`].
    #[must_use]
    pub fn project_dir(self, root: impl AsRef<Path>) -> PathBuf {
        let own = match self {
            Self::Agents => ".agents",
            Self::Claude => ".claude",
        };
        root.as_ref().join(own).join("skills")
    }

    /// This client's skills directory for the current user, if they have a home directory.
    /// `CLAUDE_CONFIG_DIR` moves Claude's.
    #[must_use]
    pub fn user_dir(self) -> Option<PathBuf> {
        match absolute_variable("CLAUDE_CONFIG_DIR") {
            Some(config) if self == Self::Claude => Some(config.join("skills")),
            _ => Some(self.project_dir(home()?)),
        }
    }
}

/// The root of the git work tree that holds `dir`, or `dir` itself outside one.
#[must_use]
pub fn project_root(dir: impl AsRef<Path>) -> PathBuf {
    let dir = std::path::absolute(&dir).unwrap_or(dir.as_ref().into());
    dir.ancestors().find(|ancestor| ancestor.join(".git").exists()).unwrap_or(&dir).into()
}

pub(crate) fn home() -> Option<PathBuf> {
    env::home_dir().filter(|home| home.is_absolute())
}

/// A path from the environment. A relative one would move with the working directory.
pub(crate) fn absolute_variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute())
}
