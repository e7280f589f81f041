//! Choosing the endpoint, and keeping each key to its own provider.

use crate::sandbox::{Sandbox, assert_contains};
use crate::server::{Response, Server};
use crate::wire::{BOTH, Wire};

const KEYS: [(&str, &str); 2] = [("ANTHROPIC_API_KEY", "secret-a"), ("OPENAI_API_KEY", "secret-o")];

#[test]
fn with_nothing_set_it_says_what_to_set() {
    let sandbox = Sandbox::new();
    let outcome = sandbox.run(sandbox.bare().env("OPENAI_API_KEY", "").arg("hello"), "");
    for name in ["ANTHROPIC_API_KEY", "OPENAI_BASE_URL", "AGENT_MODEL"] {
        outcome.failed(2, name);
    }
    sandbox.run(sandbox.bare().arg("--provider=openai"), "").failed(2, "set OPENAI_API_KEY");
}

#[test]
fn a_base_url_variable_is_enough_for_a_local_server() {
    for (wire, variable, suffix, path) in [
        (Wire::Anthropic, "ANTHROPIC_BASE_URL", "", "/v1/messages"),
        (Wire::Anthropic, "ANTHROPIC_BASE_URL", "/v1/", "/v1/messages"),
        (Wire::OpenAi, "OPENAI_BASE_URL", "/v1/", "/v1/chat/completions"),
    ] {
        let server = Server::start([wire.says("hi")]);
        let proxy = Server::start([]);
        let sandbox = Sandbox::new();
        let mut agent = sandbox.bare();
        agent.env(variable, server.url.clone() + suffix).env("ALL_PROXY", &proxy.url);
        sandbox.run(&mut agent, "").failed(2, "no model is set");
        sandbox.run(agent.env("AGENT_MODEL", "small"), "hello\n").answered("hi\n");

        let request = &server.requests()[0];
        assert_eq!((request.path.as_str(), request.body["model"].as_str()), (path, Some("small")));
        assert!(
            !request.headers.contains_key("authorization")
                && !request.headers.contains_key("x-api-key")
        );
    }
}

#[test]
fn each_provider_gets_only_its_own_key() {
    for (wire, header, value, other) in [
        (Wire::Anthropic, "x-api-key", "secret-a", KEYS[1]),
        (Wire::OpenAi, "authorization", "Bearer secret-o", KEYS[0]),
    ] {
        let server = Server::start(vec![wire.says("hi"); 3]);
        let sandbox = Sandbox::new();
        let agent = || sandbox.agent(wire, &server);
        sandbox.run(agent().envs(KEYS), "hello\n").answered("hi\n");
        sandbox.run(agent().envs([other]), "hello\n").answered("hi\n");
        sandbox.run(agent().envs(KEYS).arg("--api-key=from-flag"), "hello\n").answered("hi\n");

        let requests = server.requests();
        assert_eq!(requests[0].headers[header], value);
        assert_eq!(requests[1].headers.get(header), None);
        assert_contains(&requests[2].headers[header], "from-flag");
        assert!(!format!("{requests:?}").contains(other.1));
    }
}

#[test]
fn the_provider_is_never_guessed() {
    let server = Server::start([]);
    let sandbox = Sandbox::new();
    let urls = ["ANTHROPIC_BASE_URL", "OPENAI_BASE_URL"].map(|name| (name, &server.url));
    sandbox.run(sandbox.bare().envs(urls).args(["--model=m", "hi"]), "").failed(2, "--provider");
    let args = ["--base-url", &server.url, "--model=m", "hi"];
    sandbox.run(sandbox.bare().envs([KEYS[0]]).args(args), "").failed(2, "--provider");
    assert!(server.requests().is_empty());
}

#[test]
fn bad_settings_are_refused_without_quoting_secrets() {
    let server = Server::start([]);
    let url = &server.url;
    for (url, flag, cause) in [
        (url.clone(), "--api-key=a\nsecret", "API key holds"),
        (url.clone(), "--script-timeout=nan", "number of seconds"),
        (url.clone(), "--max-rounds=0", "--max-rounds"),
        (url.replace("//", "//me:secret@"), "hi", "no user name"),
        (format!("{url}?key=secret"), "hi", "query"),
        (url.replace("http://", ""), "hi", "must have the form"),
        (format!("{url}00000"), "hi", "must have the form"),
        (String::new(), "hi", "base URL is empty"),
    ] {
        let sandbox = Sandbox::new();
        let args = ["--provider=openai", "--model=m", "--base-url", &url, flag];
        let outcome = sandbox.run(sandbox.bare().args(args), "hi\n");
        outcome.failed(2, cause);
        assert!(!outcome.stderr.contains("secret"), "{outcome:?}");
    }
    assert!(server.requests().is_empty());
}

#[test]
fn a_key_that_the_server_quotes_is_hidden() {
    for (wire, (_, key)) in BOTH.into_iter().zip(KEYS) {
        let body = format!(r#"{{"error": {{"message": "bad key {key}"}}}}"#);
        let server = Server::start([
            Response::new(503, &["retry-after: 0"], &body),
            Response::new(401, &[], &body),
        ]);
        let sandbox = Sandbox::new();
        let outcome = sandbox.run(sandbox.agent(wire, &server).envs(KEYS), "hi\n");
        outcome.failed(1, "HTTP 401 (check the API key): bad key [API key]");
        assert!(!outcome.stderr.contains(key), "{outcome:?}");
    }
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Server::start([]);
    let server =
        Server::start([Response::new(302, &[&format!("location: {}", elsewhere.url)], "")]);
    let sandbox = Sandbox::new();
    let outcome = sandbox.run(sandbox.agent(Wire::Anthropic, &server).envs(KEYS), "hi\n");
    outcome.failed(1, "redirects are not followed");
    assert!(elsewhere.requests().is_empty());
}
