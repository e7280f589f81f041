//! The tool that runs a skill's script. It decides what may run, and is no sandbox.

mod launcher;
mod process;
mod tree;

use std::env;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use skills_runtime::{Conversation, cache};

use crate::input::Input;
use crate::options::Options;
use launcher::Launcher;

pub const NAME: &str = "run_skill_script";
pub const DESCRIPTION: &str = "Run a script that belongs to a skill, if the user agrees, and get its \
    output. It runs in a copy of the skill's folder with no input, so give the user's files as \
    absolute paths.";

/// The user has to be able to read what they approve.
const MAX_ARGUMENT_BYTES: usize = 8 * 1024;
/// A shorter key is a stand-in for a local server, and could be part of any value.
const MIN_SECRET_BYTES: usize = 16;

pub fn schema() -> Value {
    json!({
        "type": "object",
        "properties": {
            "name": {"type": "string", "description": "The skill's name."},
            "path": {"type": "string", "description": "The script's path inside the skill, such as scripts/check.sh."},
            "args": {"type": "array", "items": {"type": "string"}, "description": "Its arguments. No shell expands them."},
        },
        "required": ["name", "path", "args"],
        "additionalProperties": false,
    })
}

pub struct ScriptTool {
    cache_dir: Option<PathBuf>,
    is_preapproved: bool,
    confirm_timeout: Duration,
    time_limit: Duration,
    api_key: Option<String>,
}

impl ScriptTool {
    pub fn new(options: &Options, api_key: Option<String>) -> Result<Self> {
        tree::end_on_interrupt().context("cannot handle Ctrl-C")?;
        Ok(Self {
            cache_dir: options
                .cache_dir
                .clone()
                .or_else(|| cache::user_dir(env!("CARGO_PKG_NAME"))),
            is_preapproved: options.approve_scripts,
            confirm_timeout: options.confirm_timeout,
            time_limit: options.script_timeout,
            api_key,
        })
    }

    /// Returns the script's output. An error is written for the model to read.
    pub fn call(
        &self,
        conversation: &Conversation,
        arguments: &Value,
        input: &mut Input,
    ) -> Result<String> {
        let text = |field| {
            arguments[field].as_str().with_context(|| format!("`{field}` must be a string."))
        };
        let (name, path, args) =
            (text("name")?, text("path")?, script_arguments(&arguments["args"])?);
        let skill = conversation.usable_skill(name)?;
        // Only a path from the skill's checked list is ever joined to a folder.
        let script =
            skill.resource(path.strip_prefix("./").unwrap_or(path)).with_context(|| {
                format!(
                    "The skill {name:?} has no script {path:?}. Loading the skill lists its files."
                )
            })?;
        let launcher = Launcher::choose(script)?;
        let cache_dir = self
            .cache_dir
            .as_ref()
            .context("There is no cache to run scripts from. The user must pass --cache-dir.")?;

        // `{:?}` spells out line breaks and invisible characters, so no text can pose as the prompt.
        let question = format!(
            "Arguments: {args:?}\nRun {:?} of the {} skill {:?} with these arguments?",
            script.path(),
            skill.origin(),
            skill.name()
        );
        ensure!(
            self.is_preapproved || input.confirm(&question, self.confirm_timeout),
            "The user did not allow the script to run. Do not try it again unless they ask."
        );

        let folder = skill.extract(cache_dir).context("The skill cannot be extracted")?;
        let mut command = launcher.command(&folder.join(script.path()));
        command.args(args).current_dir(folder);
        for (name, _) in env::vars_os().filter(|(name, value)| self.is_secret(name, value)) {
            command.env_remove(name);
        }
        let program = command.get_program().to_owned();
        let run = process::run(command, self.time_limit)
            .with_context(|| format!("Cannot run {program:?}, or the interpreter that it names"))?;
        match run.status {
            Some(status) if status.success() => Ok(run.output),
            Some(status) => bail!("The script failed ({status}).\n{}", run.output),
            None => bail!(
                "The script was stopped at its time limit of {:?}.\n{}",
                self.time_limit,
                run.output
            ),
        }
    }

    fn is_secret(&self, name: &OsStr, value: &OsStr) -> bool {
        let (name, value) = (name.to_string_lossy().to_uppercase(), value.to_string_lossy());
        let holds =
            |key: &str| value == key || (key.len() >= MIN_SECRET_BYTES && value.contains(key));
        ["API_KEY", "APIKEY", "ADMIN_KEY", "AUTH_TOKEN"].iter().any(|part| name.contains(part))
            || self.api_key.as_deref().is_some_and(holds)
    }
}

fn script_arguments(args: &Value) -> Result<Vec<&str>> {
    let args: Option<Vec<_>> = match args {
        Value::Null => Some(Vec::new()),
        args => args.as_array().and_then(|list| list.iter().map(Value::as_str).collect()),
    };
    let args = args.context("`args` must be a list of strings.")?;
    ensure!(!args.iter().any(|arg| arg.contains('\0')), "`args` cannot hold a NUL character.");
    ensure!(
        args.iter().map(|arg| arg.len() + 1).sum::<usize>() <= MAX_ARGUMENT_BYTES,
        "`args` may hold {MAX_ARGUMENT_BYTES} bytes at most."
    );
    Ok(args)
}
