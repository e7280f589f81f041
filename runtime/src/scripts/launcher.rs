//! Chooses the program that runs a script.

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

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
            return Some(Self { words: words.clone(), missing: None });
        }
        let usual = of_shebang(bytes).or_else(|| Some(vec![of_extension(extension)?]))?;
        let names_uv = usual.join(" ").contains("uv run");
        let is_python = extension == "py" || names_uv || usual.join(" ").contains("python");
        let mut launcher =
            Self { words: usual.iter().map(OsString::from).collect(), missing: None };
        if is_python && let Some(needs) = inline_metadata(&String::from_utf8_lossy(bytes)) {
            match find_program("uv", search_path) {
                // Its own line may give uv more options.
                Some(_) if names_uv => {}
                Some(uv) => {
                    launcher.words =
                        vec![uv.into(), "run".into(), "--quiet".into(), "--script".into()];
                }
                // The packages may be installed already, so it is still tried.
                None => {
                    if names_uv {
                        launcher.words = vec![of_extension("py")?.into()];
                    }
                    launcher.missing = Some(format!(
                        "The program `uv` is missing, so nothing installed what the script needs: {needs}"
                    ));
                }
            }
        }
        Some(launcher)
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

fn of_extension(extension: &str) -> Option<&'static str> {
    match extension {
        "sh" => Some("sh"),
        "py" if cfg!(windows) => Some("python"),
        "py" => Some("python3"),
        "js" | "mjs" | "cjs" => Some("node"),
        "ps1" => Some("pwsh"),
        _ => None,
    }
}

/// What the `# /// script` block of PEP 723 says, on one line.
fn inline_metadata(script: &str) -> Option<String> {
    let mut lines = script.trim_start_matches('\u{feff}').lines().map(str::trim_end);
    lines.find(|line| *line == "# /// script")?;
    let block = lines.take_while(|line| *line != "# ///").map_while(|line| line.strip_prefix('#'));
    Some(block.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" "))
}

fn find_program(name: &str, search_path: &OsStr) -> Option<PathBuf> {
    let file = format!("{name}{}", env::consts::EXE_SUFFIX);
    let candidates = env::split_paths(search_path).map(|dir| dir.join(&file));
    candidates.filter(|path| path.is_absolute()).find(|path| path.is_file())
}
