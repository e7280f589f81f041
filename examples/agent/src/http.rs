//! Posts JSON, and retries as the providers' own SDKs do.

use std::thread;
use std::time::{Duration, SystemTime};

use anyhow::{Result, bail};
use serde_json::Value;
use ureq::http::{HeaderMap, Response};

use crate::endpoint::Endpoint;
use crate::terminal;

const RETRIES: u32 = 2;
const FIRST_BACKOFF: Duration = Duration::from_millis(500);
const MAX_BACKOFF: Duration = Duration::from_secs(8);
/// A longer wait would look like a hang, and an earlier retry would be refused.
const MAX_RETRY_AFTER: Duration = Duration::from_secs(60);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_REPLY_BYTES: u64 = 16 * 1024 * 1024;
const MAX_CAUSE_CHARS: usize = 600;

pub struct Client {
    agent: ureq::Agent,
    endpoint: Endpoint,
}

struct Failure {
    cause: String,
    is_retryable: bool,
    retry_after: Option<Duration>,
}

impl Client {
    pub fn new(endpoint: Endpoint, timeout: Duration) -> Self {
        let mut config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            // A redirect could carry the key to another host.
            .max_redirects(0)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_global(Some(timeout));
        if endpoint.is_loopback() {
            config = config.proxy(None);
        }
        Self { agent: config.build().new_agent(), endpoint }
    }

    pub fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    pub fn post(&self, body: &Value) -> Result<Value> {
        let body = body.to_string();
        let mut retries = 0;
        loop {
            let failure = match self.attempt(&body) {
                Ok(reply) => return Ok(reply),
                Err(failure) => failure,
            };
            let cause = self.describe(&failure);
            if !failure.is_retryable || retries == RETRIES {
                bail!(cause);
            }
            let backoff = (FIRST_BACKOFF * 2_u32.pow(retries)).min(MAX_BACKOFF);
            let wait = failure.retry_after.unwrap_or(backoff);
            if wait > MAX_RETRY_AFTER {
                bail!("{cause} (the server says to try again in {} s)", wait.as_secs());
            }
            terminal::note(&format!("{cause}; retrying in {:.1} s", wait.as_secs_f64()));
            thread::sleep(wait);
            retries += 1;
        }
    }

    fn attempt(&self, body: &str) -> Result<Value, Failure> {
        let Endpoint { api, url, key, .. } = &self.endpoint;
        let mut request = self.agent.post(url).content_type("application/json");
        for (name, value) in api.headers(key.as_deref()) {
            request = request.header(name, value);
        }
        let mut response = request.send(body)?;
        let bytes = response.body_mut().with_config().limit(MAX_REPLY_BYTES).read_to_vec();
        if !response.status().is_success() {
            // The status decides what happens next, even if the body broke off.
            let detail = match bytes {
                Ok(bytes) => error_text(&bytes),
                Err(error) => error.to_string(),
            };
            return Err(Failure::from_status(&response, &detail));
        }
        let bytes = bytes?;
        let cause = match serde_json::from_slice::<Value>(&bytes) {
            Ok(reply) if reply["error"].is_null() => return Ok(reply),
            Ok(_) => error_text(&bytes),
            Err(error) => format!("the reply is not JSON ({error}): {}", error_text(&bytes)),
        };
        Err(Failure { cause, is_retryable: false, retry_after: None })
    }

    /// Servers quote a key that they reject. It is hidden before the text is shortened, which could
    /// leave half of it.
    fn describe(&self, failure: &Failure) -> String {
        let mut cause = format!("{}: {}", self.endpoint.url, failure.cause);
        if let Some(key) = &self.endpoint.key {
            cause = cause.replace(key, "[API key]");
        }
        terminal::summary(&cause, MAX_CAUSE_CHARS)
    }
}

impl Failure {
    fn from_status<B>(response: &Response<B>, detail: &str) -> Self {
        let status = response.status().as_u16();
        let headers = response.headers();
        let is_retryable = match header(headers, "x-should-retry") {
            Some("true") => true,
            Some("false") => false,
            _ => matches!(status, 408 | 409 | 429 | 500..),
        };
        let advice = match status {
            300..=399 => " (redirects are not followed; check the base URL)",
            401 => " (check the API key)",
            404 => " (check the base URL and the model)",
            _ => "",
        };
        let cause = format!("HTTP {status}{advice}: {detail}");
        Self { cause, is_retryable, retry_after: retry_after(headers) }
    }
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Self {
        use ureq::Error::{
            ConnectProxyFailed, ConnectionFailed, HostNotFound, Io, Protocol, Timeout,
        };
        let is_retryable = matches!(
            error,
            Io(_)
                | Timeout(_)
                | HostNotFound
                | ConnectionFailed
                | ConnectProxyFailed(_)
                | Protocol(_)
        );
        let cause = match error {
            Timeout(ureq::Timeout::Global) => "timed out (see --request-timeout)".into(),
            Io(error) => format!("the connection failed: {error}"),
            error => error.to_string(),
        };
        Self { cause, is_retryable, retry_after: None }
    }
}

/// The message in the `body` of an error, or else the whole body.
fn error_text(body: &[u8]) -> String {
    if body.is_empty() {
        return "(empty body)".into();
    }
    let Ok(json) = serde_json::from_slice::<Value>(body) else {
        return String::from_utf8_lossy(body).into();
    };
    match json["error"]["message"].as_str().or(json["error"].as_str()) {
        Some(message) => message.into(),
        None => json.to_string(),
    }
}

/// How long the server says to wait.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    if let Some(wait) = header(headers, "retry-after-ms").and_then(parse_seconds) {
        return Some(wait / 1000);
    }
    let seconds_or_date = header(headers, "retry-after")?;
    if let Some(wait) = parse_seconds(seconds_or_date) {
        return Some(wait);
    }
    let date = httpdate::parse_http_date(seconds_or_date).ok()?;
    date.duration_since(SystemTime::now()).ok()
}

fn parse_seconds(text: &str) -> Option<Duration> {
    let seconds = text.parse().ok()?;
    Duration::try_from_secs_f64(seconds).ok()
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}
