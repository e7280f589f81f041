//! Where agent clients keep skills: the table of clients, and their folders on this machine.

use std::env;
use std::path::{Path, PathBuf};

use skills_core::spec::DISABLE_MODEL_INVOCATION;
use skills_core::value::parse_flag;

use crate::skill::Skill;

// Names and folders are those of `npx skills` 1.7.4, unless a row says why not.
const CLAUDE_HOME: Place = moved("CLAUDE_CONFIG_DIR", ".claude");
const CODEX_HOME: Place = moved("CODEX_HOME", ".codex");
const COPILOT_HOME: Place = moved("COPILOT_HOME", ".copilot");
const GEMINI_HOME: Place = moved("GEMINI_CLI_HOME", "");
/// Its command reads only this folder: google-antigravity/antigravity-cli#103.
const ANTIGRAVITY: Convention = Convention {
    user_instructions: Some(home(".gemini/GEMINI.md")),
    ..split("antigravity", ".agents", home(".gemini/config"))
};

/// Makes a variant of `Client` from each row, so that a client is added in one place.
macro_rules! clients {
    ($($(#[$documentation:meta])* $variant:ident => $row:expr,)+) => {
        /// An agent that reads skills from disk. Several share one folder.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Client {
            $($(#[$documentation])* $variant,)+
        }

        impl Client {
            const ALL: &[Self] = &[$(Self::$variant),+];

            pub(crate) fn row(self) -> &'static Convention {
                match self {
                    $(Self::$variant => const { &$row },)+
                }
            }
        }
    };
}

clients! {
    /// No one agent, but `.agents/skills`, which most of them read.
    Agents => Convention { name: "universal", ..COMMON },
    /// Claude Code, which reads only `.claude/skills`.
    Claude => Convention {
        alias: Some("claude"),
        project_instructions: "CLAUDE.md",
        user_instructions: Some(CLAUDE_HOME.with("CLAUDE.md")),
        project_groups: &[
            &["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"],
            &["AGENTS.md", ".claude/AGENTS.md"],
        ],
        reads_every_folder_above: true,
        running: &["CLAUDECODE"],
        ..split("claude-code", ".claude", CLAUDE_HOME)
    },
    /// OpenAI's Codex.
    Codex => Convention {
        name: "codex",
        also_in_project: &[".codex"],
        also_for_user: &[CODEX_HOME],
        user_instructions: Some(CODEX_HOME.with("AGENTS.md")),
        project_groups: &[&["AGENTS.override.md"], &["AGENTS.md"]],
        user_groups: &[CODEX_HOME.with("AGENTS.override.md"), CODEX_HOME.with("AGENTS.md")],
        installed: [Some(CODEX_HOME), Some(home("/etc/codex"))],
        running: &["CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_CI"],
        user_only: UserOnly::PolicyFile,
        ..COMMON
    },
    /// Gemini CLI. It reads the common folder, so the user needs no second copy.
    Gemini => Convention {
        alias: Some("gemini"),
        also_in_project: &[".gemini"],
        user: Some(GEMINI_HOME.with(".agents")),
        also_for_user: &[GEMINI_HOME.with(".gemini")],
        project_instructions: "GEMINI.md",
        user_instructions: Some(GEMINI_HOME.with(".gemini/GEMINI.md")),
        running: &["GEMINI_CLI"],
        user_only: UserOnly::Ignored,
        ..common("gemini-cli", GEMINI_HOME.with(".gemini"))
    },
    /// Cursor.
    Cursor => Convention {
        also_in_project: &[".cursor", ".claude"],
        also_for_user: &[home(".agents"), home(".claude")],
        running: &["CURSOR_AGENT", "CURSOR_TRACE_ID"],
        ..split("cursor", ".agents", home(".cursor"))
    },
    /// GitHub Copilot.
    Copilot => Convention {
        alias: Some("copilot"),
        also_in_project: &[".github", ".claude"],
        // Skills may have been installed to `~/.copilot` even though `COPILOT_HOME` is set.
        also_for_user: &[home(".agents"), home(".copilot")],
        user_instructions: Some(COPILOT_HOME.with("copilot-instructions.md")),
        running: &["COPILOT_MODEL"],
        ..split("github-copilot", ".agents", COPILOT_HOME)
    },
    /// opencode.
    Opencode => Convention {
        also_in_project: &[".opencode", ".claude"],
        also_for_user: &[home(".agents")],
        user_instructions: Some(config("opencode/AGENTS.md")),
        project_groups: &[&["AGENTS.md"], &["CLAUDE.md"], &["CONTEXT.md"]],
        user_groups: &[config("opencode/AGENTS.md"), home(".claude/CLAUDE.md")],
        running: &["OPENCODE", "OPENCODE_CLIENT"],
        ..split("opencode", ".agents", config("opencode"))
    },
    /// Google's Antigravity. Its editor may still read the older folder.
    Antigravity => Convention {
        also_for_user: &[home(".gemini/antigravity")],
        installed: [Some(home(".gemini/config")), Some(home(".gemini/antigravity"))],
        running: &["ANTIGRAVITY_AGENT"],
        ..ANTIGRAVITY
    },
    /// Windsurf.
    Windsurf => split("windsurf", ".windsurf", home(".codeium/windsurf")),
    /// Cline.
    Cline => common("cline", home(".cline")),
    /// Amp.
    Amp => Convention { user: Some(config("agents")), ..common("amp", config("amp")) },
    /// goose. It reads the common folders too, so it needs no second copy.
    Goose => Convention {
        also_in_project: &[".goose"],
        also_for_user: &[config("goose")],
        ..common("goose", config("goose"))
    },
    /// Kiro.
    Kiro => Convention { alias: Some("kiro"), ..own("kiro-cli", ".kiro") },
    /// Pi.
    Pi => Convention {
        also_in_project: &[".pi"],
        also_for_user: &[home(".pi/agent")],
        user_instructions: Some(home(".pi/agent/AGENTS.md")),
        ..common("pi", home(".pi/agent"))
    },
    /// Antigravity's command.
    AntigravityCli => Convention {
        name: "antigravity-cli",
        installed: [Some(home(".gemini/antigravity-cli")), None],
        ..ANTIGRAVITY
    },
    /// AdaL.
    Adal => own("adal", ".adal"),
    /// AiderDesk.
    AiderDesk => own("aider-desk", ".aider-desk"),
    /// AstrBot.
    Astrbot => Convention {
        user: Some(home(".astrbot/data")),
        ..split("astrbot", "data", home(".astrbot"))
    },
    /// Augment.
    Augment => own("augment", ".augment"),
    /// Autohand Code.
    Autohand => split("autohand-code", ".autohand", moved("AUTOHAND_HOME", ".autohand")),
    /// IBM Bob.
    Bob => own("bob", ".bob"),
    /// CodeArts Agent.
    Codearts => own("codearts-agent", ".codeartsdoer"),
    /// CodeBuddy.
    Codebuddy => own("codebuddy", ".codebuddy"),
    /// Codemaker.
    Codemaker => own("codemaker", ".codemaker"),
    /// Code Studio.
    Codestudio => own("codestudio", ".codestudio"),
    /// Command Code.
    CommandCode => own("command-code", ".commandcode"),
    /// Continue.
    Continue => own("continue", ".continue"),
    /// Cortex Code.
    Cortex => split("cortex", ".cortex", home(".snowflake/cortex")),
    /// Crush.
    Crush => split("crush", ".crush", home(".config/crush")),
    /// Deep Agents.
    Deepagents => Convention {
        user: Some(home(".deepagents/agent")),
        ..common("deepagents", home(".deepagents"))
    },
    /// Devin.
    Devin => split("devin", ".devin", config("devin")),
    /// Dexto.
    Dexto => common("dexto", home(".dexto")),
    /// Factory's Droid.
    Droid => split("droid", ".agents", home(".factory")),
    /// Eve, which reads skills only in a project.
    Eve => Convention { name: "eve", project: "agent", user: None, ..COMMON },
    /// Firebender.
    Firebender => split("firebender", ".agents", home(".firebender")),
    /// ForgeCode.
    Forgecode => own("forgecode", ".forge"),
    /// fx.
    Fx => common("fx", home(".fx")),
    /// Grok.
    Grok => split("grok", ".grok", moved("GROK_HOME", ".grok")),
    /// Hermes Agent.
    Hermes => Convention {
        alias: Some("hermes"),
        ..split("hermes-agent", ".hermes", moved("HERMES_HOME", ".hermes"))
    },
    /// iFlow CLI.
    Iflow => own("iflow-cli", ".iflow"),
    /// inference.sh.
    InferenceSh => own("inference-sh", ".inferencesh"),
    /// Jazz.
    Jazz => own("jazz", ".jazz"),
    /// Junie.
    Junie => own("junie", ".junie"),
    /// Kilo Code.
    Kilo => split("kilo", ".agents", home(".kilo")),
    /// Kimchi.
    Kimchi => split("kimchi", ".kimchi", home(".config/kimchi/harness")),
    /// Kimi Code CLI.
    Kimi => Convention { alias: Some("kimi"), ..common("kimi-code-cli", home(".kimi-code")) },
    /// Kode.
    Kode => own("kode", ".kode"),
    /// Lingma.
    Lingma => own("lingma", ".lingma"),
    /// Loaf.
    Loaf => common("loaf", home(".loaf")),
    /// MCPJam.
    Mcpjam => own("mcpjam", ".mcpjam"),
    /// MiniMax Code.
    Minimax => own("minimax-code", ".minimax"),
    /// Moxby.
    Moxby => own("moxby", ".moxby"),
    /// Mux.
    Mux => own("mux", ".mux"),
    /// Neovate.
    Neovate => own("neovate", ".neovate"),
    /// Ona.
    Ona => own("ona", ".ona"),
    /// OpenClaw.
    Openclaw => split("openclaw", "", home(".openclaw")),
    /// OpenHands.
    Openhands => own("openhands", ".openhands"),
    /// Pochi.
    Pochi => own("pochi", ".pochi"),
    /// Posit Assistant.
    Posit => own("posit-assistant", ".posit/assistant"),
    /// PromptScript, which reads skills only in a project.
    Promptscript => Convention { name: "promptscript", user: None, ..COMMON },
    /// Qoder.
    Qoder => own("qoder", ".qoder"),
    /// Qoder for China.
    QoderCn => split("qoder-cn", ".qoder", home(".qoder-cn")),
    /// Qwen Code.
    Qwen => Convention {
        alias: Some("qwen"),
        project_instructions: "QWEN.md",
        ..own("qwen-code", ".qwen")
    },
    /// Reasonix.
    Reasonix => own("reasonix", ".reasonix"),
    /// Replit.
    Replit => Convention { name: "replit", user: Some(config("agents")), ..COMMON },
    /// Roo Code.
    Roo => own("roo", ".roo"),
    /// Rovo Dev.
    Rovodev => own("rovodev", ".rovodev"),
    /// Sarvam Code.
    Sarvam => common("sarvam-code", moved("SARVAM_HOME", ".sarvam")),
    /// Tabnine CLI.
    Tabnine => own("tabnine-cli", ".tabnine/agent"),
    /// Terramind.
    Terramind => own("terramind", ".terramind"),
    /// Tinycloud.
    Tinycloud => own("tinycloud", ".tinycloud"),
    /// Trae.
    Trae => own("trae", ".trae"),
    /// Trae for China.
    TraeCn => split("trae-cn", ".trae", home(".trae-cn")),
    /// Mistral Vibe.
    Vibe => split("mistral-vibe", ".vibe", moved("VIBE_HOME", ".vibe")),
    /// Warp.
    Warp => common("warp", home(".warp")),
    /// ZCode.
    Zcode => own("zcode", ".zcode"),
    /// Zed.
    Zed => common("zed", config("zed")),
    /// Zencoder.
    Zencoder => own("zencoder", ".zencoder"),
    /// Zenflow.
    Zenflow => own("zenflow", ".zencoder"),
}

/// Where one client keeps its files: a row of the table above.
pub(crate) struct Convention {
    name: &'static str,
    /// What people type in place of `name`.
    pub alias: Option<&'static str>,
    /// The folder that skills are installed under in a project, such as `.claude` for
    /// `.claude/skills`, and the other such folders that the client reads.
    project: &'static str,
    also_in_project: &'static [&'static str],
    /// The same for the user.
    user: Option<Place>,
    also_for_user: &'static [Place],
    /// Its usual file of instructions, in a project and for the user.
    project_instructions: &'static str,
    user_instructions: Option<Place>,
    /// If it has others: all of them, in groups. It reads only the first group that has a file.
    project_groups: &'static [&'static [&'static str]],
    user_groups: &'static [Place],
    /// Whether a file of a group counts in each folder from the working directory upward.
    reads_every_folder_above: bool,
    /// One of these exists where the client is installed.
    installed: [Option<Place>; 2],
    /// The client sets one of these variables for the commands that it runs.
    running: &'static [&'static str],
    user_only: UserOnly,
}

/// A client that reads the common folders, `.agents/skills` and `~/.agents/skills`.
const COMMON: Convention = Convention {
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
const fn common(name: &'static str, settings: Place) -> Convention {
    Convention { name, installed: [Some(settings), None], ..COMMON }
}

/// A client that reads the user's skills from its settings folder, `user`.
const fn split(name: &'static str, project: &'static str, user: Place) -> Convention {
    Convention { project, user: Some(user), ..common(name, user) }
}

/// A client whose `folder` has one name in a project and in the home directory.
const fn own(name: &'static str, folder: &'static str) -> Convention {
    split(name, folder, home(folder))
}

/// What a client makes of `disable-model-invocation`.
enum UserOnly {
    NotKnownToIgnore,
    /// It goes by `agents/openai.yaml` alone, which the installer writes.
    PolicyFile,
    Ignored,
}

/// The path `below` in the folder that `variable` names, or else in `~/base`.
#[derive(Clone, Copy)]
struct Place {
    variable: Option<&'static str>,
    base: &'static str,
    below: &'static str,
}

/// `~/base`.
const fn home(base: &'static str) -> Place {
    Place { variable: None, base, below: "" }
}

/// The folder that `variable` names, or else `~/base`.
const fn moved(variable: &'static str, base: &'static str) -> Place {
    Place { variable: Some(variable), base, below: "" }
}

/// The path `below` in the user's folder of settings.
const fn config(below: &'static str) -> Place {
    moved("XDG_CONFIG_HOME", ".config").with(below)
}

impl Place {
    const fn with(self, below: &'static str) -> Self {
        Self { below, ..self }
    }

    fn path(&self) -> Option<PathBuf> {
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
        let row = self.row();
        let mut variables = row.running.iter().filter_map(env::var_os);
        let mut folders = row.installed.iter().flatten().filter_map(Place::path);
        variables.any(|value| !value.is_empty()) || folders.any(|folder| folder.exists())
    }

    /// Whether `skill` is for users only, and this client would offer it to its model once it is installed.
    #[must_use]
    pub fn exposes(self, skill: &Skill) -> bool {
        if skill.is_model_invocable() {
            return false;
        }
        match self.row().user_only {
            // The skill may be hidden only by Codex's file, or by a flag in the wrong place.
            UserOnly::NotKnownToIgnore => {
                let flag = skill.frontmatter().get(DISABLE_MODEL_INVOCATION);
                flag.and_then(|flag| parse_flag(flag.as_str()?)) != Some(true)
            }
            UserOnly::PolicyFile => false,
            UserOnly::Ignored => true,
        }
    }
}

/// The root of the git work tree that holds `dir`, or `dir` itself outside one.
#[must_use]
pub fn project_root(dir: impl AsRef<Path>) -> PathBuf {
    let dir = std::path::absolute(&dir).unwrap_or(dir.as_ref().into());
    let root = dir.ancestors().find(|ancestor| ancestor.join(".git").exists());
    root.unwrap_or(&dir).into()
}
