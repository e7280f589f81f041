//! What the host allows a script, how it is asked, and which program runs the script.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;
use std::{env, fmt, io};

use super::process::{self, RunningScripts, ScriptRun};
use crate::skill::Skill;
use crate::store::cache;

/// Few programs start without these.
const INHERITED: [&str; 3] = ["PATH", "PATHEXT", "SYSTEMROOT"];
/// Python would otherwise lose what it printed before a time-out, write files beside the script,
/// and on Windows print in a code page that has no `✓`.
const FOR_PYTHON: [(&str, &str); 3] =
    [("PYTHONUTF8", "1"), ("PYTHONUNBUFFERED", "1"), ("PYTHONDONTWRITEBYTECODE", "1")];
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

type Approve = dyn Fn(&ScriptRequest) -> bool + Send + Sync;

/// Runs skills' scripts for a [conversation](crate::Conversation::with_scripts).
///
/// **It is no sandbox.** An approved script can do all that your program can. The runner only
/// limits which files start, and for how long they run.
///
/// ```
/// use std::time::Duration;
/// use skills_runtime::{Origin, Registry, ScriptRunner};
///
/// let runner = ScriptRunner::new(|request| request.skill().origin() == Origin::BuiltIn)
///     .with_env([("LANG", "C.UTF-8")])
///     .with_time_limit(Duration::from_secs(10));
/// let conversation = Registry::new().conversation().with_scripts(runner);
/// ```
#[derive(Clone)]
#[must_use]
pub struct ScriptRunner {
    pub(crate) approve: Arc<Approve>,
    env: BTreeMap<OsString, OsString>,
    /// For an extension without its dot, a program and the arguments that come before the script.
    interpreters: BTreeMap<String, Vec<OsString>>,
    pub(crate) working_dir: Option<PathBuf>,
    pub(crate) time_limit: Duration,
    max_output_bytes: usize,
    running: Arc<RunningScripts>,
}

impl ScriptRunner {
    /// A runner that calls `approve` before each run, on the thread of the tool call.
    pub fn new(approve: impl Fn(&ScriptRequest) -> bool + Send + Sync + 'static) -> Self {
        Self {
            approve: Arc::new(approve),
            env: INHERITED
                .into_iter()
                .filter_map(|name| Some((name.into(), env::var_os(name)?)))
                .collect(),
            interpreters: BTreeMap::new(),
            working_dir: None,
            time_limit: Duration::from_secs(60),
            max_output_bytes: 64 * 1024,
            running: Arc::default(),
        }
    }

    /// Adds to the environment of scripts. Of your own, they get only `PATH`, `PATHEXT` and `SYSTEMROOT`.
    /// Unless you set `HOME`, it is an empty folder that is new for each run.
    pub fn with_env(
        mut self,
        variables: impl IntoIterator<Item = (impl Into<OsString>, impl Into<OsString>)>,
    ) -> Self {
        self.env.extend(variables.into_iter().map(|(name, value)| (name.into(), value.into())));
        self
    }

