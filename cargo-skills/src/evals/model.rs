//! Gives a model the runtime's real prompt and tools, and sees which skills it loads.

use std::thread;
use std::time::{Duration, SystemTime};

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};
use skills_core::escape::one_line;
use skills_core::text::{quoted, shorten};
use skills_runtime::{Conversation, Registry};
use ureq::http::Response;

use super::api::Endpoint;
use super::outcome::Run;
use crate::output::tell;

/// Enough to search, to load a few skills one after another, and to answer.
const MAX_REPLIES: usize = 6;
/// The model ended a reply that has one of these, and no limit, filter or error did. Some servers that
/// copy OpenAI say `eos` or `eos_token` where it says `stop`.
const GOOD_ENDS: &[&str] = &[
    "end_turn",
    "tool_use",
    "stop_sequence",
    "stop",
    "eos",
    "eos_token",
    "tool_calls",
    "completed",
];
const RETRIES: u32 = 4;
const FIRST_WAIT: Duration = Duration::from_millis(500);
/// Waiting longer would look like a hang, and an earlier retry would be refused.
const MAX_WAIT: Duration = Duration::from_secs(120);
const MAX_SHOWN_CAUSE: usize = 400;

/// Sends requests within a cap, and waits when it is told to.
pub struct Model {
    endpoint: Endpoint,
    agent: ureq::Agent,
    max_requests: usize,
    pub sent: usize,
}

/// Why a request brought no reply.
struct Failure {
    cause: String,
    /// How long to wait before trying again, if that may help.
    retry_after: Option<Duration>,
}

impl Model {
    pub fn new(endpoint: Endpoint, timeout: Duration, max_requests: usize) -> Result<Self> {
        // A redirect could carry the key to another host.
        let config = ureq::Agent::config_builder()
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(timeout));
        let config = if endpoint.is_loopback() { config.proxy(None) } else { config };
        #[cfg(feature = "https")]
        let config = if endpoint.url.scheme_str() == Some("https") {
            // It fails only if a provider is installed already.
            #[allow(
                deprecated,
                reason = "ring lacks post-quantum key exchange, but builds far faster"
            )]
            let _ = rustls::crypto::ring::default_provider().install_default();
            config.tls_config(trusted_roots()?)
        } else {
            config
        };
        Ok(Self { endpoint, agent: config.build().into(), max_requests, sent: 0 })
    }

    /// Asks `query`, and goes on until the model stops calling tools. A skill may send it to another.
    pub fn run(&mut self, registry: &Registry, query: &str) -> Result<Run> {
        let mut conversation = registry.conversation();
        let unfinished = self.converse(&mut conversation, query)?;
        let loaded = conversation.active().iter().map(|skill| skill.name().into()).collect();
        Ok(Run { loaded, unfinished })
    }

    /// Returns why the model may have had more to load, unless it ended by itself.
    fn converse(&mut self, conversation: &mut Conversation, query: &str) -> Result<Option<String>> {
        let api = self.endpoint.api;
        let provider = api.provider();
        let system = conversation.system_prompt();
        let tools = conversation.tools_json(provider);
        if tools.is_empty() {
            return Ok(None);
        }
        let mut history = vec![json!({"role": "user", "content": query})];
        for _ in 0..MAX_REPLIES {
            let body = api.body(&self.endpoint.model, &system, &tools, &history);
            let reply = api.read(&self.post(&body)?)?;
            // Half a tool call can still look valid.
            if let Some(end) = &reply.end
                && !GOOD_ENDS.contains(&end.as_str())
            {
                let end = self.endpoint.without_secrets(end);
                return Ok(Some(format!("a reply ended with {}", quoted(&end))));
            }
            let mut results = Vec::new();
            for call in &reply.calls {
                let unknown_tool = || provider.tool_result(call, Err("There is no such tool."));
                results.extend(conversation.answer(provider, call).or_else(unknown_tool));
            }
            if results.is_empty() {
                return Ok(match reply.end.as_deref() {
                    None => Some("a reply did not say why it ended".into()),
                    Some("tool_use" | "tool_calls") => Some("a reply lost its tool call".into()),
                    Some(_) => None,
                });
            }
            history.extend(reply.turn);
            history.extend(api.result_messages(results));
        }
        Ok(Some(format!("the model was still calling tools after {MAX_REPLIES} replies")))
    }

    fn post(&mut self, body: &Value) -> Result<Value> {
        let mut retries = 0;
        loop {
            ensure!(
                self.sent < self.max_requests,
                "stopped after {} requests; see --max-requests",
                self.sent
            );
            self.sent += 1;
            let usual_wait = FIRST_WAIT * 2_u32.pow(retries);
            let failure = match self.attempt(body, usual_wait) {
                Ok(reply) => return Ok(reply),
                Err(failure) => failure,
            };
            let cause = self.shown_cause(&failure.cause);
            let Some(wait) = failure.retry_after else { bail!(cause) };
            ensure!(retries < RETRIES, cause);
            ensure!(
                wait <= MAX_WAIT,
                "{cause}\nthe server says to try again in {} s",
                wait.as_secs()
            );
            tell("note", &format!("{cause}; trying again in {:.1} s", wait.as_secs_f64()));
            thread::sleep(wait);
            retries += 1;
        }
    }

    /// Sends `body` once. `usual_wait` is for a failure of which the server does not say how long it lasts.
    fn attempt(&self, body: &Value, usual_wait: Duration) -> Result<Value, Failure> {
        let response = self.send(body).map_err(|error| {
            let may_pass = matches!(error, ureq::Error::Io(_) | ureq::Error::Timeout(_));
            Failure { cause: error.to_string(), retry_after: may_pass.then_some(usual_wait) }
        })?;
        if !response.status().is_success() {
            let cause = format!("HTTP {}: {}", response.status().as_u16(), response.body());
            let wait = asked_wait(&response).unwrap_or(usual_wait);
            let retry_after = is_worth_retrying(&response).then_some(wait);
            return Err(Failure { cause, retry_after });
        }
        match serde_json::from_str::<Value>(response.body()) {
            Ok(reply) if reply["error"].is_null() => Ok(reply),
            _ => {
                let cause = format!("this is no reply: {}", response.body());
                Err(Failure { cause, retry_after: None })
            }
        }
    }

    /// `cause` on one short line, after the host and without any key.
    fn shown_cause(&self, cause: &str) -> String {
        let host = self.endpoint.url.host().unwrap_or_default();
        let text = self.endpoint.without_secrets(&format!("{host}: {cause}"));
        shorten(&one_line(&text), MAX_SHOWN_CAUSE).into_owned()
    }

    fn send(&self, body: &Value) -> Result<Response<String>, ureq::Error> {
        let mut request = self.agent.post(&self.endpoint.url).content_type("application/json");
        for (name, value) in &self.endpoint.headers {
            request = request.header(name, value);
        }
        let (head, mut body) = request.send(body.to_string())?.into_parts();
        Ok(Response::from_parts(head, body.read_to_string()?))
    }
}

