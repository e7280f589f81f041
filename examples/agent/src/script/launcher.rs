//! How a script is started.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};
use skills_runtime::Resource;

pub enum Launcher {
    /// The system reads its `#!` line.
    Shebang,
    Interpreter(&'static str),
}

impl Launcher {
    /// An execute bit is not enough: some file systems give one to every document.
    pub fn choose(script: Resource) -> Result<Self> {
        let path = script.path();
        let bytes = script.read().with_context(|| format!("{path:?} cannot be read"))?;
        if cfg!(unix) && bytes.starts_with(b"#!") {
            return Ok(Self::Shebang);
        }
        Ok(Self::Interpreter(match path.rsplit_once('.').map(|(_, extension)| extension) {
            Some("sh") => "sh",
            Some("py") if cfg!(windows) => "python",
            Some("py") => "python3",
            Some("js" | "mjs" | "cjs") => "node",
            Some("ps1") => "pwsh",
            _ => bail!("{path:?} is not a script that can run here."),
        }))
    }

    pub fn command(self, script: &Path) -> Command {
        match self {
            Self::Shebang => Command::new(script),
            Self::Interpreter(program) => {
                let mut command = Command::new(program);
                command.arg(script);
                command
            }
        }
    }
}
