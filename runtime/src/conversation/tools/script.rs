//! Decides whether a script may run, and tells the model how it went.

use std::io;
use std::path::PathBuf;

use serde_json::json;
use skills_core::escape::one_line;
use skills_core::text::head;

use super::arguments::{Arguments, invalid};
use super::locate::locate;
use super::spec::ARGS;
use crate::conversation::reply::{ErrorKind, Output, ToolError, quoted};
use crate::conversation::state::State;
use crate::conversation::view::View;
use crate::scripts::scratch::Scratch;
use crate::scripts::{Run, ScriptRequest};
use crate::skill::{Resource, Skill};

/// The user has to be able to read what they approve.
const MAX_ARGUMENT_BYTES: usize = 8 * 1024;
/// Kept free for the status, the note on output that was left out, and the next step.
const FRAMING_BYTES: usize = 320;
/// A script that installs packages writes thousands.
const MAX_LISTED_FILES: usize = 20;

pub(super) fn call(
    view: &View,
    state: &mut State,
    arguments: &Arguments,
) -> Result<Output, ToolError> {
    let runner = view.options.scripts.as_ref().ok_or_else(denied)?;
    let args = arguments.texts(ARGS)?;
    if args.iter().any(|arg| arg.contains('\0'))
        || args.iter().map(|arg| arg.len() + 1).sum::<usize>() > MAX_ARGUMENT_BYTES
    {
        return Err(invalid(format!(
            "`{ARGS}` may hold {MAX_ARGUMENT_BYTES} bytes at most, and no NUL character."
        )));
    }
    let skill = view.usable(state, arguments.text(&view.options.names.parameter)?)?;
    let script = own_file(view, state, skill, arguments.text("path")?)?;
    let path = script.path();
    // A fresh copy has only the checked files, and cannot change while the user thinks it over.
    let uncopied = failed(ErrorKind::Unreadable, "The skill's files cannot be copied");
    let scratch = Scratch::new().map_err(&uncopied)?;
    let copy = view.extract(state, skill, scratch.path()).map_err(&uncopied)?;
    let file = skills_core::path::join(&copy, path);
    let launcher = runner
        .launcher(path, &fs_err::read(&file).map_err(&uncopied)?)
        .ok_or_else(|| invalid(format!("{} is not a script that can run here.", quoted(path))))?;
    if !runner.approves(&ScriptRequest { skill, path, args: &args }) {
        return Err(denied());
    }

    let in_cache = match (&runner.working_dir, &view.options.cache_dir) {
        (None, Some(cache_dir)) => Some(view.extract(state, skill, cache_dir).map_err(uncopied)?),
        _ => None,
    };
    let mut command = runner.command(&launcher, &file, &scratch.home());
    command
        .args(args)
        .current_dir(runner.working_dir.as_ref().or(in_cache.as_ref()).unwrap_or(&copy));
    let room = view.options.result_bytes - FRAMING_BYTES;
    let before = scratch.inventory(in_cache.as_deref());
    let Run { status, output } = runner.run(command, room).map_err(failed(
        ErrorKind::ScriptFailed,
        "The script cannot start. Its working folder or the interpreter that it names may be missing",
    ))?;
    let written = scratch.finish(&before, in_cache.as_deref());

    let files_note = list_of_written(&written, room / 3);
    let verdict = match status {
        Some(status) if status.success() => {
            let content = output.text(room - files_note.len());
            let files: Vec<_> = written.iter().map(|file| file.to_string_lossy()).collect();
            let data =
                json!({"name": skill.name(), "path": path, "content": content, "files": files});
            return Ok(Output::new(content + &files_note, data));
        }
        Some(status) => format!("The script failed ({status})."),
        None => format!("The script was stopped at its time limit of {:?}.", runner.time_limit),
    };
    let missing = launcher.missing.map(|text| format!(" {}", head(&one_line(&text), room / 3)));
    let missing = missing.unwrap_or_default();
    let output = output.text(room - files_note.len() - missing.len());
    Err(ToolError::new(
        ErrorKind::ScriptFailed,
        format!("{verdict}{missing}\n{output}{files_note}"),
    ))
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

/// Another skill's script runs only under that skill's name, and a shared file never.
fn own_file<'a>(
    view: &'a View,
    state: &State,
    skill: &'a Skill,
    asked: &str,
) -> Result<Resource<'a>, ToolError> {
    let found = locate(view, state, skill, asked).ok();
    match found
        .and_then(|found| Some((found.skill, found.skill.served_resource(found.file?.path())?)))
    {
        Some((owner, file)) if owner.name() == skill.name() => Ok(file),
        Some((owner, file)) => Err(invalid(format!(
            "That script belongs to another skill. Name the skill {} and the path {}.",
            quoted(owner.name()),
            quoted(file.path())
        ))),
        None => {
            let statement =
                format!("The skill {} has no script {}.", quoted(skill.name()), quoted(asked));
            Err(ToolError::not_found(
                &statement,
                asked,
                skill.served_resources().map(|file| file.path()),
            ))
        }
    }
}

fn denied() -> ToolError {
    ToolError::new(
        ErrorKind::Denied,
        "The user did not allow the script to run. Do not try it again unless they ask.",
    )
}

fn failed(kind: ErrorKind, statement: &str) -> impl Fn(io::Error) -> ToolError {
    move |error| ToolError::new(kind, format!("{statement}: {}.", one_line(&error.to_string())))
}
