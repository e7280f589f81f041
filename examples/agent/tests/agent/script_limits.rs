//! A script cannot outlast its time, fill the context or hang the agent.

use std::fs;

use rustix::process::{Pid, Signal, kill_process, test_kill_process};

use crate::sandbox::{Sandbox, assert_contains, eventually};
use crate::scripts::{AFTER_FAILURE, model, with_script};
use crate::wire::{Wire, run_script};

/// Starts a child that outlasts the test's patience and holds the output open.
const START_CHILD: &str = "sleep 100 & echo $! > \"$HOME/child\"";

fn run(sandbox: &Sandbox, seconds: &str) -> Result<String, String> {
    let server = model(Wire::Anthropic, &[run_script("tool", "run.sh", &[])]);
    let args = ["--approve-scripts", "--script-timeout", seconds, "go"];
    sandbox.run(sandbox.agent(Wire::Anthropic, &server).args(args), "").answered("ok\n");
    Wire::Anthropic.results(&server.requests()[1]).remove(0)
}

fn child(sandbox: &Sandbox) -> Option<Pid> {
    Pid::from_raw(fs::read_to_string(sandbox.path("home/child")).ok()?.trim().parse().ok()?)
}

#[track_caller]
fn assert_child_ends(sandbox: &Sandbox) {
    let child = child(sandbox).unwrap();
    assert!(eventually(|| test_kill_process(child).is_err()), "the child is still running");
}

#[test]
fn the_time_limit_ends_the_script_and_its_children() {
    let sandbox = with_script(&format!("trap '' TERM INT; {START_CHILD}; echo begun; wait"));
    assert_eq!(
        run(&sandbox, "2"),
        Err(format!("The script was stopped at its time limit of 2s.\nbegun\n{AFTER_FAILURE}"))
    );
    assert_child_ends(&sandbox);
}

#[test]
fn a_child_that_holds_the_output_open_does_not_hang_the_agent() {
    let sandbox = with_script(&format!("{START_CHILD}; echo done"));
    assert_eq!(run(&sandbox, "100"), Ok("done\n".into()));
    assert_child_ends(&sandbox);
}

#[cfg(target_os = "linux")]
#[test]
fn a_child_in_another_session_is_ended_too() {
    let sandbox = with_script(&format!(
        "setsid sh -c '{START_CHILD}; wait' &\nuntil [ -s \"$HOME/child\" ]; do :; done; echo done"
    ));
    assert_eq!(run(&sandbox, "100"), Ok("done\n".into()));
    assert_child_ends(&sandbox);
}

#[test]
fn an_interrupt_ends_the_script_with_the_agent() {
    let sandbox = with_script(&format!("{START_CHILD}; wait"));
    let server = model(Wire::OpenAi, &[run_script("tool", "run.sh", &[])]);
    let agent =
        sandbox.start(sandbox.agent(Wire::OpenAi, &server).args(["--approve-scripts", "go"]));
    assert!(eventually(|| child(&sandbox).is_some()));
    kill_process(Pid::from_child(&agent), Signal::INT).unwrap();
    assert_eq!(sandbox.finish(agent).code, Some(130));
    assert_child_ends(&sandbox);
}

#[test]
fn long_output_is_cut_and_the_script_still_finishes() {
    let output = run(&with_script("printf '%01000000d' 0"), "100").unwrap();
    let half = "0".repeat(32_768);
    assert_eq!(output, format!("{half}\n[934464 bytes of output were left out here]\n{half}"));
}

#[test]
fn endless_output_does_not_put_off_the_time_limit() {
    let error = run(&with_script("while :; do printf '%01000d' 0; done"), "1").unwrap_err();
    assert_contains(&error[..100], "time limit");
    assert!(error.len() < 66_000);
}

#[test]
fn output_need_not_be_text() {
    assert_eq!(run(&with_script("printf 'a\\377'"), "100"), Ok("a\u{fffd}".into()));
    assert_eq!(run(&with_script(""), "100"), Ok("(no output)".into()));
}