    /// Runs the files that end in `.EXTENSION` with `command`, whatever their `#!` line says. The
    /// script and its arguments follow it. An empty command restores the default.
    ///
    /// ```
    /// let runner = skills_runtime::ScriptRunner::new(|_| true).with_interpreter("ts", ["deno", "run"]);
    /// ```
    pub fn with_interpreter(
        mut self,
        extension: impl AsRef<str>,
        command: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Self {
        let extension = extension.as_ref().trim_start_matches('.');
        self.interpreters.insert(extension.into(), command.into_iter().map(Into::into).collect());
        self.interpreters.retain(|_, words| !words.is_empty());
        self
    }

    /// Sets the folder that scripts run in. The default is the skill's folder in the cache, or
    /// without a cache a temporary copy, which is kept if the script writes to it.
    pub fn with_working_dir(self, dir: impl Into<PathBuf>) -> Self {
        Self { working_dir: Some(dir.into()), ..self }
    }

    /// Sets how long a script may run. The default is a minute.
    pub fn with_time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// Sets how much of its output the model gets, half from the start and half from the end. The
    /// default is 64 KiB.
    pub fn with_max_output_bytes(self, max_output_bytes: usize) -> Self {
        Self { max_output_bytes, ..self }
    }

    /// Ends the scripts that this runner and its clones are running. Call it on Ctrl-C, which does
    /// not reach them.
    pub fn stop_all(&self) {
        self.running.end_all();
    }

    /// How to start the script at `path` in its skill. It is `None` if `bytes` are no script. An
    /// execute bit is not enough, since some file systems give one to every document.
    pub(crate) fn launcher(&self, path: &str, bytes: &[u8]) -> Option<Launcher> {
        let extension = Path::new(path).extension().and_then(OsStr::to_str).unwrap_or_default();
        if let Some(words) = self.interpreters.get(extension) {
            return Some(Launcher::new(words));
        }
        let interpreter = match of_shebang(bytes) {
            Some(words) => words,
            None => vec![of_extension(extension)?],
        };
        let names_python = interpreter.iter().any(|word| word.contains("python"));
        let is_python = extension == "py" || names_python || is_uv(&interpreter);
        if is_python && let Some(needs) = inline_metadata(&String::from_utf8_lossy(bytes)) {
            let search_path = self.env.get(OsStr::new("PATH")).cloned().unwrap_or_default();
            return Some(Launcher::for_python_with_needs(&interpreter, &needs, &search_path));
        }
        Some(Launcher::new(&interpreter))
    }

    /// The command that starts `script` in the scripts' environment.
    pub(crate) fn command(&self, launcher: &Launcher, script: &Path, home: &Path) -> Command {
        let mut command = Command::new(&launcher.words[0]);
        command.args(&launcher.words[1..]).arg(script);
        command.env_clear().envs(FOR_PYTHON).env("HOME", home);
        if cfg!(windows) {
            command.env("USERPROFILE", home);
        }
        command.envs(python_folders());
        command.envs(&self.env);
        command
    }

    pub(crate) fn run(&self, command: Command, max_bytes: usize) -> io::Result<ScriptRun> {
        process::run(command, &self.running, self.time_limit, self.max_output_bytes.min(max_bytes))
    }
}

/// The variables that lead Python and uv to the user's packages and interpreters, which they would
/// otherwise look for under the empty `HOME`. Those folders have none of the user's keys.
fn python_folders() -> Vec<(&'static str, PathBuf)> {
    let home = if cfg!(unix) { env::home_dir() } else { None };
    let local = home.map(|home| home.join(".local"));
    let packages = match env::consts::OS {
        "windows" => env::var_os("APPDATA").map(|dir| Path::new(&dir).join("Python")),
        // Each build of Python has its own folder there, so `Scratch` links to them all.
        "macos" => None,
        _ => local.clone(),
    };
    let interpreters = local.map(|local| local.join("share/uv/python"));
    let uv_cache = cache::of_all_programs().map(|dir| dir.join("uv"));

    let mut folders = Vec::new();
    for (variable, default) in [
        ("PYTHONUSERBASE", packages),
        ("UV_PYTHON_INSTALL_DIR", interpreters),
        ("UV_CACHE_DIR", uv_cache),
    ] {
        if let Some(folder) = env::var_os(variable).map(PathBuf::from).or(default) {
            folders.push((variable, folder));
        }
    }
    folders
}

/// It leaves out the environment, which may hold keys.
impl fmt::Debug for ScriptRunner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ScriptRunner").field("time_limit", &self.time_limit).finish_non_exhaustive()
    }
}

/// A script that the model wants to run. It displays on one line that is safe to show the user.
#[derive(Clone, Copy, Debug)]
pub struct ScriptRequest<'a> {
    pub(crate) skill: &'a Skill,
    pub(crate) path: &'a str,
    pub(crate) args: &'a [&'a str],
}

