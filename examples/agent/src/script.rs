//! What this agent lets a skill's script have, and how it asks the user.

use std::ffi::OsStr;
use std::{env, process};

use anyhow::{Context, Result};
use skills_runtime::ScriptRunner;

use crate::input::Input;
use crate::options::Options;

/// A shorter key is a stand-in for a local server, and could be part of any value.
const MIN_SECRET_BYTES: usize = 16;
/// What shells report for a program that was interrupted.
const INTERRUPTED: i32 = 130;

pub fn runner(options: &Options, api_key: Option<&str>, input: Input) -> Result<ScriptRunner> {
    let (is_preapproved, patience) = (options.approve_scripts, options.confirm_timeout);
    let runner = ScriptRunner::new(move |request| {
        // `{:?}` spells out line breaks and invisible characters, so no text can pose as the prompt.
        let (args, path, skill) = (request.args(), request.path(), request.skill());
        let question = format!(
            "Arguments: {args:?}\nRun {path:?} of the {} skill {:?} with these arguments?",
            skill.origin(),
            skill.name()
        );
        is_preapproved || input.confirm(&question, patience)
    })
    .with_env(env::vars_os().filter(|(name, value)| !is_secret(name, value, api_key)))
    .with_time_limit(options.script_timeout);

    let running = runner.clone();
    ctrlc::set_handler(move || {
        running.stop_all();
        process::exit(INTERRUPTED);
    })
    .context("cannot handle Ctrl-C")?;
    Ok(runner)
}

fn is_secret(name: &OsStr, value: &OsStr, api_key: Option<&str>) -> bool {
    let (name, value) = (name.to_string_lossy().to_uppercase(), value.to_string_lossy());
    let holds = |key: &str| value == key || (key.len() >= MIN_SECRET_BYTES && value.contains(key));
    ["API_KEY", "APIKEY", "ADMIN_KEY", "AUTH_TOKEN"].iter().any(|part| name.contains(part))
        || api_key.is_some_and(holds)
}
