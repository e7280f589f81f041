//! Which API a model is behind, where, and with what key.

use std::env;

use anyhow::{Context, Result, bail, ensure};
use ureq::http::{HeaderMap, HeaderName, HeaderValue, Uri};

use super::api::Api;

/// A shorter value of a gateway's header is no secret, and hiding it would garble messages.
const MIN_SECRET_BYTES: usize = 8;
const HIDDEN_SECRET: &str = "[API key]";
const ANTHROPIC_HOST: &str = "api.anthropic.com";
const OPENAI_HOST: &str = "api.openai.com";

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