impl<'a> ScriptRequest<'a> {
    /// The skill that has the script.
    #[must_use]
    pub fn skill(&self) -> &'a Skill {
        self.skill
    }

    /// The script's path in the skill.
    #[must_use]
    pub fn path(&self) -> &'a str {
        self.path
    }

    /// Its arguments, as the model wrote them.
    #[must_use]
    pub fn args(&self) -> &'a [&'a str] {
        self.args
    }
}

impl fmt::Display for ScriptRequest<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // `{:?}` spells out line breaks and invisible characters.
        let Self { skill, path, args } = self;
        write!(
            f,
            "{path:?} of the {} skill {:?}, with the arguments {args:?}",
            skill.origin(),
            skill.name()
        )
    }
}

/// The program that runs a script.
pub(crate) struct Launcher {
    /// The program, and the arguments that come before the script.
    words: Vec<OsString>,
    /// What to tell the model if the script fails.
    pub missing: Option<String>,
}

impl Launcher {
    /// Only uv installs what a script says that it `needs`.
    fn for_python_with_needs(interpreter: &[&str], needs: &str, search_path: &OsStr) -> Self {
        let Some(uv) = find_program("uv", search_path) else {
            // The packages may be installed already, so the script is still tried.
            let python = if is_uv(interpreter) { &[PYTHON] } else { interpreter };
            let missing = format!(
                "The program `uv` is missing, so nothing installed what the script needs: {needs}"
            );
            return Self { missing: Some(missing), ..Self::new(python) };
        };
        if is_uv(interpreter) {
            // The script's own line may give uv more options.
            return Self::new(interpreter);
        }
        Self::new(&[uv, "run".into(), "--quiet".into(), "--script".into()])
    }

    fn new(words: &[impl AsRef<OsStr>]) -> Self {
        Self { words: words.iter().map(OsString::from).collect(), missing: None }
    }
}

/// The interpreter of a `#!` line, and the one argument that it may have. The line is read here and
/// not by the system, which cannot run a file with CRLF line ends, one on a `noexec` disk, or one
/// that another thread's child still has open.
fn of_shebang(bytes: &[u8]) -> Option<Vec<&str>> {
    let first_line = bytes.split(|&byte| byte == b'\n').next()?;
    let line = str::from_utf8(first_line).ok()?.strip_prefix("#!")?.trim();
    if !cfg!(unix) || !line.starts_with('/') {
        return None;
    }
    Some(line.splitn(2, [' ', '\t']).map(str::trim).collect())
}

fn is_uv(interpreter: &[&str]) -> bool {
    interpreter.join(" ").contains("uv run")
}

fn of_extension(extension: &str) -> Option<&'static str> {
    match extension {
        "sh" => Some("sh"),
        "py" => Some(PYTHON),
        "js" | "mjs" | "cjs" => Some("node"),
        "ps1" => Some("pwsh"),
        _ => None,
    }
}

/// What the `# /// script` block of PEP 723 says, on one line.
fn inline_metadata(script: &str) -> Option<String> {
    let mut lines = script.trim_start_matches('\u{feff}').lines().map(str::trim_end);
    lines.find(|line| *line == "# /// script")?;
    let mut words = Vec::new();
    for line in lines.take_while(|line| *line != "# ///") {
        let Some(comment) = line.strip_prefix('#') else { break };
        words.extend(comment.split_whitespace());
    }
    Some(words.join(" "))
}

fn find_program(name: &str, search_path: &OsStr) -> Option<PathBuf> {
    let file = format!("{name}{}", env::consts::EXE_SUFFIX);
    let candidates = env::split_paths(search_path).map(|dir| dir.join(&file));
    candidates.filter(|path| path.is_absolute()).find(|path| path.is_file())
}
