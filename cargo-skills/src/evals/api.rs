//! The protocols in which a model is asked, and which of them it is behind, where, and with what key.

use std::env;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use serde_json::{Value, json};
use skills_runtime::Provider;
use ureq::http::{HeaderMap, HeaderName, HeaderValue, Uri};

/// Anthropic needs a limit, and a model's thinking counts toward it.
const MAX_TOKENS: u32 = 8192;
/// A shorter value of a gateway's header is no secret, and hiding it would garble messages.
const MIN_SECRET_BYTES: usize = 8;
const HIDDEN_SECRET: &str = "[API key]";
const ANTHROPIC_HOST: &str = "api.anthropic.com";
const OPENAI_HOST: &str = "api.openai.com";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Api {
    /// Anthropic Messages
    Anthropic,
    /// OpenAI Chat Completions, or a server that copies it
    #[value(name = "openai", alias = "openai-chat")]
    OpenAiChat,
    /// OpenAI Responses, which its newer models need for tools
    #[value(name = "openai-responses")]
    OpenAiResponses,
}

pub(super) struct Reply {
    /// What to send back as the model's turn.
    pub turn: Vec<Value>,
    /// The parts of it that may be tool calls.
    pub calls: Vec<Value>,
    /// Why it ended, if the server says.
    pub end: Option<String>,
}

impl Api {
    pub(super) fn provider(self) -> Provider {
        match self {
            Self::Anthropic => Provider::Anthropic,
            Self::OpenAiChat => Provider::OpenAiChat,
            Self::OpenAiResponses => Provider::OpenAiResponses,
        }
    }

    /// `base` has no query, and no `/` at its end.
    fn url(self, base: &str) -> String {
        match self {
            Self::Anthropic => format!("{}/v1/messages", base.trim_end_matches("/v1")),
            Self::OpenAiChat => format!("{base}/chat/completions"),
            Self::OpenAiResponses => format!("{base}/responses"),
        }
    }

    pub(super) fn body(
        self,
        model: &str,
        system: &str,
        tools: &[Value],
        history: &[Value],
    ) -> Value {
        match self {
            Self::Anthropic => {
                json!({"model": model, "max_tokens": MAX_TOKENS, "system": system, "tools": tools, "messages": history})
            }
            Self::OpenAiChat => {
                let messages = [&[json!({"role": "system", "content": system})], history].concat();
                json!({"model": model, "tools": tools, "messages": messages})
            }
            Self::OpenAiResponses => {
                json!({"model": model, "instructions": system, "tools": tools, "input": history})
            }
        }
    }

    pub(super) fn read(self, reply: &Value) -> Result<Reply> {
        match self {
            Self::Anthropic => read_messages(reply),
            Self::OpenAiChat => read_chat_completion(reply),
            Self::OpenAiResponses => read_responses(reply),
        }
    }

    /// The messages that answer one reply's tool calls.
    pub(super) fn result_messages(self, results: Vec<Value>) -> Vec<Value> {
        match self {
            Self::Anthropic => vec![json!({"role": "user", "content": results})],
            Self::OpenAiChat | Self::OpenAiResponses => results,
        }
    }
}

fn read_messages(reply: &Value) -> Result<Reply> {
    let blocks = reply["content"].as_array().context("the reply is not from a Messages API")?;
    // The API may send a blank text block, and refuses to be sent one.
    let is_blank =
        |block: &Value| block["text"].as_str().is_some_and(|text| text.trim().is_empty());
    let blocks: Vec<_> = blocks.iter().filter(|block| !is_blank(block)).cloned().collect();
    let turn = vec![json!({"role": "assistant", "content": blocks})];
    Ok(Reply { turn, calls: blocks, end: text(&reply["stop_reason"]) })
}

fn read_chat_completion(reply: &Value) -> Result<Reply> {
    let choice = &reply["choices"][0];
    let message = &choice["message"];
    let finish_reason = text(&choice["finish_reason"]);
    ensure!(message.is_object() || finish_reason.is_some(), "the reply is not a chat completion");
    let calls = message["tool_calls"].as_array().cloned().unwrap_or_default();
    let is_refusal = message["refusal"].as_str().is_some_and(|text| !text.is_empty());
    let end = if is_refusal { Some("refusal".into()) } else { finish_reason };
    Ok(Reply { turn: vec![message.clone()], calls, end })
}

