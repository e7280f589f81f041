//! Which scripts may run, and that none can outlast its time, fill the context or hang the host.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::json;
use skills_runtime::{Conversation, ErrorKind, Registry, ScriptRunner, Source, ToolError, Trust};

use crate::support::{builder, skill_md, write};

/// Starts a child that outlasts the test and holds the output open.
const START_CHILD: &str = "sleep 100 & echo $! > child";
const AFTER_FAILURE: &str =
    "Call run_skill_script again if other arguments would help. If not, tell the user.";

fn runner_in(dir: &Path) -> ScriptRunner {
    ScriptRunner::new(|_| true).with_working_dir(dir)
}

fn chat(script: &str, runner: ScriptRunner) -> Conversation {
    let skill = builder("tool").resource("run", script.as_bytes().to_vec()).build().unwrap();
    Registry::from_iter([skill]).conversation().with_scripts(runner)
}

fn call(conversation: &mut Conversation, name: &str, path: &str) -> Result<String, ToolError> {
    let output = conversation.call("run_skill_script", &json!({"name": name, "path": path}))?;
    Ok(output.text().into())
}

fn run(script: &str, runner: ScriptRunner) -> Result<String, String> {
    let mut conversation = chat(&format!("#!/bin/sh\n{script}"), runner);
    call(&mut conversation, "tool", "run").map_err(|error| error.to_string())
}

fn eventually(condition: impl Fn() -> bool) -> bool {
    let deadline = Instant::now() + Duration::from_secs(20);
    while !condition() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(10));
    }
    condition()
}

fn child(dir: &Path) -> Option<u32> {
    fs::read_to_string(dir.join("child")).ok()?.trim().parse().ok()
}

