//! `cargo skills test --model`, against scripted servers on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::evals::{case, garden};
use crate::support::{Folder, Run};

const KEY: &str = "the-key-for-the-scripted-server";

/// Answers each request with the next status line and body. Returns its URL, and what it is sent.
fn serve(script: Vec<(&'static str, Value)>) -> (String, Receiver<(String, Value)>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (sender, requests) = mpsc::channel();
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

const PROVIDERS: [&str; 3] = ["anthropic", "openai", "openai-responses"];

fn calls(provider: &str, tool: &str, input: Value) -> (&'static str, Value) {
    let arguments = input.to_string();
    let reply = match provider {
        "anthropic" => {
            json!({"stop_reason": "tool_use", "content": [{"type": "tool_use", "id": "c", "name": tool, "input": input}]})
        }
        "openai" => {
            let call = json!({"id": "c", "type": "function", "function": {"name": tool, "arguments": arguments}});
            json!({"choices": [{"finish_reason": "tool_calls", "message": {"role": "assistant", "tool_calls": [call]}}]})
        }
        _ => json!({"status": "completed", "output": [
            {"type": "reasoning", "id": "thought", "summary": []},
            {"type": "function_call", "call_id": "c", "name": tool, "arguments": arguments},
        ]}),
    };
    ("200 OK", reply)
}

fn ends(provider: &str, reason: Value) -> (&'static str, Value) {
    let reply = match provider {
        "anthropic" => json!({"stop_reason": reason, "content": []}),
        "openai" => {
            json!({"choices": [{"finish_reason": reason, "message": {"content": "Done."}}]})
        }
        _ => json!({"status": reason, "output": []}),
    };
    ("200 OK", reply)
}

fn answers(provider: &str) -> (&'static str, Value) {
    let position = PROVIDERS.iter().position(|known| *known == provider).unwrap();
    ends(provider, ["end_turn", "stop", "completed"][position].into())
}

#[test]
fn a_model_gets_the_real_prompt_and_is_asked_several_times() {
    for (provider, head) in PROVIDERS.into_iter().zip([
        "POST /v1/messages",
        "POST /chat/completions",
        "POST /responses",
    ]) {
        let folder = garden(&json!([case("sum up the call", true)]));
        let load = |name| calls(provider, "load_skill", json!({"name": name}));
        let search = calls(provider, "search_skills", json!({"query": "notes"}));
        let runs =
            [vec![search, load("notes")], vec![load("bread")], vec![load("bread"), load("notes")]];
        let script = runs.map(|replies| [replies, vec![answers(provider)]].concat()).concat();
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

        assert_eq!(sent[1].1.to_string().contains("thought"), provider == "openai-responses");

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
        answers("openai"),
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

#[test]
fn only_a_known_good_end_proves_that_a_skill_stays_unloaded() {
    let folder = garden(&json!([case("bake", false)]));
    for provider in PROVIDERS {
        let searching = vec![calls(provider, "search_skills", json!({"query": "a"})); 6];
        let bad_ends = [
            json!("tool_calls"),
            json!("length"),
            json!("content_filter"),
            json!("error"),
            json!(null),
        ];
        for script in
            bad_ends.map(|reason| vec![ends(provider, reason)]).into_iter().chain([searching])
        {
            let (url, _requests) = serve(script);
            let run = ask(&folder, provider, &url, "--runs 1");
            assert!(
                run.status == 1 && run.stdout.contains("nothing is proved"),
                "{}{}",
                run.stdout,
                run.stderr
            );
        }
        let (url, _requests) = serve(vec![answers(provider)]);
        assert_eq!(ask(&folder, provider, &url, "--runs 1").status, 0);
    }
}

#[test]
fn eos_is_a_normal_end() {
    let folder = garden(&json!([case("bake", false)]));
    for reason in ["eos", "eos_token"] {
        let (url, _requests) = serve(vec![ends("openai", reason.into())]);
        let run = ask(&folder, "openai", &url, "--runs 1");
        assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
    }
}

#[test]
fn a_gateway_gets_its_query_and_headers_and_is_obeyed() {
    let folder = garden(&json!([case("sum up", true)]));
    let refusal =
        ("500 Busy\r\nx-should-retry: false", json!({"error": "made-up-token, made-up-tenant"}));
    let (url, requests) = serve(vec![refusal; 2]);
    let mut command = folder.command("test skills --model m");
    for name in ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "OPENAI_BASE_URL"] {
        command.env_remove(name);
    }
    let run = Run::of(command.envs([
        ("ANTHROPIC_BASE_URL", &*format!("{url}/team/?version=2")),
        ("ANTHROPIC_AUTH_TOKEN", "made-up-token"),
        ("ANTHROPIC_CUSTOM_HEADERS", "X-Tenant: made-up-tenant\r\nX-Team: a"),
    ]));
    let sent: Vec<_> = requests.try_iter().collect();
    let [(head, _)] = &sent[..] else { panic!("{sent:?} {}", run.stderr) };
    for part in [
        "POST /team/v1/messages?version=2 ",
        "authorization: Bearer made-up-token",
        "x-tenant: made-up-tenant",
        "x-team: a",
    ] {
        assert!(head.contains(part), "{head}");
    }
    assert!(run.status == 2 && !run.stderr.contains("made-up"), "{}", run.stderr);
}
