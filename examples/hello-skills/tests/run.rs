//! Runs the example as a user would.

use std::fs;
use std::path::Path;
use std::process::Command;

fn run(dir: &Path, arguments: &[&str]) -> (bool, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hello-skills"));
    command
        .env("HOME", dir.join("home"))
        .env("USERPROFILE", dir.join("home"))
        .env_remove("CLAUDE_CONFIG_DIR");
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
fn installs_at_the_git_root_and_spares_edits() {
    let dir = tempfile::tempdir().unwrap();
    let inner = dir.path().join("src");
    fs::create_dir(dir.path().join(".git")).unwrap();
    fs::create_dir(&inner).unwrap();
    assert!(run(&inner, &["skills", "install"]).0);
    let edited = dir.path().join(".claude/skills/release-notes/SKILL.md");
    assert_eq!(fs::read(&edited).unwrap(), include_bytes!("../skills/release-notes/SKILL.md"));

    fs::write(&edited, "mine").unwrap();
    assert!(run(&inner, &["skills", "status"]).1.contains("release-notes: edited (SKILL.md)"));
    assert!(!run(&inner, &["skills", "uninstall"]).0);
    assert_eq!(fs::read(&edited).unwrap(), b"mine");
    assert!(!dir.path().join(".agents/skills/release-notes").exists());
    assert!(run(&inner, &["skills", "uninstall", "--force"]).0 && !edited.exists());

    assert!(run(dir.path(), &["skills", "install", "--user"]).0);
    assert!(dir.path().join("home/.agents/skills/commit-message/references/examples.md").is_file());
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
