//! The loop: tool calls, history, and `/name`.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_contains};
use crate::server::{Response, Server};
use crate::wire::{BOTH, Wire, history, load};

#[test]
fn answers_several_calls_in_each_round() {
    for wire in BOTH {
        let read = json!({"name": "next-version", "path": "references/changes.md", "offset": null});
        let server = Server::start([
            wire.calls(&[load("next-version"), load("commit-message")]),
            wire.calls(&[("read_skill_resource", read), load("next-version")]),
            wire.says("0.4.0"),
        ]);
        let sandbox = Sandbox::new();
        sandbox
            .run(sandbox.agent(wire, &server).args(["Which", "version?"]), "")
            .answered("0.4.0\n");

        let requests = server.requests();
        assert_eq!(history(&requests[0]), [json!({"role": "user", "content": "Which version?"})]);
        assert_contains(wire.system(&requests[0]), "<name>next-version</name>");
        let tools = requests[0].body["tools"].as_array().unwrap().iter();
        let names: Vec<_> =
            tools.map(|tool| &tool.get("function").unwrap_or(tool)["name"]).collect();
        assert_eq!(names, ["load_skill", "read_skill_resource", "run_skill_script"]);
        let results = requests[1..].iter().flat_map(|request| wire.results(request));
        let results: Vec<_> = results.map(Result::unwrap).collect();
        let expected =
            ["# Next version", "# Commit message", "# Classes of change", "already loaded"];
        assert_eq!(results.len(), expected.len());
        for (result, part) in results.iter().zip(expected) {
            assert_contains(result, part);
        }
    }
}

#[test]
fn bad_calls_go_back_to_the_model() {
    let cases = [
        (("fetch", json!({})), "no tool \"fetch\". The tools are load_skill"),
        (load("next-verison"), "next-version"),
        (("load_skill", json!({"name": []})), "name"),
        (("run_skill_script", json!([1])), "must be a JSON object"),
        (("run_skill_script", json!({"name": "a", "path": "b", "args": [1]})), "list of strings"),
        (("run_skill_script", json!({"name": "a", "path": "b", "args": ["\0"]})), "NUL"),
        (
            ("run_skill_script", json!({"name": "a", "path": "b", "args": ["x".repeat(9000)]})),
            "8192 bytes",
        ),
    ];
    for wire in BOTH {
        let server =
            Server::start([wire.calls(&cases.clone().map(|(call, _)| call)), wire.says("ok")]);
        let sandbox = Sandbox::new();
        sandbox.run(&mut sandbox.agent(wire, &server), "go\n").answered("ok\n");
        for (result, (_, part)) in wire.results(&server.requests()[1]).into_iter().zip(&cases) {
            assert_contains(&result.unwrap_err(), part);
        }
    }
}