/// A company that inspects its traffic names its own certificates in `SSL_CERT_FILE`.
#[cfg(feature = "https")]
fn trusted_roots() -> Result<ureq::tls::TlsConfig> {
    use anyhow::Context;
    use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};

    let Some(file) = std::env::var_os("SSL_CERT_FILE").filter(|file| !file.is_empty()) else {
        return Ok(TlsConfig::default());
    };
    let pem = fs_err::read(file).context("cannot read SSL_CERT_FILE")?;
    let mut roots = Vec::new();
    for item in parse_pem(&pem) {
        if let PemItem::Certificate(certificate) =
            item.context("SSL_CERT_FILE is not in PEM format")?
        {
            roots.push(certificate);
        }
    }
    ensure!(!roots.is_empty(), "SSL_CERT_FILE has no certificate in PEM format");
    Ok(TlsConfig::builder().root_certs(RootCerts::new_with_certs(&roots)).build())
}

fn is_worth_retrying(response: &Response<String>) -> bool {
    match response.headers().get("x-should-retry") {
        Some(advice) if advice == "false" => false,
        Some(advice) if advice == "true" => true,
        _ => matches!(response.status().as_u16(), 408 | 409 | 429 | 500..),
    }
}

/// `retry-after` has seconds or a date, and OpenAI adds `retry-after-ms`.
fn asked_wait(response: &Response<String>) -> Option<Duration> {
    let header = |name| response.headers().get(name)?.to_str().ok();
    let duration = |name, seconds_per_unit: f64| {
        let number: f64 = header(name)?.parse().ok()?;
        Duration::try_from_secs_f64(number * seconds_per_unit).ok()
    };
    if let Some(wait) = duration("retry-after-ms", 0.001).or_else(|| duration("retry-after", 1.0)) {
        return Some(wait);
    }
    let date = httpdate::parse_http_date(header("retry-after")?).ok()?;
    date.duration_since(SystemTime::now()).ok()
}
