//! Where agent clients keep skills.

use std::env;
use std::path::{Path, PathBuf};

use skills_core::spec::DISABLE_MODEL_INVOCATION;
use skills_core::value::parse_flag;

use crate::skill::Skill;
use crate::table::table;

table! {
    /// An agent that reads skills from disk. Several share one folder.
    pub enum Client: Convention {
        /// No one agent, but `.agents/skills`, which most of them read.
        Agents => Convention { name: "universal", ..USUAL },
        /// Claude Code, which reads only `.claude/skills`.
        Claude => Convention {
            name: "claude-code",
            project: ".claude",
            user: CLAUDE_HOME,
            installed: &[CLAUDE_HOME],
            running: &["CLAUDECODE"],
            ..USUAL
        },
        /// OpenAI's Codex.
        Codex => Convention {
            name: "codex",
            installed: &[moved("CODEX_HOME", ".codex", ""), home("/etc/codex")],
            running: &["CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_CI"],
            user_only: UserOnly::PolicyFile,
            ..USUAL
        },
        /// Gemini CLI.
        Gemini => Convention {
            name: "gemini-cli",
            user: moved("GEMINI_CLI_HOME", "", ".agents"),
            installed: &[moved("GEMINI_CLI_HOME", "", ".gemini")],
            running: &["GEMINI_CLI"],
            user_only: UserOnly::Ignored,
            ..USUAL
        },
        /// Cursor.
        Cursor => Convention {
            name: "cursor",
            user: home(".cursor"),
            installed: &[home(".cursor")],
            running: &["CURSOR_AGENT", "CURSOR_TRACE_ID"],
            ..USUAL
        },
        /// GitHub Copilot.
        Copilot => Convention {
            name: "github-copilot",
            user: home(".copilot"),
            installed: &[home(".copilot")],
            running: &["COPILOT_MODEL"],
            ..USUAL
        },
        /// opencode.
        Opencode => Convention {
            name: "opencode",
            user: config("opencode"),
            installed: &[config("opencode")],
            running: &["OPENCODE_CLIENT"],
            ..USUAL
        },
        /// Google's Antigravity.
        Antigravity => Convention {
            name: "antigravity",
            user: home(".gemini/antigravity"),
            installed: &[home(".gemini/antigravity")],
            running: &["ANTIGRAVITY_AGENT"],
            ..USUAL
        },
        /// Windsurf.
        Windsurf => Convention {
            name: "windsurf",
            project: ".windsurf",
            user: home(".codeium/windsurf"),
            installed: &[home(".codeium/windsurf")],
            ..USUAL
        },
        /// Cline.
        Cline => Convention { name: "cline", installed: &[home(".cline")], ..USUAL },
        /// Amp.
        Amp => Convention {
            name: "amp",
            user: config("agents"),
            installed: &[config("amp")],
            ..USUAL
        },
        /// goose.
        Goose => Convention { name: "goose", installed: &[config("goose")], ..USUAL },
        /// Kiro.
        Kiro => Convention {
            name: "kiro-cli",
            project: ".kiro",
            user: home(".kiro"),
            installed: &[home(".kiro")],
            ..USUAL
        },
    }
}

pub(crate) struct Convention {
    name: &'static str,
    /// The folder of a project that has `skills` in it.
    project: &'static str,
    /// The user's own folder that has `skills` in it.
    user: Place,
    /// One of these exists where the client is installed.
    installed: &'static [Place],
    /// The client sets one of these variables for the commands that it runs.
    running: &'static [&'static str],
    user_only: UserOnly,
}

const USUAL: Convention = Convention {
    name: "",
    project: ".agents",
    user: home(".agents"),
    installed: &[],
    running: &[],
    user_only: UserOnly::NotKnownToIgnore,
};
const CLAUDE_HOME: Place = moved("CLAUDE_CONFIG_DIR", ".claude", "");

/// What a client makes of `disable-model-invocation`.
enum UserOnly {
    NotKnownToIgnore,
    /// It goes by `agents/openai.yaml` alone, which the installer writes.
    PolicyFile,
    Ignored,
}

/// The folder `below` in the one that `variable` names, or else in `~/base`.
struct Place {
    variable: Option<&'static str>,
    base: &'static str,
    below: &'static str,
}

const fn home(base: &'static str) -> Place {
    Place { variable: None, base, below: "" }
}

const fn moved(variable: &'static str, base: &'static str, below: &'static str) -> Place {
    Place { variable: Some(variable), base, below }
}

const fn config(below: &'static str) -> Place {
    moved("XDG_CONFIG_HOME", ".config", below)
}

impl Place {
    fn path(&self) -> Option<PathBuf> {
        // A relative path would move with the working directory.
        let is_absolute = |dir: &PathBuf| dir.is_absolute();
        let moved = self.variable.and_then(env::var_os).map(PathBuf::from).filter(is_absolute);
        let base = moved.or_else(|| Some(env::home_dir().filter(is_absolute)?.join(self.base)));
        Some(base?.join(self.below))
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

    /// This client's skills directory for the current user, if they have a home directory.
    /// `CLAUDE_CONFIG_DIR`, `GEMINI_CLI_HOME` and `XDG_CONFIG_HOME` move it, as they move the
    /// client's other files.
    #[must_use]
    pub fn user_dir(self) -> Option<PathBuf> {
        Some(self.row().user.path()?.join("skills"))
    }

    /// Whether the user has this client's settings folder, or the client is running this program.
    #[must_use]
    pub fn is_detected(self) -> bool {
        let Convention { installed, running, .. } = self.row();
        running.iter().filter_map(env::var_os).any(|value| !value.is_empty())
            || installed.iter().filter_map(Place::path).any(|folder| folder.exists())
    }

    /// Whether `skill` is for users only, and this client would offer it to its model once it is installed.
    #[must_use]
    pub fn exposes(self, skill: &Skill) -> bool {
        let flag = skill.frontmatter().get(DISABLE_MODEL_INVOCATION).and_then(|flag| flag.as_str());
        !skill.is_model_invocable()
            && match self.row().user_only {
                // The skill may be hidden only by Codex's file, or by a flag in the wrong place.
                UserOnly::NotKnownToIgnore => flag.and_then(parse_flag) != Some(true),
                UserOnly::PolicyFile => false,
                UserOnly::Ignored => true,
            }
    }
}

/// The root of the git work tree that holds `dir`, or `dir` itself outside one.
#[must_use]
pub fn project_root(dir: impl AsRef<Path>) -> PathBuf {
    let dir = std::path::absolute(&dir).unwrap_or(dir.as_ref().into());
    dir.ancestors().find(|ancestor| ancestor.join(".git").exists()).unwrap_or(&dir).into()
}
