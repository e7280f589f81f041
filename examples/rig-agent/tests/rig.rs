//! Drives the real binary against a scripted Chat Completions server on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::process::{Command, Output};
use std::sync::mpsc;
use std::{env, thread};

use serde_json::{Value, json};

/// The binary, with no key, proxy or endpoint inherited.
fn agent() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rig-agent"));
    command.env_clear().envs(env::var_os("SYSTEMROOT").map(|root| ("SYSTEMROOT", root)));
    command.env("AGENT_MODEL", "test-model").arg("Help me report a crash");
    command
}

/// Runs `agent` against a server that gives `replies`, and returns the requests that it made.
fn run(agent: &mut Command, replies: Vec<(u16, Value)>) -> (Output, Vec<Value>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    agent.env("OPENAI_BASE_URL", format!("http://{}/v1", listener.local_addr().unwrap()));
    let (sender, requests) = mpsc::channel();
    thread::spawn(move || {
        for (status, reply) in replies {
            let mut stream = BufReader::new(listener.accept().unwrap().0);
            let head =
                stream.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
            let lengths: Vec<u64> = head
                .filter_map(|line| line.strip_prefix("content-length: ")?.parse().ok())
                .collect();
            sender
                .send(serde_json::from_reader(stream.by_ref().take(lengths[0])).unwrap())
                .unwrap();
            let head = "content-type: application/json\r\nconnection: close";
            let response = format!("HTTP/1.1 {status} Scripted\r\n{head}\r\n\r\n{reply}");
            stream.get_mut().write_all(response.as_bytes()).unwrap();
        }
    });
    (agent.output().unwrap(), requests.try_iter().collect())
}

fn completion(message: Value, finish_reason: &str) -> (u16, Value) {
    let choices = json!([{"index": 0, "message": message, "finish_reason": finish_reason}]);
    (
        200,
        json!({"id": "1", "object": "chat.completion", "created": 0, "model": "test-model", "choices": choices}),
    )
}

fn calls(id: &str, tool: &str, arguments: Value) -> (u16, Value) {
    let function = json!({"name": tool, "arguments": arguments.to_string()});
    let call = json!({"id": id, "type": "function", "function": function});
    completion(json!({"role": "assistant", "tool_calls": [call]}), "tool_calls")
}

#[test]
fn the_agent_loads_a_skill_and_reads_its_files() {
    let (output, requests) = run(
        &mut agent(),
        vec![
            calls("a", "load_skill", json!({"name": "bug-reprot"})),
            calls("b", "load_skill", json!({"name": "bug-report"})),
            calls(
                "c",
                "read_skill_resource",
                json!({"name": "bug-report", "path": "references/template.md"}),
            ),
            calls("d", "load_skill", json!({"name": "bug-report"})),
            completion(json!({"role": "assistant", "content": "Done.\x1b[2J"}), "stop"),
        ],
    );
    assert!(output.status.success(), "{output:?}");
    assert_eq!(String::from_utf8(output.stdout).unwrap(), "Done.\u{fffd}[2J\n");

    assert!(requests[0]["messages"][0].to_string().contains("<name>bug-report</name>"));
    let tools = requests[0]["tools"].as_array().unwrap();
    let load = tools.iter().find(|tool| tool["function"]["name"] == "load_skill").unwrap();
    assert_eq!(
        load["function"]["parameters"]["properties"]["name"]["enum"],
        json!(["bisect", "bug-report"])
    );

    let expected = [
        ("a", "Available: bug-report"),
        ("b", "# Bug report"),
        ("c", "# Report template"),
        ("d", "already loaded"),
    ];
    assert_eq!(requests.len(), expected.len() + 1);
    for (request, (id, part)) in requests[1..].iter().zip(expected) {
        let result = request["messages"].as_array().unwrap().last().unwrap();
        assert_eq!(result["tool_call_id"], id);
        assert!(result["content"].to_string().contains(part), "{part:?} is not in {result}");
    }
}

#[test]
fn an_error_names_its_cause_but_not_the_key() {
    let rejection = (401, json!({"error": {"message": "bad key secret-key"}}));
    let (output, _) = run(agent().env("OPENAI_API_KEY", "secret-key"), vec![rejection]);
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(stderr.contains("bad key") && !stderr.contains("secret-key"), "{stderr}");
}

#[test]
fn with_no_endpoint_it_says_what_to_set() {
    let output = agent().output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr).unwrap().contains("OPENAI_BASE_URL"));
}
