//! The script runner. `examples/agent` tests its limits of time and output, through a real agent.

use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use serde_json::json;
use skills_runtime::{
    Conversation, ErrorKind, Registry, ScriptRunner, Source, Tool, ToolError, ToolNames,
};

use crate::support::{builder, skill_md, write};

fn chat(script: &str, runner: ScriptRunner) -> Conversation {
    let skill = builder("tool").resource("run.sh", script.as_bytes().to_vec()).build().unwrap();
    Registry::from_iter([skill]).conversation().with_scripts(runner)
}

fn run(mut conversation: Conversation, path: &str) -> Result<String, ToolError> {
    let output = conversation
        .call("run_skill_script", &json!({"name": "tool", "path": path, "args": ["a b;*"]}));
    Ok(output?.text().into())
}

#[test]
fn nothing_runs_without_a_runner_and_its_approval() {
    assert!(!Registry::new().conversation().handles("run_skill_script"));
    assert!(ToolNames::default().with_tool(Tool::Load, "run_skill_script").is_ok());
    let (asked, dir) = (Arc::new(Mutex::new(Vec::new())), tempfile::tempdir().unwrap());
    let log = asked.clone();
    let refusing = ScriptRunner::new(move |request| {
        log.lock().unwrap().push(request.to_string());
        false
    });
    let conversation = chat(": > ran", refusing.with_working_dir(dir.path()));
    assert!(!conversation.clone().with_tools([Tool::Load]).handles("run_skill_script"));
    assert_eq!(run(conversation, "{baseDir}/run.sh").unwrap_err().kind(), ErrorKind::Denied);
    assert_eq!(
        *asked.lock().unwrap(),
        [r#""run.sh" of the code skill "tool", with the arguments ["a b;*"]"#]
    );
    assert!(!dir.path().join("ran").exists());
}

#[test]
fn the_host_sets_the_environment_and_the_folder() {
    let dir = tempfile::tempdir().unwrap();
    let runner =
        ScriptRunner::new(|_| true).with_env([("GIVEN", "1")]).with_working_dir(dir.path());
    let script = "#!/bin/sh -e\r\necho \"$1|$GIVEN|$CARGO_PKG_NAME|$(pwd -P)\"";
    let expected = format!("a b;*|1||{}\n", dir.path().canonicalize().unwrap().display());
    assert_eq!(run(chat(script, runner), "run.sh").unwrap(), expected);
}

#[test]
fn output_fits_in_a_result() {
    let script = r"i=0; while [ $((i += 1)) -lt 900 ]; do printf '\377'; done; exit 1";
    let conversation = chat(script, ScriptRunner::new(|_| true)).with_max_result_bytes(1024);
    let error = run(conversation, "run.sh").unwrap_err().to_string();
    assert!(error.len() <= 1024 && error.ends_with("were left out]"), "{error}");
}

#[test]
fn the_end_of_one_script_spares_another() {
    let runner = ScriptRunner::new(|_| true);
    let slow = chat("sleep 1; echo done", runner.clone());
    let slow = thread::spawn(move || run(slow, "run.sh"));
    let stopped =
        run(chat("sleep 100", runner.with_time_limit(Duration::from_millis(200))), "run.sh");
    assert!(stopped.unwrap_err().to_string().contains("time limit"));
    assert_eq!(slow.join().unwrap().unwrap(), "done\n");
}

#[test]
fn what_runs_is_what_was_checked_and_approved() {
    let (skills, cache) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    write(skills.path(), "tool/SKILL.md", skill_md("tool", "Go."));
    write(skills.path(), "tool/run.sh", "ls \"$(dirname \"$0\")\"; : > left-behind");
    let registry = Registry::new();
    assert!(registry.load(Source::dir(skills.path())).unwrap().is_empty());
    let conversation = registry.conversation().with_cache_dir(cache.path());
    run(conversation.clone().with_scripts(ScriptRunner::new(|_| true)), "run.sh").unwrap();
    let swapping = ScriptRunner::new(move |_| {
        write(skills.path(), "tool/run.sh", "echo swapped");
        true
    });
    assert_eq!(run(conversation.with_scripts(swapping), "run.sh").unwrap(), "SKILL.md\nrun.sh\n");
}