#[track_caller]
fn assert_child_ends(dir: &Path) {
    let probe = format!("kill -0 {}", child(dir).unwrap());
    let has_ended = || !Command::new("sh").args(["-c", &probe]).output().unwrap().status.success();
    assert!(eventually(has_ended), "the child is still running");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn the_time_limit_ends_the_script_and_its_children() {
    let dir = tempfile::tempdir().unwrap();
    let runner = runner_in(dir.path()).with_time_limit(Duration::from_secs(2));
    let error = run(&format!("trap '' TERM INT; {START_CHILD}; echo begun; wait"), runner);
    let expected =
        format!("The script was stopped at its time limit of 2s.\nbegun\n{AFTER_FAILURE}");
    assert_eq!(error, Err(expected));
    assert_child_ends(dir.path());
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_child_that_holds_the_output_open_does_not_hang_the_host() {
    let dir = tempfile::tempdir().unwrap();
    let output = run(&format!("{START_CHILD}; echo done"), runner_in(dir.path()));
    assert_eq!(output.unwrap(), "done\n");
    assert_child_ends(dir.path());
}

#[cfg(target_os = "linux")]
#[test]
fn a_child_that_leaves_the_process_group_is_ended_too() {
    let dir = tempfile::tempdir().unwrap();
    let script =
        format!("setsid sh -c '{START_CHILD}; wait' &\nuntil [ -s child ]; do :; done; echo done");
    assert_eq!(run(&script, runner_in(dir.path())).unwrap(), "done\n");
    assert_child_ends(dir.path());
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn stop_all_on_a_clone_ends_a_running_script() {
    let dir = tempfile::tempdir().unwrap();
    let runner = runner_in(dir.path());
    let clone = runner.clone();
    let script = thread::spawn(move || run(&format!("{START_CHILD}; wait"), runner));
    assert!(eventually(|| child(dir.path()).is_some()));
    clone.stop_all();
    assert_child_ends(dir.path());
    assert!(script.join().unwrap().is_err());
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn long_output_is_cut_and_the_script_still_finishes() {
    let output = run("printf '%01000000d' 0", ScriptRunner::new(|_| true)).unwrap();
    let half = "0".repeat(32_768);
    assert_eq!(output, format!("{half}\n[934464 bytes of output were left out here]\n{half}"));
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn endless_output_does_not_put_off_the_time_limit() {
    let runner = ScriptRunner::new(|_| true).with_time_limit(Duration::from_secs(1));
    let error = run("while :; do printf '%01000d' 0; done", runner).unwrap_err();
    assert!(error[..100].contains("time limit") && error.len() < 66_000);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn output_need_not_be_text() {
    let runner = ScriptRunner::new(|_| true);
    assert_eq!(run(r"printf 'a\377'", runner.clone()).unwrap(), "a\u{fffd}");
    assert_eq!(run("", runner).unwrap(), "(no output)");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_failure_gives_the_status_and_the_output_but_not_the_source() {
    let runner = ScriptRunner::new(|_| true);
    let error = run("# source text\necho out; echo err >&2; exit 3\n", runner.clone());
    let expected = format!("The script failed (exit status: 3).\nout\nerr\n{AFTER_FAILURE}");
    assert_eq!(error, Err(expected));
    let error = call(&mut chat("#!/no/such/interpreter\n", runner), "tool", "run").unwrap_err();
    assert!(error.to_string().contains("the interpreter that it names"), "{error}");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_refused_script_is_not_extracted() {
    let dir = tempfile::tempdir().unwrap();
    let cache = dir.path().join("cache");
    let mut conversation = chat("#!/bin/sh\n", ScriptRunner::new(|_| false)).with_cache_dir(&cache);
    assert_eq!(call(&mut conversation, "tool", "run").unwrap_err().kind(), ErrorKind::Denied);
    assert!(!cache.exists());
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn only_a_listed_script_of_a_usable_skill_runs() {
    let temporary = tempfile::tempdir().unwrap();
    let dir = temporary.path();
    let hidden = skill_md("hidden", "Go.").replacen('\n', "\ndisable-model-invocation: true\n", 1);
    write(dir, "user/hidden/SKILL.md", hidden);
    write(dir, "user/tool/SKILL.md", skill_md("tool", "Go."));
    write(dir, "project/untrusted/SKILL.md", skill_md("untrusted", "Go."));
    for path in
        ["outside.sh", "user/hidden/run.sh", "user/tool/notes.md", "project/untrusted/run.sh"]
    {
        write(dir, path, ": > ran");
    }
    let outside = dir.join("outside.sh");
    portable::symlink(&outside, dir.join("user/tool/link.sh")).unwrap();
    let registry = Registry::new();
    let _ = registry.load(Source::user_dir(dir.join("user"))).unwrap();
    let _ = registry.load(Source::project_dir(dir.join("project"), Trust::Untrusted)).unwrap();
    let mut conversation = registry.conversation().with_scripts(runner_in(dir));

    for (name, path, cause) in [
        ("tool", "../hidden/run.sh", "has no script"),
        ("tool", outside.to_str().unwrap(), "has no script"),
        ("tool", "link.sh", "has no script"),
        ("tool", "SKILL.md", "has no script"),
        ("tool", "notes.md", "not a script"),
        ("hidden", "run.sh", "no skill"),
        ("untrusted", "run.sh", "no skill"),
    ] {
        let error = call(&mut conversation, name, path).unwrap_err();
        assert!(error.to_string().contains(cause), "{name} {path}: {error}");
    }
    assert!(!dir.join("ran").exists());

    conversation.activate("hidden").unwrap();
    call(&mut conversation, "hidden", "run.sh").unwrap();
    assert!(dir.join("ran").exists());
}

#[test]
fn bad_arguments_are_explained_before_the_user_is_asked() {
    let mut conversation = chat("#!/bin/sh\n", ScriptRunner::new(|_| panic!("asked")));
    let with_args = |args| json!({"name": "tool", "path": "run", "args": args}).to_string();
    for (arguments, cause) in [
        ("{\"name\": ".to_owned(), "not valid JSON"),
        ("[1]".to_owned(), "must be a JSON object"),
        (with_args(json!([1])), "list of strings"),
        (with_args(json!(["\0"])), "NUL"),
        (with_args(json!(["x".repeat(9000)])), "8192 bytes"),
    ] {
        let error = conversation.call_with_json_text("run_skill_script", &arguments).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn arguments_cannot_redraw_the_question() {
    let runner = ScriptRunner::new(|request| {
        let question = request.to_string();
        assert!(question.ends_with(r#"["\u{1b}[2K\r\nRun\u{202e}\u{200b}\""]"#), "{question}");
        false
    });
    let arguments =
        json!({"name": "tool", "path": "run", "args": ["\x1b[2K\r\nRun\u{202e}\u{200b}\""]});
    let error = chat("#!/bin/sh\n", runner).call("run_skill_script", &arguments).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Denied);
}
