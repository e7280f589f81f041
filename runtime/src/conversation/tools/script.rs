//! `run_skill_script`: decides whether a script may run, and tells the model how it went.

use std::io;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::json;
use skills_core::escape::one_line;
use skills_core::text::head;

use super::Arguments;
use super::locate::{LocatedFile, locate};
use crate::conversation::reply::{ErrorKind, Output, ToolError, invalid, quoted};
use crate::conversation::tool::ARGS;
use crate::conversation::view::View;
use crate::scripts::{Scratch, ScriptRequest};
use crate::skill::{Resource, Skill};

/// The user has to be able to read what they approve.
const MAX_ARGUMENT_BYTES: usize = 8 * 1024;
/// Kept free for the status, the note on output that was left out, and the next step.
const FRAMING_BYTES: usize = 320;
/// A script that installs packages writes thousands.
const MAX_LISTED_FILES: usize = 20;

pub fn run(view: &View, arguments: &Arguments) -> Result<Output, ToolError> {
    let runner = view.options.scripts.as_ref().ok_or_else(denied)?;
    let args = script_arguments(arguments)?;
    let skill = arguments.skill(view)?;
    let path = own_file(view, skill, arguments.text("path")?)?.path();

    // A fresh copy has only the checked files, and cannot change while the user thinks it over.
    let scratch = Scratch::new().map_err(not_copied)?;
    let fresh_copy = view.extract(skill, scratch.path()).map_err(not_copied)?;
    let script = skills_core::path::join(&fresh_copy, path);
    let bytes = fs_err::read(&script).map_err(not_copied)?;
    let Some(launcher) = runner.launcher(path, &bytes) else {
        return Err(invalid(format!("{} is not a script that can run here.", quoted(path))));
    };
    if !(runner.approve)(&ScriptRequest { skill, path, args: &args }) {
        return Err(denied());
    }

    // The script starts from the fresh copy. It works in the host's folder, or else in the cache.
    let cached_copy = match &view.options.cache_dir {
        Some(cache_dir) if runner.working_dir.is_none() => {
            Some(view.extract(skill, cache_dir).map_err(not_copied)?)
        }
        _ => None,
    };
    let working_dir = runner.working_dir.as_ref().or(cached_copy.as_ref()).unwrap_or(&fresh_copy);
    let mut command = runner.command(&launcher, &script, &scratch.home());
    command.args(args).current_dir(working_dir);

    let room = view.options.result_bytes() - FRAMING_BYTES;
    let before = scratch.inventory(cached_copy.as_deref());
    let run = runner.run(command, room).map_err(not_started)?;
    let written = scratch.finish(&before, cached_copy.as_deref());

    let files_note = list_of_written(&written, room / 3);
    let output_room = room - files_note.len();
    let ending = match run.status {
        Some(status) if status.success() => {
            let content = run.output.text(output_room);
            let files: Vec<_> = written.iter().map(|file| file.to_string_lossy()).collect();
            let data =
                json!({"name": skill.name(), "path": path, "content": content, "files": files});
            return Ok(Output::new(content + &files_note, data));
        }
        Some(status) => format!("The script failed ({status})."),
        None => format!("The script was stopped at its time limit of {:?}.", runner.time_limit),
    };
    let missing = match &launcher.missing {
        Some(text) => format!(" {}", head(&one_line(text), room / 3)),
        None => String::new(),
    };
    let output = run.output.text(output_room - missing.len());
    Err(ToolError::new(ErrorKind::ScriptFailed, format!("{ending}{missing}\n{output}{files_note}")))
}

fn script_arguments<'a>(arguments: &Arguments<'a>) -> Result<Vec<&'a str>, ToolError> {
    let Ok(args) = Option::<Vec<&str>>::deserialize(&arguments.0[ARGS]) else {
        return Err(invalid(format!("The `{ARGS}` argument must be a list of strings.")));
    };
    let args = args.unwrap_or_default();
    let bytes: usize = args.iter().map(|arg| arg.len() + 1).sum();
    if bytes > MAX_ARGUMENT_BYTES || args.iter().any(|arg| arg.contains('\0')) {
        return Err(invalid(format!(
            "`{ARGS}` may hold {MAX_ARGUMENT_BYTES} bytes at most, and no NUL character."
        )));
    }
    Ok(args)
}

/// Tells the model where the script's files are, in about `room` bytes at most.
fn list_of_written(files: &[PathBuf], room: usize) -> String {
    if files.is_empty() {
        return String::new();
    }
    let mut text = String::from("\n[The script wrote:");
    let mut unlisted = files.len();
    for file in files.iter().take(MAX_LISTED_FILES) {
        let line = format!("\n{}", one_line(&file.to_string_lossy()));
        if text.len() + line.len() > room {
            break;
        }
        text += &line;
        unlisted -= 1;
    }
    if unlisted > 0 {
        text += &format!("\nand {unlisted} more files");
    }
    text + "\n]"
}

/// The file of `skill` that is `asked` for. Another skill's script runs only under that skill's
/// name, and a shared file never runs.
fn own_file<'a>(view: &'a View, skill: &'a Skill, asked: &str) -> Result<Resource<'a>, ToolError> {
    if let Ok(LocatedFile { skill: owner, file: Some(file) }) = locate(view, skill, asked, 0)
        && let Some(script) = owner.served_resource(file.path())
    {
        if owner.name() == skill.name() {
            return Ok(script);
        }
        return Err(invalid(format!(
            "That script belongs to another skill. Name the skill {} and the path {}.",
            quoted(owner.name()),
            quoted(script.path())
        )));
    }
    let statement = format!("The skill {} has no script {}.", quoted(skill.name()), quoted(asked));
    let paths = skill.served_resources().map(|file| file.path());
    Err(ToolError::not_found(&statement, asked, paths))
}

fn denied() -> ToolError {
    ToolError::new(
        ErrorKind::Denied,
        "The user did not allow the script to run. Do not try it again unless they ask.",
    )
}

fn not_copied(error: io::Error) -> ToolError {
    with_cause(ErrorKind::Unreadable, "The skill's files cannot be copied", &error)
}

fn not_started(error: io::Error) -> ToolError {
    let statement = "The script cannot start. \
                     Its working folder or the interpreter that it names may be missing";
    with_cause(ErrorKind::ScriptFailed, statement, &error)
}

fn with_cause(kind: ErrorKind, statement: &str, cause: &io::Error) -> ToolError {
    ToolError::new(kind, format!("{statement}: {}.", one_line(&cause.to_string())))
}
