//! The script runner. `script_limits.rs` tests what may run, and for how long.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fs, thread};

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
    assert!(ToolNames::default().with_tool(Tool::Load, "run_skill_script").is_err());
    for taken in ["path", "args", "arguments"] {
        assert!(ToolNames::default().with_name_parameter(taken).is_err(), "{taken}");
    }
    let asked = Arc::new(Mutex::new(Vec::new()));
    let dir = tempfile::tempdir().unwrap();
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
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn the_host_sets_the_environment_and_the_folder() {
    let dir = tempfile::tempdir().unwrap();
    let runner =
        ScriptRunner::new(|_| true).with_env([("GIVEN", "1")]).with_working_dir(dir.path());
    let script = "#!/bin/sh -e\r\necho \"$1|$GIVEN|$CARGO_PKG_NAME|$(pwd -P)\"";
    let expected = format!("a b;*|1||{}\n", dir.path().canonicalize().unwrap().display());
    assert_eq!(run(chat(script, runner), "run.sh").unwrap(), expected);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn output_fits_in_a_result() {
    let script = r"i=0; while [ $((i += 1)) -lt 900 ]; do printf '\377'; done; exit 1";
    let conversation = chat(script, ScriptRunner::new(|_| true)).with_max_result_bytes(1024);
    let error = run(conversation, "run.sh").unwrap_err().to_string();
    assert!(error.len() <= 1024 && error.contains("were left out here]"), "{error}");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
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
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn what_runs_is_what_was_checked_and_approved() {
    let skills = tempfile::tempdir().unwrap();
    let cache = tempfile::tempdir().unwrap();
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
    let output = run(conversation.with_scripts(swapping), "run.sh").unwrap();
    assert!(output.starts_with("SKILL.md\nrun.sh\n"), "{output}");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn long_output_keeps_its_start_and_its_end() {
    let runner = ScriptRunner::new(|_| true).with_max_output_bytes(12);
    let output = run(chat("echo first; printf %01000d 0; echo; echo total", runner), "run.sh");
    assert_eq!(output.unwrap(), "first\n\n[1001 bytes of output were left out here]\ntotal\n");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn the_files_that_a_script_writes_survive_and_are_named() {
    let cache = tempfile::tempdir().unwrap();
    let script = "echo a > out.txt; echo b > ~/report.txt; echo c > ~/.history";
    let usual = chat(script, ScriptRunner::new(|_| true));
    for mut conversation in [usual.fork(), usual.with_cache_dir(cache.path())] {
        let arguments = json!({"name": "tool", "path": "run.sh"});
        let output = conversation.call("run_skill_script", &arguments).unwrap();
        let files: Vec<PathBuf> = serde_json::from_value(output.data()["files"].clone()).unwrap();
        let mut texts: Vec<_> =
            files.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
        texts.sort();
        assert_eq!(texts, ["a\n", "b\n"]);
        assert!(files.iter().all(|file| output.text().contains(file.to_str().unwrap())));
        let report = files.iter().find(|file| file.ends_with("home/report.txt")).unwrap();
        fs::remove_dir_all(report.ancestors().nth(2).unwrap()).unwrap();
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn home_is_empty_and_goes_with_the_run() {
    let output = run(chat("ls -A ~; printf %s ~", ScriptRunner::new(|_| true)), "run.sh").unwrap();
    assert!(output.ends_with("/home") && output.starts_with('/'), "{output}");
    assert!(!PathBuf::from(output).exists());
}

/// A folder for `PATH` with programs that print their name, their arguments and one variable, and fail.
fn programs(names: &[&str]) -> tempfile::TempDir {
    let dir = tempfile::tempdir().unwrap();
    for name in names {
        // Written by another process, so that no thread's child has the file open when it is run.
        let text = format!("#!/bin/sh\necho {name} \"$@\" $PYTHONUNBUFFERED; exit 1");
        let mut writer = std::process::Command::new("sh");
        writer.args(["-c", "printf %s \"$1\" > $0 && chmod +x $0", name, &text]);
        assert!(writer.current_dir(dir.path()).status().unwrap().success());
    }
    dir
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn inline_dependencies_go_to_uv_unless_the_host_chooses() {
    let script =
        "#!/usr/bin/env python3\r\n# /// script\r\n# dependencies = [\"rich\"]\r\n# ///\r\n";
    let skill = builder("tool").resource("run.py", script.as_bytes()).build().unwrap();
    let failure = |runner: ScriptRunner, programs: tempfile::TempDir| {
        let runner = runner.with_env([("PATH", programs.path())]);
        let conversation = Registry::from_iter([skill.clone()]).conversation().with_scripts(runner);
        run(conversation, "run.py").unwrap_err().to_string()
    };
    let runner = ScriptRunner::new(|_| true);
    let with_uv = failure(runner.clone(), programs(&["uv", "python3"]));
    assert!(
        with_uv.contains("\nuv run --quiet --script /") && !with_uv.contains("missing"),
        "{with_uv}"
    );
    let without = failure(runner.clone(), programs(&["python3"]));
    assert!(without.contains("`uv` is missing") && without.contains("[\"rich\"]"), "{without}");
    assert!(without.contains("run.py a b;* 1\n"), "output is unbuffered: {without}");
    let chosen = failure(runner.with_interpreter(".py", ["pypy", "-O"]), programs(&["uv", "pypy"]));
    assert!(chosen.contains("\npypy -O /"), "{chosen}");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_change_to_a_bundled_file_outlasts_the_repair_of_the_cache() {
    let cache = tempfile::tempdir().unwrap();
    let conversation = chat("echo '# row' >> run.sh", ScriptRunner::new(|_| true));
    let mut conversation = conversation.with_cache_dir(cache.path());
    let output = conversation.call("run_skill_script", &json!({"name": "tool", "path": "run.sh"}));
    let changed = PathBuf::from(output.unwrap().data()["files"][0].as_str().unwrap());
    conversation.activate("tool").unwrap();
    assert!(fs::read_to_string(&changed).unwrap().ends_with("# row\n"));
    fs::remove_dir_all(changed.ancestors().nth(2).unwrap()).unwrap();
}

/// Python on Windows uses cp1252 unless it is told otherwise.
#[test]
#[cfg(windows)]
fn python_reads_and_prints_utf_8_and_finds_the_users_packages() {
    let script =
        "import site, sys\nprint('✓', open(sys.path[0] + '/a.txt').read(), site.USER_BASE, end='')";
    let skill =
        builder("tool").resource("run.py", script.as_bytes()).resource("a.txt", "café".as_bytes());
    let registry = Registry::from_iter([skill.build().unwrap()]);
    let conversation = registry.conversation().with_scripts(ScriptRunner::new(|_| true));
    let expected = format!(r"✓ café {}\Python", std::env::var("APPDATA").unwrap());
    assert_eq!(run(conversation, "run.py").unwrap(), expected);
}
