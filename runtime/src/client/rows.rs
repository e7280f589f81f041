//! The table of clients. Names and folders are those of `npx skills` 1.7.4, unless a row says why not.

use super::convention::{
    COMMON, Convention, Place, UserOnly, common, config, home, moved, own, split,
};
use crate::table::table;

const CLAUDE_HOME: Place = moved("CLAUDE_CONFIG_DIR", ".claude");
const CODEX_HOME: Place = moved("CODEX_HOME", ".codex");
const COPILOT_HOME: Place = moved("COPILOT_HOME", ".copilot");
const GEMINI_HOME: Place = moved("GEMINI_CLI_HOME", "");
/// Its command reads only this folder: google-antigravity/antigravity-cli#103.
const ANTIGRAVITY: Convention = Convention {
    user_instructions: Some(home(".gemini/GEMINI.md")),
    ..split("antigravity", ".agents", home(".gemini/config"))
};

table! {
    /// An agent that reads skills from disk. Several share one folder.
    pub enum Client: Convention {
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
}
