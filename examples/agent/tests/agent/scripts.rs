//! Which scripts may run, and what the model learns of them.

use std::fs;
use std::io::Write;

use serde_json::Value;

use crate::sandbox::{Sandbox, assert_contains, eventually};
use crate::server::Server;
use crate::wire::{BOTH, Wire, run_script};

pub const AFTER_FAILURE: &str =
    "Call run_skill_script again if other arguments would help. If not, tell the user.";

/// A sandbox whose user has the skill `tool`, with `script` as its `run.sh`.
pub fn with_script(script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.skill("home", "tool", "");
    sandbox.write("home/.agents/skills/tool/run.sh", script);
    sandbox
}

/// A model that makes `calls`, and then says "ok".
pub fn model(wire: Wire, calls: &[(&str, Value)]) -> Server {
    Server::start([wire.calls(calls), wire.says("ok")])
}

#[test]
fn an_embedded_script_runs_once_the_user_agrees() {
    for wire in BOTH {
        let server =
            model(wire, &[run_script("next-version", "scripts/bump.sh", &["1.4.2", "feature"])]);
        let sandbox = Sandbox::new();
        let outcome = sandbox.run(&mut sandbox.agent(wire, &server), "go\nYes\n");
        outcome.answered("ok\n");
        assert_contains(
            &outcome.stderr,
            "Arguments: [\"1.4.2\", \"feature\"]\nRun \"scripts/bump.sh\" of the built-in skill \"next-version\"",
        );
        assert_eq!(wire.results(&server.requests()[1]), [Ok("1.5.0\n".into())]);
    }
}

#[test]
fn the_embedded_scripts_do_their_jobs() {
    let bump = |version, class| run_script("next-version", "./scripts/bump.sh", &[version, class]);
    let check = |message| run_script("commit-message", "scripts/check.sh", &[message]);
    let cases = [
        (bump("1.4.2", "breaking"), Ok("2.0.0")),
        (bump("1.4.2", "fix"), Ok("1.4.3")),
        (bump("0.4.2", "breaking"), Ok("0.5.0")),
        (bump("0.4.2", "feature"), Ok("0.4.3")),
        (bump("0.0.2", "breaking"), Ok("0.0.3")),
        (bump("1.08.0", "fix"), Err("usage")),
        (bump("1.2", "fix"), Err("usage")),
        (bump("1.2.3", "other"), Err("usage")),
        (check("Quote $(it)\n\nBecause."), Ok("well formed")),
        (check("Fixed it.\nBecause."), Err("full stop\nline 2: a blank line")),
    ];
    let server = model(Wire::OpenAi, &cases.clone().map(|(call, _)| call));
    let sandbox = Sandbox::new();
    sandbox
        .run(sandbox.agent(Wire::OpenAi, &server).arg("--approve-scripts"), "go\n")
        .answered("ok\n");
    for (result, (call, expected)) in Wire::OpenAi.results(&server.requests()[1]).iter().zip(cases)
    {
        match (result, expected) {
            (Ok(text), Ok(part)) | (Err(text), Err(part)) => assert_contains(text, part),
            _ => panic!("{call:?} gave {result:?}"),
        }
    }
}

#[test]
fn anything_but_yes_is_no() {
    for answer in [&b""[..], b"\n", b"n\n", b"yes, but not now\n", b"\xff\n"] {
        let server = model(Wire::Anthropic, &[run_script("tool", "run.sh", &[])]);
        let sandbox = with_script(": > \"$HOME/ran\"");
        sandbox.run(sandbox.agent(Wire::Anthropic, &server).arg("go"), answer).answered("ok\n");
        let result = Wire::Anthropic.results(&server.requests()[1]).remove(0);
        assert_contains(&result.unwrap_err(), "did not allow");
        assert!(!sandbox.path("home/ran").exists() && !sandbox.path("cache").exists());
    }
}

#[test]
fn silence_is_no_and_the_chat_goes_on() {
    let wire = Wire::OpenAi;
    let server = Server::start([
        wire.calls(&[run_script("tool", "run.sh", &[])]),
        wire.says("one"),
        wire.says("two"),
    ]);
    let sandbox = with_script(": > \"$HOME/ran\"");
    let mut agent = sandbox.start(sandbox.agent(wire, &server).arg("--confirm-timeout=0.1"));
    let mut stdin = agent.stdin.take().unwrap();
    stdin.write_all(b"go\n").unwrap();
    assert!(eventually(|| server.requests().len() == 2));
    stdin.write_all(b"next\n").unwrap();
    drop(stdin);
    sandbox.finish(agent).answered("one\ntwo\n");
    assert!(!sandbox.path("home/ran").exists());
}