fn read_responses(reply: &Value) -> Result<Reply> {
    let items = reply["output"].as_array().context("the reply is not from a Responses API")?;
    let is_refusal = items.iter().any(|item| item["content"][0]["type"] == "refusal");
    let end = if is_refusal {
        Some("refusal".into())
    } else {
        text(&reply["incomplete_details"]["reason"]).or(text(&reply["status"]))
    };
    // Every item goes back. A call without the reasoning before it is refused.
    Ok(Reply { turn: items.clone(), calls: items.clone(), end })
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(String::from)
}

pub struct Endpoint {
    pub api: Api,
    pub model: String,
    pub url: Uri,
    pub headers: HeaderMap,
    secrets: Vec<String>,
}

/// The variable for `what`, which the provider's own SDKs read too.
fn variable(api: Api, what: &str) -> String {
    format!("{}_{what}", if api == Api::Anthropic { "ANTHROPIC" } else { "OPENAI" })
}

fn setting(api: Api, what: &str) -> Option<String> {
    let value = env::var(variable(api, what)).ok()?;
    Some(value.trim().to_owned()).filter(|value| !value.is_empty())
}

/// Each header that carries a key, with that key.
fn credentials(api: Api) -> Result<Vec<(&'static str, String)>> {
    let sources: &[_] = match api {
        Api::Anthropic => &[("x-api-key", "API_KEY"), ("authorization", "AUTH_TOKEN")],
        Api::OpenAiChat | Api::OpenAiResponses => &[("authorization", "API_KEY")],
    };
    let mut found = Vec::new();
    for &(header, what) in sources {
        if let Some(key) = setting(api, what) {
            let is_plain = key.chars().all(|c| c.is_ascii_graphic());
            ensure!(is_plain, "{} has a character that no key has", variable(api, what));
            found.push((header, key));
        }
    }
    Ok(found)
}

fn only_configured_api() -> Result<Api> {
    let is_set = |api, names: &[&str]| names.iter().any(|what| setting(api, what).is_some());
    let has_anthropic = is_set(Api::Anthropic, &["API_KEY", "AUTH_TOKEN", "BASE_URL"]);
    let has_openai = is_set(Api::OpenAiChat, &["API_KEY", "BASE_URL"]);
    match (has_anthropic, has_openai) {
        (true, true) => bail!("variables are set for both providers; choose one with --provider"),
        (false, false) => {
            bail!("set ANTHROPIC_API_KEY or OPENAI_API_KEY, or pass --provider and --base-url")
        }
        (true, false) => Ok(Api::Anthropic),
        // Most servers that copy OpenAI have only Chat Completions.
        (false, true) if is_set(Api::OpenAiChat, &["BASE_URL"]) => Ok(Api::OpenAiChat),
        (false, true) => Ok(Api::OpenAiResponses),
    }
}

/// The URL is not shown in an error, since it may have a password in it.
fn request_url(api: Api, base: &str) -> Result<Uri> {
    let (path, query) = base.split_at(base.find('?').unwrap_or(base.len()));
    let url = (api.url(path.trim_end_matches('/')) + query).parse::<Uri>().ok();
    let url = url.filter(|url| matches!(url.scheme_str(), Some("http" | "https")));
    let url = url.context("the base URL must start with http:// or https://")?;
    // `Uri` reads a bad port as none, which would send the key to the default one.
    let authority = url.authority().map_or("", |authority| authority.as_str());
    let has_port = !authority.ends_with(url.host().unwrap_or_default());
    ensure!(
        !has_port || url.port().is_some(),
        "the port in the base URL must be a number up to 65535"
    );
    Ok(url)
}

/// Keeps one provider's key from the other's host. Anthropic also serves Chat Completions, so this
/// mistake is an easy one.
fn refuse_other_providers_host(api: Api, url: &Uri) -> Result<()> {
    let (other_host, other_provider) = match api {
        Api::Anthropic => (OPENAI_HOST, "openai-responses"),
        Api::OpenAiChat | Api::OpenAiResponses => (ANTHROPIC_HOST, "anthropic"),
    };
    // A name with a dot at its end is the same host.
    let host = url.host().unwrap_or_default().trim_end_matches('.');
    ensure!(
        !host.eq_ignore_ascii_case(other_host),
        "a key from {} is not sent to {other_host}; use --provider {other_provider} for that host",
        variable(api, "*")
    );
    Ok(())
}

