//! Chooses the program that runs a script.

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// For an extension without its dot, a program and the arguments that come before the script.
pub(super) type Interpreters = BTreeMap<String, Vec<OsString>>;

pub(crate) struct Launcher {
    /// The program, and the arguments that come before the script.
    pub(super) words: Vec<OsString>,
    /// What to tell the model if the script fails.
    pub missing: Option<String>,
}

impl Launcher {
    /// `None` if the file is no script. An execute bit is not enough, since some file systems give
    /// one to every document. `search_path` is the `PATH` of scripts.
    pub(super) fn choose(
        path: &str,
        bytes: &[u8],
        interpreters: &Interpreters,
        search_path: &OsStr,
    ) -> Option<Self> {
        let extension = Path::new(path).extension().and_then(OsStr::to_str).unwrap_or_default();
        if let Some(words) = interpreters.get(extension) {
            return Some(Self::new(words));
        }
        let interpreter = match of_shebang(bytes) {
            Some(words) => words,
            None => vec![of_extension(extension)?],
        };
        let names_python = interpreter.iter().any(|word| word.contains("python"));
        let is_python = extension == "py" || names_python || is_uv(&interpreter);
        if is_python && let Some(needs) = inline_metadata(&String::from_utf8_lossy(bytes)) {
            return Some(Self::for_python_with_needs(&interpreter, &needs, search_path));
        }
        Some(Self::new(&interpreter))
    }

    /// Only uv installs what a script says that it `needs`.
    fn for_python_with_needs(interpreter: &[&str], needs: &str, search_path: &OsStr) -> Self {
        let Some(uv) = find_program("uv", search_path) else {
            let python = if is_uv(interpreter) { &[PYTHON] } else { interpreter };
            return Self::without_uv(python, needs);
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

    /// The packages that the script `needs` may be installed already, so it is still tried.
    fn without_uv(words: &[&str], needs: &str) -> Self {
        let missing = format!(
            "The program `uv` is missing, so nothing installed what the script needs: {needs}"
        );
        Self { missing: Some(missing), ..Self::new(words) }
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
