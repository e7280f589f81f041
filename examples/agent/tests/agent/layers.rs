//! The user's and the project's skills, over the embedded ones.

use crate::sandbox::{Sandbox, assert_contains};
use crate::server::Server;
use crate::wire::{Wire, load};

/// Returns the report, and the text that the model gets for `next-version`.
fn load_next_version(sandbox: &Sandbox, directory: &str, flags: &[&str]) -> (String, String) {
    let wire = Wire::Anthropic;
    let server = Server::start([wire.calls(&[load("next-version")]), wire.says("ok")]);
    let outcome = sandbox
        .run(sandbox.agent(wire, &server).current_dir(sandbox.path(directory)).args(flags), "go\n");
    outcome.answered("ok\n");
    (outcome.stderr, wire.results(&server.requests()[1]).remove(0).unwrap())
}

#[test]
fn the_user_wins_and_a_broken_skill_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.skill("home", "next-version", "");
    sandbox.write("home/.claude/skills/broken/SKILL.md", "No frontmatter.");
    let (report, text) = load_next_version(&sandbox, "project", &[]);
    assert_contains(&text, "Body of next-version in the home");
    assert_contains(&report, "missing-frontmatter");
    assert_contains(&report, "built-in");
}

#[test]
fn the_project_needs_trust() {
    let sandbox = Sandbox::new();
    sandbox.skill("project", "next-version", "");
    sandbox.write("project/src/lib.rs", "");
    let (report, text) = load_next_version(&sandbox, "project/src", &[]);
    assert_contains(&text, "# Next version");
    assert_contains(&report, "--trust-project");

    let (_, text) = load_next_version(&sandbox, "project/src", &["--trust-project"]);
    assert_contains(&text, "Body of next-version in the project");
}

#[test]
fn the_home_directory_is_not_an_untrusted_project() {
    let sandbox = Sandbox::new();
    sandbox.skill("home", "next-version", "");
    let (report, text) = load_next_version(&sandbox, "home", &[]);
    assert_contains(&text, "Body of next-version in the home");
    assert!(!report.contains("not trusted"), "{report}");
}
