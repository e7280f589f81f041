//! What this agent lets a skill's script have, and how it asks the user.

use std::ffi::OsStr;
use std::{env, process};

use anyhow::{Context, Result};
use skills_runtime::{ScriptRequest, ScriptRunner};

use crate::input::Input;
use crate::options::Options;

const SECRET_NAME_PARTS: [&str; 4] = ["API_KEY", "APIKEY", "ADMIN_KEY", "AUTH_TOKEN"];
/// A shorter key is a stand-in for a local server, and could be part of any value.
const MIN_SECRET_BYTES: usize = 16;
/// What shells report for a program that was interrupted.
const INTERRUPTED: i32 = 130;

pub fn runner(options: &Options, api_key: Option<&str>, input: Input) -> Result<ScriptRunner> {
    let approves_all = options.approve_scripts;
    let timeout = options.confirm_timeout;
    let approve =
        move |request: &ScriptRequest| approves_all || input.confirm(&question(request), timeout);
    let variables = env::vars_os().filter(|(name, value)| !is_secret(name, value, api_key));
    let runner =
        ScriptRunner::new(approve).with_env(variables).with_time_limit(options.script_timeout);

    let running = runner.clone();
    ctrlc::set_handler(move || {
        running.stop_all();
        process::exit(INTERRUPTED);
    })
    .context("cannot handle Ctrl-C")?;
    Ok(runner)
}

/// `{:?}` spells out line breaks and invisible characters, so no text can pose as the prompt.
fn question(request: &ScriptRequest) -> String {
    format!(
        "Arguments: {:?}\nRun {:?} of the {} skill {:?} with these arguments?",
        request.args(),
        request.path(),
        request.skill().origin(),
        request.skill().name()
    )
}

/// Whether an environment variable is named like a secret, or contains the API key.
fn is_secret(name: &OsStr, value: &OsStr, api_key: Option<&str>) -> bool {
    let name = name.to_string_lossy().to_uppercase();
    if SECRET_NAME_PARTS.iter().any(|part| name.contains(part)) {
        return true;
    }
    let Some(key) = api_key else { return false };
    let value = value.to_string_lossy();
    value == key || (key.len() >= MIN_SECRET_BYTES && value.contains(key))
}
