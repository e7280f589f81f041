//! Runs the example as a user would.

use std::fs;
use std::path::Path;
use std::process::Command;

fn run(dir: &Path, arguments: &[&str]) -> (bool, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hello-skills"));
    command.env_clear().env("HOME", dir.join("home")).env("USERPROFILE", dir.join("home"));
    let output = command.args(arguments).current_dir(dir).output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn prints_the_catalog_and_loads_a_skill() {
    let dir = tempfile::tempdir().unwrap();
    let (ok, text) = run(dir.path(), &["release-notes"]);
    assert!(ok && text.contains("<name>commit-message</name>"), "{text}");
    assert!(
        text.contains("<skill name=\"release-notes\">") && text.contains("- scripts/changes.sh")
    );

    let (ok, text) = run(dir.path(), &["release-note"]);
    assert!(!ok && text.contains("the nearest is \"release-notes\""), "{text}");
}

#[test]
fn installs_for_the_agent_that_it_finds() {
    let dir = tempfile::tempdir().unwrap();
    fs::create_dir_all(dir.path().join("home/.claude")).unwrap();
    assert!(run(dir.path(), &["skills", "install", "--scope", "user"]).0);
    let installed = fs::read(dir.path().join("home/.claude/skills/release-notes/SKILL.md"));
    assert_eq!(installed.unwrap(), include_bytes!("../skills/release-notes/SKILL.md"));
}

#[test]
fn a_named_skill_brings_those_that_it_requires() {
    let dir = tempfile::tempdir().unwrap();
    let (ok, text) = run(dir.path(), &["skills", "install", "release-notes", "--dir", "out"]);
    assert!(
        ok && text.ends_with("  commit-message: installed\n  release-notes: installed\n"),
        "{text}"
    );
}
