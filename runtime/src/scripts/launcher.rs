//! Chooses the program that runs a script.

use std::path::Path;
use std::process::Command;

/// An interpreter, and the one argument that a `#!` line may give it.
pub(crate) struct Launcher(String, Option<String>);

impl Launcher {
    /// `None` if the file is no script. An execute bit is not enough, since some file systems give
    /// one to every document.
    pub fn choose(path: &str, bytes: &[u8]) -> Option<Self> {
        // The line is read here and not by the system, which cannot run a file with CRLF line ends,
        // one on a `noexec` disk, or one that another thread's child still has open.
        if let Some(rest) = bytes
            .strip_prefix(b"#!")
            .filter(|rest| cfg!(unix) && rest.trim_ascii_start().starts_with(b"/"))
        {
            let line = str::from_utf8(rest.split(|&byte| byte == b'\n').next()?).ok()?.trim();
            let (program, argument) = line.split_once([' ', '\t']).unwrap_or((line, ""));
            let argument = Some(argument.trim()).filter(|argument| !argument.is_empty());
            return Some(Self(program.into(), argument.map(String::from)));
        }
        let program = match path.rsplit_once('.')?.1 {
            "sh" => "sh",
            "py" if cfg!(windows) => "python",
            "py" => "python3",
            "js" | "mjs" | "cjs" => "node",
            "ps1" => "pwsh",
            _ => return None,
        };
        Some(Self(program.into(), None))
    }

    pub fn command(&self, script: &Path) -> Command {
        let mut command = Command::new(&self.0);
        command.args(&self.1).arg(script);
        command
    }
}
