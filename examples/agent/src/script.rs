//! What this agent lets a skill's script have, and how it asks the user.

use std::{env, process};

use anyhow::{Context, Result};
use skills_runtime::{ScriptRequest, ScriptRunner};

use crate::input::Input;
use crate::options::Options;

/// What shells report for a program that was interrupted.
const INTERRUPTED: i32 = 130;

pub fn runner(options: &Options, input: Input) -> Result<ScriptRunner> {
    let approves_all = options.approve_scripts;
    let timeout = options.confirm_timeout;
    let approve =
        move |request: &ScriptRequest| approves_all || input.confirm(&question(request), timeout);
    let variables = options.script_env.iter().filter_map(|name| Some((name, env::var_os(name)?)));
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
