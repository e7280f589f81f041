//! Runs the example as a user would, with its scripted model or a server on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use serde_json::{Value, json};

const KEY: &str = "made-up-key";
const TIDES: &str = "---\nname: tides\ndescription: Reads tide tables.\n---\nRead them.";

/// The agent, and the server that it asks, which the test plays.
struct Chat {
    agent: Child,
    server: TcpListener,
}

impl Chat {
    fn start(arguments: &[&str]) -> Self {
        let server = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/v1", server.local_addr().unwrap());
        let mut command = Command::new(env!("CARGO_BIN_EXE_agent"));
        command.args(["--base-url", &url, "--model", "m"]).args(arguments);
        // An inherited proxy would get the requests.
        command.env_clear().env("AGENT_API_KEY", KEY);
        for name in ["PATH", "SYSTEMROOT"] {
            command.envs(env::var_os(name).map(|value| (name, value)));
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Self { agent: command.spawn().unwrap(), server }
    }

    fn type_line(&mut self, line: &str) {
        writeln!(self.agent.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    /// Answers the agent's next request, and returns that request.
    fn respond(&self, status: u16, body: Value) -> Value {
        let mut stream = BufReader::new(self.server.accept().unwrap().0);
        let lines = stream.by_ref().lines().map(Result::unwrap);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        assert!(head.contains(&format!("authorization: Bearer {KEY}")), "{head:?}");
        let request = serde_json::Deserializer::from_reader(&mut stream).into_iter().next();
        write!(stream.get_mut(), "HTTP/1.1 {status} Test\r\nconnection: close\r\n\r\n{body}")
            .unwrap();
        request.unwrap().unwrap()
    }

    fn say(&self, text: &str) -> Value {
        self.respond(200, json!({"choices": [{"message": {"role": "assistant", "content": text}}]}))
    }

    fn call(&self, tool: &str, arguments: Value) -> Value {
        let call =
            json!({"id": "c", "function": {"name": tool, "arguments": arguments.to_string()}});
        let message = json!({"role": "assistant", "tool_calls": [call]});
        self.respond(200, json!({"choices": [{"message": message}]}))
    }

    /// Ends the input, and returns all that the agent printed.
    fn finish(self) -> String {
        let output = self.agent.wait_with_output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }
}

fn last_message(request: &Value) -> &str {
    request["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap()
}

#[test]
fn it_runs_with_no_server() {
    let output = Command::new(env!("CARGO_BIN_EXE_agent")).arg("Which version?").output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(output.stdout, b"(scripted) After a breaking change to 0.3.1, release 0.4.0.\n");
}

#[test]
fn the_tool_arrives_with_its_skill() {
    let chat = Chat::start(&["Which version?"]);
    let bump = |version, change| json!({"version": version, "change": change});
    chat.call("bump_version", bump("1.4.2", "fix"));
    let early = chat.call("load_skill", json!({"name": "next-version"}));
    assert!(!early["tools"].to_string().contains("bump_version"));
    assert!(last_message(&early).contains("next-version"));

    let loaded = chat.call("bump_version", bump("1.4.2", "breaking"));
    assert!(loaded["tools"].to_string().contains("bump_version"));
    assert_eq!(last_message(&chat.call("bump_version", bump("1.4.2", "feature"))), "2.0.0");
    assert_eq!(last_message(&chat.call("bump_version", bump("0.0.2", "breaking"))), "1.5.0");
    assert_eq!(last_message(&chat.call("bump_version", bump("1.2", "fix"))), "0.0.3");
    assert!(last_message(&chat.say("Done.\x1b[2J")).starts_with("Error: "));
    assert!(chat.finish().starts_with("Done.\u{fffd}[2J\n"));
}

#[test]
fn a_new_skill_is_told_in_a_message_and_the_prefix_stays() {
    let dir = tempfile::tempdir().unwrap();
    let mut chat = Chat::start(&["--skills", dir.path().to_str().unwrap()]);
    chat.type_line("one");
    let before = chat.say("One.");
    fs::create_dir(dir.path().join("tides")).unwrap();
    fs::write(dir.path().join("tides/SKILL.md"), TIDES).unwrap();
    chat.type_line("two");
    let after = chat.say("Two.");
    assert_eq!(before["tools"], after["tools"]);
    assert_eq!(before["messages"][0], after["messages"][0]);
    assert!(after["messages"][3].to_string().contains("Reads tide tables."), "{after}");
    chat.finish();
}

#[test]
fn a_failed_turn_is_forgotten_and_its_error_hides_the_key() {
    let mut chat = Chat::start(&[]);
    chat.type_line("/next-version");
    chat.respond(401, json!({"error": format!("bad key {KEY}")}));
    chat.type_line("again");
    let request = chat.say("Done.");
    assert_eq!(request["messages"].as_array().unwrap().len(), 2);
    assert!(!request["tools"].to_string().contains("bump_version"));
    assert!(chat.finish().contains("bad key [API key]"));
}

#[test]
fn a_script_runs_only_if_the_user_agrees() {
    for (answer, expected) in [("y", "well formed"), ("", "did not allow")] {
        let mut chat = Chat::start(&["Check it."]);
        chat.type_line(answer);
        let script = json!({"name": "commit-message", "path": "scripts/check.sh", "args": ["Fix"]});
        chat.call("run_skill_script", script);
        assert!(last_message(&chat.say("Done.")).contains(expected));
        chat.finish();
    }
}

#[test]
fn a_script_gets_neither_the_users_input_nor_the_key() {
    let dir = tempfile::tempdir().unwrap();
    fs::create_dir(dir.path().join("tides")).unwrap();
    fs::write(dir.path().join("tides/SKILL.md"), TIDES).unwrap();
    let script = r#"read -r line || echo "no input, key <$AGENT_API_KEY>""#;
    fs::write(dir.path().join("tides/run.sh"), script).unwrap();
    let mut chat = Chat::start(&["--skills", dir.path().to_str().unwrap(), "Run it."]);
    // The agent's input stays open, so a script that shared it would wait.
    chat.type_line("y");
    chat.call("run_skill_script", json!({"name": "tides", "path": "run.sh"}));
    assert_eq!(last_message(&chat.say("Done.")), "no input, key <>\n");
    chat.finish();
}
