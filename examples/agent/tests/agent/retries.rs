//! Which failures are tried again, and when.

use std::time::{Duration, SystemTime};

use crate::sandbox::{Outcome, Sandbox};
use crate::server::{Request, Response, Server};
use crate::wire::{BOTH, Wire};

/// Asks a server that gives `failures`, and then answers.
fn ask(wire: Wire, failures: &[Response], flags: &[&str]) -> (Outcome, Vec<Request>) {
    let server = Server::start(failures.iter().cloned().chain([wire.says("ok")]));
    let sandbox = Sandbox::new();
    (sandbox.run(sandbox.agent(wire, &server).args(flags), "hi\n"), server.requests())
}

#[test]
fn the_status_decides_unless_the_server_says_otherwise() {
    let retried = [408, 409, 429, 500, 529].map(|status| (status, "x-other: 1", true));
    let given_up = [400, 401, 403, 404, 422].map(|status| (status, "x-other: 1", false));
    let told = [(400, "x-should-retry: true", true), (500, "x-should-retry: false", false)];
    for wire in BOTH {
        for (status, header, is_retried) in retried.into_iter().chain(given_up).chain(told) {
            let (outcome, requests) =
                ask(wire, &[Response::new(status, &[header, "retry-after-ms: 1"], "")], &[]);
            if is_retried {
                outcome.answered("ok\n");
                assert_eq!(requests[0].body, requests[1].body);
            } else {
                outcome.failed(1, &format!("HTTP {status}"));
                assert_eq!(requests.len(), 1);
            }
        }
    }
}

#[test]
fn it_backs_off_twice_and_then_gives_up() {
    let busy = Response::new(503, &["retry-after: -1"], "busy");
    let (outcome, requests) = ask(Wire::Anthropic, &vec![busy; 3], &[]);
    outcome.failed(1, "HTTP 503: busy\n");
    assert_eq!(requests.len(), 3);
    assert!(requests[1].time - requests[0].time >= Duration::from_millis(500));
    assert!(requests[2].time - requests[1].time >= Duration::from_secs(1));
}

#[test]
fn it_waits_as_long_as_it_is_told() {
    let (outcome, requests) =
        ask(Wire::OpenAi, &[Response::new(429, &["retry-after: 2"], "")], &[]);
    outcome.answered("ok\n");
    assert!(requests[1].time - requests[0].time >= Duration::from_secs(2));
}

#[test]
fn a_long_wait_is_left_to_the_user() {
    let date = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(3600));
    for wait in ["3600", &date] {
        let (outcome, requests) =
            ask(Wire::OpenAi, &[Response::new(429, &[&format!("retry-after: {wait}")], "")], &[]);
        outcome.failed(1, "try again in 3");
        assert_eq!(requests.len(), 1);
    }
}

#[test]
fn a_broken_connection_is_retried() {
    let broken = ["", "HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\n{"]
        .map(|sent| Response::Bytes(sent.into()));
    let (outcome, requests) = ask(Wire::Anthropic, &broken, &[]);
    outcome.answered("ok\n");
    assert_eq!(requests.len(), 3);
}

#[test]
fn a_silent_server_times_out() {
    let (outcome, _) = ask(Wire::OpenAi, &vec![Response::Silence; 3], &["--request-timeout=1"]);
    outcome.failed(1, "timed out");
    assert_eq!(outcome.stderr.matches("retrying").count(), 2);
}