#[test]
fn only_a_listed_script_of_a_usable_skill_runs() {
    let script = ": > \"$HOME/ran\"";
    let sandbox = with_script(script);
    sandbox.skill("home", "hidden", "disable-model-invocation: true");
    sandbox.skill("project", "untrusted", "");
    for path in [
        "home/outside.sh",
        "home/.agents/skills/hidden/run.sh",
        "home/.agents/skills/tool/notes.md",
        "project/.agents/skills/untrusted/run.sh",
    ] {
        sandbox.write(path, script);
    }
    let outside = sandbox.path("home/outside.sh");
    std::os::unix::fs::symlink(&outside, sandbox.path("home/.agents/skills/tool/link.sh")).unwrap();
    let cases = [
        ("tool", "../hidden/run.sh", "has no script"),
        ("tool", outside.to_str().unwrap(), "has no script"),
        ("tool", "link.sh", "has no script"),
        ("tool", "SKILL.md", "has no script"),
        ("tool", "notes.md", "not a script"),
        ("hidden", "run.sh", "no skill"),
        ("untrusted", "run.sh", "no skill"),
    ];
    let server = model(Wire::Anthropic, &cases.map(|(name, path, _)| run_script(name, path, &[])));
    sandbox
        .run(sandbox.agent(Wire::Anthropic, &server).arg("--approve-scripts"), "go\n")
        .answered("ok\n");
    for (result, (_, _, cause)) in
        Wire::Anthropic.results(&server.requests()[1]).into_iter().zip(cases)
    {
        assert_contains(&result.unwrap_err(), cause);
    }
    assert!(!sandbox.path("home/ran").exists());

    let server = model(Wire::Anthropic, &[run_script("hidden", "run.sh", &[])]);
    sandbox.run(&mut sandbox.agent(Wire::Anthropic, &server), "/hidden\ny\n").answered("ok\n");
    assert!(sandbox.path("home/ran").exists());
}

#[test]
fn a_script_gets_its_arguments_and_folder_but_no_input_or_keys() {
    let script = r#"pwd -P; printf '<%s>' "$@"; read -r line
echo "|$line|$ANTHROPIC_API_KEY|$OPENAI_API_KEY|$GITHUB_TOKEN|$COPY|$PLAIN""#;
    let sandbox = with_script(script);
    let server = model(Wire::OpenAi, &[run_script("tool", "run.sh", &["a b", "$HOME;*"])]);
    let mut agent = sandbox.agent(Wire::OpenAi, &server);
    agent.envs([
        ("ANTHROPIC_API_KEY", "a"),
        ("OPENAI_API_KEY", "the-key-that-is-in-use"),
        ("GITHUB_TOKEN", "c"),
    ]);
    agent.envs([("COPY", "Bearer the-key-that-is-in-use"), ("PLAIN", "kept")]);
    sandbox
        .run(agent.args(["--approve-scripts", "--script-env=PLAIN", "go"]), "typed\n")
        .answered("ok\n");

    let folder = fs::read_dir(sandbox.path("cache")).unwrap().next().unwrap().unwrap().path();
    let expected =
        format!("{}\n<a b><$HOME;*>||||||kept\n", folder.canonicalize().unwrap().display());
    assert_eq!(Wire::OpenAi.results(&server.requests()[1]), [Ok(expected)]);
}

#[test]
fn a_failure_gives_the_status_and_the_output_but_not_the_source() {
    for wire in BOTH {
        let sandbox = with_script("#!/bin/sh\n# source text\necho out; echo err >&2; exit 3\n");
        sandbox.write("home/.agents/skills/tool/lost", "#!/no/such/interpreter\n");
        let server = model(wire, &["run.sh", "lost"].map(|path| run_script("tool", path, &[])));
        sandbox.run(&mut sandbox.agent(wire, &server), "go\ny\ny\n").answered("ok\n");
        let results = wire.results(&server.requests()[1]);
        assert_eq!(
            results[0],
            Err(format!("The script failed (exit status: 3).\nout\nerr\n{AFTER_FAILURE}"))
        );
        assert_contains(results[1].as_ref().unwrap_err(), "the interpreter that it names");
    }
}

#[test]
fn arguments_cannot_redraw_the_question() {
    let server = model(
        Wire::Anthropic,
        &[run_script("tool", "run.sh", &["\x1b[2K\r\nRun\u{202e}\u{200b}\""])],
    );
    let sandbox = with_script("");
    let outcome = sandbox.run(&mut sandbox.agent(Wire::Anthropic, &server), "go\n");
    assert_contains(&outcome.stderr, r#"Arguments: ["\u{1b}[2K\r\nRun\u{202e}\u{200b}\""]"#);
    assert!(!outcome.stderr.contains(['\x1b', '\r', '\u{202e}']), "{outcome:?}");
}