#[test]
fn arguments_that_are_not_json_text_leave_a_valid_history() {
    let wire = Wire::OpenAi;
    let mut reply = wire.reply(None, &[load(""), load(""), ("list_skills", Value::Null)], false);
    for (index, sent) in
        [json!("{\"name\": "), json!({"name": "next-version"}), json!("")].into_iter().enumerate()
    {
        reply["choices"][0]["message"]["tool_calls"][index]["function"]["arguments"] = sent;
    }
    let server = Server::start([Response::json(&reply), wire.says("ok")]);
    let sandbox = Sandbox::new();
    sandbox.run(&mut sandbox.agent(wire, &server), "go\n").answered("ok\n");

    let request = &server.requests()[1];
    let results = wire.results(request);
    assert_contains(results[0].as_ref().unwrap_err(), "not valid JSON");
    assert!(results[1].is_ok() && results[2].is_ok(), "{results:?}");
    let echoed =
        |index: usize| history(request)[1]["tool_calls"][index]["function"]["arguments"].clone();
    assert_eq!([0, 1, 2].map(echoed), ["{}", r#"{"name":"next-version"}"#, "{}"]);
}

#[test]
fn signed_reasoning_is_sent_back_and_blank_text_is_not() {
    let wire = Wire::Anthropic;
    let thinking = json!({"type": "thinking", "thinking": "Hm.", "signature": "abc"});
    let mut reply = wire.reply(Some(" "), &[load("next-version")], false);
    let call = reply["content"][1].clone();
    reply["content"].as_array_mut().unwrap().insert(0, thinking.clone());
    let server = Server::start([Response::json(&reply), wire.says("ok")]);
    let sandbox = Sandbox::new();
    sandbox.run(&mut sandbox.agent(wire, &server), "go\n").answered("ok\n");
    assert_eq!(history(&server.requests()[1])[1]["content"], json!([thinking, call]));
}

#[test]
fn a_failed_turn_is_forgotten_and_earlier_ones_are_kept() {
    for wire in BOTH {
        let server = Server::start([
            wire.calls(&[load("commit-message")]),
            wire.says("one"),
            wire.calls(&[load("next-version")]),
            Response::rejection(),
            wire.calls(&[load("next-version"), load("commit-message")]),
            wire.says("three"),
        ]);
        let sandbox = Sandbox::new();
        let outcome = sandbox.run(&mut sandbox.agent(wire, &server), "first\r\n\nsecond\nthird");
        outcome.failed(1, "HTTP 400: rejected");
        assert_eq!(outcome.stdout, "one\nthree\n");

        let requests = server.requests();
        let before = history(&requests[2]);
        let after = history(&requests[4]);
        assert_eq!(before[..4], after[..4]);
        assert_eq!(after[3].get("tool_calls"), None);
        assert_eq!(after[4..], [json!({"role": "user", "content": "third"})]);
        let results = wire.results(&requests[5]);
        assert_contains(results[0].as_ref().unwrap(), "# Next version");
        assert_contains(results[1].as_ref().unwrap(), "already loaded");
    }
}

#[test]
fn rounds_are_bounded() {
    for wire in BOTH {
        let mut script = vec![wire.calls(&[load("next-version")]); 3];
        script.push(wire.says("ok"));
        let server = Server::start(script);
        let sandbox = Sandbox::new();
        let outcome =
            sandbox.run(sandbox.agent(wire, &server).arg("--max-rounds=3"), "loop\nnext\n");
        outcome.failed(1, "after 3 rounds");
        assert_eq!(history(&server.requests()[3]), [json!({"role": "user", "content": "next"})]);
    }
}

#[test]
fn unusable_replies_fail_the_turn() {
    for wire in BOTH {
        let call = wire.reply(None, &[load("next-version")], false).to_string();
        for (response, cause) in [
            (Response::json(&wire.reply(Some("So"), &[load("next")], true)), "cut off"),
            (wire.says(""), "reply is empty"),
            (Response::json(&json!([1])), "it has no `"),
            (Response::json(&json!({"error": "out of memory"})), "out of memory"),
            (Response::new(200, &[], "<html>"), "not JSON"),
            (Response::new(200, &[], &call.replace("\"id\"", "\"other\"")), "has no `id`"),
        ] {
            let server = Server::start([response]);
            let sandbox = Sandbox::new();
            sandbox.run(sandbox.agent(wire, &server).arg("go"), "").failed(1, cause);
            assert_eq!(server.requests().len(), 1);
        }
    }
}

#[test]
fn text_that_hits_the_token_limit_is_kept_with_a_warning() {
    for (wire, field) in BOTH.into_iter().zip(["max_tokens", "max_completion_tokens"]) {
        let server = Server::start([Response::json(&wire.reply(Some("So"), &[], true))]);
        let sandbox = Sandbox::new();
        let outcome = sandbox.run(sandbox.agent(wire, &server).args(["--max-tokens=1", "go"]), "");
        outcome.answered("So\n");
        assert_contains(&outcome.stderr, "warning: the reply was cut off");
        assert_eq!(server.requests()[0].body[field], 1);
    }
}

#[test]
fn a_slash_loads_a_skill_that_is_hidden_from_the_model() {
    for wire in BOTH {
        let server = Server::start([wire.says("ok"), wire.says("ok")]);
        let sandbox = Sandbox::new();
        sandbox.skill("home", "deploy", "disable-model-invocation: true");
        let input = "/deploy to  staging\n/etc/hosts is what?\n";
        sandbox.run(&mut sandbox.agent(wire, &server), input).answered("ok\nok\n");

        let request = &server.requests()[1];
        assert!(!wire.system(request).contains("deploy"));
        let history = history(request);
        assert_contains(history[0]["content"].as_str().unwrap(), "Body of deploy");
        assert!(history[0]["content"].as_str().unwrap().contains("\n\nARGUMENTS: to  staging\n"));
        assert_eq!(history[2]["content"], "/etc/hosts is what?");
    }
}

#[test]
fn bad_lines_are_reported_and_never_sent() {
    let server = Server::start([Wire::OpenAi.says("ok")]);
    let sandbox = Sandbox::new();
    sandbox.skill("home", "background", "user-invocable: false");
    let outcome = sandbox
        .run(&mut sandbox.agent(Wire::OpenAi, &server), b"/next-verison\n/background\n\xff\ngo\n");
    for cause in ["next-version", "Only the model", "not UTF-8"] {
        outcome.failed(1, cause);
    }
    sandbox.run(sandbox.agent(Wire::OpenAi, &server).arg(" "), "").failed(1, "request is empty");
    assert_eq!((outcome.stdout.as_str(), server.requests().len()), ("ok\n", 1));
}

#[test]
fn terminal_escapes_are_spelled_out() {
    let text = "a\x1b[2J\rb\u{9b}\u{202e}";
    for wire in BOTH {
        let server = Server::start([
            Response::json(&wire.reply(Some(text), &[(text, json!({text: text}))], false)),
            Response::new(400, &[], text),
        ]);
        let sandbox = Sandbox::new();
        let outcome = sandbox.run(&mut sandbox.agent(wire, &server), "go\n");
        assert_eq!(outcome.stdout, "a\\u{1b}[2J\\rb\\u{9b}\\u{202e}\n");
        outcome.failed(1, "HTTP 400: a\\u{1b}[2J");
        assert!(!outcome.stderr.contains(['\x1b', '\r', '\u{9b}', '\u{202e}']), "{outcome:?}");
    }
}