impl Endpoint {
    pub fn resolve(model: &str, api: Option<Api>, base_url: Option<&str>) -> Result<Self> {
        // Guessing could send one provider's key to another's server.
        ensure!(api.is_some() || base_url.is_none(), "--base-url needs --provider");
        let api = match api {
            Some(api) => api,
            None => only_configured_api()?,
        };
        let credentials = credentials(api)?;
        let base = match base_url.map(String::from).or(setting(api, "BASE_URL")) {
            Some(base) => base,
            None if credentials.is_empty() => {
                bail!("set {}, or pass --base-url for a local server", variable(api, "API_KEY"))
            }
            None if api == Api::Anthropic => format!("https://{ANTHROPIC_HOST}"),
            None => format!("https://{OPENAI_HOST}/v1"),
        };
        let url = request_url(api, &base)?;
        let mut endpoint =
            Self { api, model: model.into(), url, headers: HeaderMap::new(), secrets: Vec::new() };
        for (header, key) in credentials {
            let value =
                if header == "authorization" { format!("Bearer {key}") } else { key.clone() };
            endpoint.headers.insert(header, value.parse()?);
            endpoint.secrets.push(key);
        }
        if api == Api::Anthropic {
            endpoint.headers.insert("anthropic-version", HeaderValue::from_static("2023-06-01"));
            endpoint.add_gateway_headers(&setting(api, "CUSTOM_HEADERS").unwrap_or_default())?;
        }
        if !endpoint.secrets.is_empty() {
            refuse_other_providers_host(api, &endpoint.url)?;
        }
        Ok(endpoint)
    }

    /// Each line is `Name: value`.
    fn add_gateway_headers(&mut self, lines: &str) -> Result<()> {
        for (index, line) in lines.lines().enumerate() {
            if line.trim().is_empty() {
                continue;
            }
            let number = index + 1;
            let malformed =
                || format!("line {number} of ANTHROPIC_CUSTOM_HEADERS is not `Name: value`");
            let (name, value) = line.split_once(':').with_context(malformed)?;
            let name: HeaderName = name.trim().parse().ok().with_context(malformed)?;
            self.headers.insert(name, value.trim().parse().ok().with_context(malformed)?);
            let words = value.split_whitespace().filter(|word| word.len() >= MIN_SECRET_BYTES);
            self.secrets.extend(words.map(String::from));
        }
        Ok(())
    }

    pub fn is_loopback(&self) -> bool {
        let host = self.url.host().unwrap_or_default().trim_matches(['[', ']']);
        host.eq_ignore_ascii_case("localhost")
            || host.parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback())
    }

    /// Servers quote a key that they reject, and a gateway may have its key in the query.
    pub fn without_secrets(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for secret in &self.secrets {
            text = text.replace(secret, HIDDEN_SECRET);
        }
        for pair in self.url.query().unwrap_or_default().split('&') {
            let value = pair.split_once('=').map_or(pair, |(_, value)| value);
            if value.len() >= MIN_SECRET_BYTES {
                text = text.replace(value, HIDDEN_SECRET);
            }
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::{Api, refuse_other_providers_host, request_url};

    #[test]
    fn a_key_is_not_for_the_other_providers_host() {
        for (api, base, is_allowed) in [
            (Api::OpenAiChat, "https://api.anthropic.com/v1", false),
            (Api::OpenAiResponses, "https://me@API.Anthropic.com.:443/v1", false),
            (Api::Anthropic, "https://api.openai.com/v1", false),
            (Api::Anthropic, "https://api.anthropic.com", true),
            (Api::OpenAiChat, "https://api.openai.com/v1", true),
            (Api::OpenAiChat, "http://localhost/api.anthropic.com", true),
        ] {
            let url = request_url(api, base).unwrap();
            assert_eq!(refuse_other_providers_host(api, &url).is_ok(), is_allowed, "{base}");
        }
    }

    #[test]
    fn a_bad_port_is_refused() {
        for base in ["http://localhost:114340/v1", "http://localhost:l1434", "http://[::1]:-1"] {
            assert!(request_url(Api::OpenAiChat, base).is_err(), "{base}");
        }
        for base in ["http://localhost:11434/v1", "http://[::1]", "http://me:word@localhost"] {
            assert!(request_url(Api::OpenAiChat, base).is_ok(), "{base}");
        }
    }
}
