//! `cargo skills test`, by search and against scripted servers on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{Folder, Run};

const KEY: &str = "the-key-for-the-scripted-server";

fn garden(triggers: &Value) -> Folder {
    let folder = Folder::new();
    let bread = "---\nname: bread\ndescription: Bakes a loaf of bread. Use when the user bakes.\n---\nKnead.\n";
    folder.skill("skills/notes").write("skills/bread/SKILL.md", bread);
    folder.write("skills/notes/evals/triggers.json", format!("\u{feff}{triggers}"));
    folder
}

fn case(query: &str, should_trigger: bool) -> Value {
    json!({"query": query, "should_trigger": should_trigger})
}

#[test]
fn search_stands_in_for_a_model_and_names_the_winner() {
    let folder = garden(&json!([
        case("action items", true),
        case("bake a loaf\n\u{1b}", true),
        case("bake", false),
        case("meeting", false)
    ]));
    folder.write("skills/bread/evals/evals.json", r#"{"evals": [{"id": 1, "prompt": "zzz"}]}"#);
    folder.write("skills/bread/evals/grading.json", r#"{"summary": {}}"#);
    let run = folder.run("test skills");
    insta::assert_snapshot!(format!("{}{}[{}]", run.stderr, run.stdout, run.status));
    // Its neighbours still compete with a skill that is picked alone.
    let report = folder.run("test skills/notes --format json").json();
    assert_eq!(
        (&report["passed"], &report["failed"], &report["cases"][1]["winner"]),
        (&json!(2), &json!(2), &json!("bread"))
    );
}

#[test]
fn no_case_or_a_broken_file_is_a_failure() {
    for (text, cause) in [
        ("[]", "no test case was found"),
        ("[\n{\"query\": \"a\",}]", "triggers.json:2:15: trailing comma"),
        ("[\n{\"query\": \"a\"}]", "triggers.json:2:14: missing field `should_trigger`"),
        ("{\"evals\": [\n{\"prompt\": \" \"}]}", "triggers.json:2:15: the request is empty"),
    ] {
        let run =
            garden(&json!([])).write("skills/notes/evals/triggers.json", text).run("test skills");
        assert!(run.status == 1 && run.stderr.contains(cause), "{}", run.stderr);
    }
}

#[test]
fn a_new_skills_cases_pass_even_if_they_are_not_embedded() {
    let folder = Folder::new();
    folder.package(".", "app", "[package.metadata.skills]\nexclude = ['**/evals/**']\n");
    Run::of(
        folder
            .command("new notes --evals --description")
            .arg("Sums up \"meeting\" notes. Use after a call."),
    );
    let run = folder.run("test --format json");
    assert_eq!((run.status, &run.json()["passed"]), (0, &json!(2)));
}

/// Answers each request with the next status line and body. Returns its URL, and what it is sent.
fn serve(script: Vec<(&'static str, Value)>) -> (String, Receiver<(String, Value)>) {
    let (listener, (sender, requests)) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for ((status, reply), stream) in script.into_iter().zip(listener.incoming()) {
            let mut stream = BufReader::new(stream.unwrap());
            let head =
                stream.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
            let head = head.collect::<Vec<_>>().join("\n");
            let body = serde_json::Deserializer::from_reader(&mut stream).into_iter().next();
            sender.send((head, body.unwrap().unwrap())).unwrap();
            write!(stream.get_mut(), "HTTP/1.1 {status}\r\nconnection: close\r\n\r\n{reply}")
                .unwrap();
        }
    });
    (url, requests)
}

fn ask(folder: &Folder, provider: &str, url: &str, flags: &str) -> Run {
    let mut command = folder
        .command(&format!("test skills --model m --provider {provider} --base-url {url} {flags}"));
    Run::of(command.envs(["ANTHROPIC_API_KEY", "OPENAI_API_KEY"].map(|name| (name, KEY))))
}

fn calls(provider: &str, tool: &str, input: Value) -> (&'static str, Value) {
    let function = json!({"name": tool, "arguments": input.to_string()});
    (
        "200 OK",
        match provider {
            "anthropic" => {
                json!({"content": [{"type": "tool_use", "id": "c", "name": tool, "input": input}]})
            }
            _ => {
                json!({"choices": [{"message": {"role": "assistant", "tool_calls": [{"id": "c", "type": "function", "function": function}]}}]})
            }
        },
    )
}

#[test]
fn a_model_gets_the_real_prompt_and_is_asked_several_times() {
    for (provider, head) in
        [("anthropic", "POST /v1/messages"), ("openai", "POST /chat/completions")]
    {
        let folder = garden(&json!([case("sum up the call", true)]));
        let load = |name| calls(provider, "load_skill", json!({"name": name}));
        let script = vec![
            calls(provider, "search_skills", json!({"query": "notes"})),
            load("notes"),
            load("bread"),
            load("notes"),
        ];
        let (url, requests) = serve([script.clone(), script].concat());
        let run = ask(&folder, provider, &url, "--format json");
        let found = &run.json()["cases"][0];
        assert_eq!((run.status, &found["triggered"], &found["runs"]), (0, &json!(2), &json!(3)));

        let sent: Vec<_> = requests.try_iter().collect();
        let prompt = folder.run("prompt skills --system").stdout;
        assert!(sent[0].0.starts_with(head) && sent[0].0.contains(KEY), "{}", sent[0].0);
        assert!(sent[0].1.to_string().contains(&json!(prompt.trim_end()).to_string()));
        assert!(
            sent[0].1["tools"].to_string().contains("load_skill")
                && sent[1].1.to_string().contains("Best matches")
        );

        let strict = ask(&folder, provider, &url, "--threshold 1");
        assert!(
            strict.status == 1 && strict.stdout.contains("lost to `bread` (loaded in 2 of 3 runs)"),
            "{}",
            strict.stdout
        );
    }
}

#[test]
fn a_rate_limit_is_waited_out_and_the_key_is_never_shown() {
    let folder = garden(&json!([case("sum up", true), case("again", true)]));
    let (url, _requests) = serve(vec![
        ("429 Slow\r\nretry-after: 1", json!({"error": KEY})),
        calls("openai", "load_skill", json!({"name": "notes"})),
        ("401 No", json!({"error": KEY})),
    ]);
    let start = Instant::now();
    let run = ask(&folder, "openai", &url, "--runs 1");
    assert!(start.elapsed() >= Duration::from_secs(1) && run.status == 2);
    assert!(
        run.stdout.contains("1 passed")
            && run.stderr.contains("HTTP 401")
            && !run.stderr.contains(KEY),
        "{}",
        run.stderr
    );
}

#[test]
fn the_cap_holds_before_the_first_request_and_during_retries() {
    let folder = garden(&json!([case("sum up", true)]));
    let (url, requests) = serve(vec![("500 Busy\r\nretry-after-ms: 1", json!({})); 9]);
    assert!(
        ask(&folder, "openai", &url, "--max-requests 2")
            .stderr
            .contains("need at least 3 requests")
    );
    assert_eq!(requests.try_iter().count(), 0);
    assert!(
        ask(&folder, "openai", &url, "--max-requests 3")
            .stderr
            .contains("stopped after 3 requests")
    );
    assert_eq!(requests.try_iter().count(), 3);
}
