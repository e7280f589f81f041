//! Works out where requests go, and with which key.

use std::env::{self, VarError};
use std::net::IpAddr;

use anyhow::{Context, Result, bail, ensure};
use ureq::http::Uri;

use crate::api::Api;
use crate::options::Options;

const NOTHING_SET: &str =
    "no model endpoint is set. Name a model with --model or AGENT_MODEL, and set one of:
  ANTHROPIC_API_KEY    for Anthropic
  OPENAI_API_KEY       for OpenAI
  OPENAI_BASE_URL      for an OpenAI-compatible server, such as http://localhost:11434/v1
  ANTHROPIC_BASE_URL   for an Anthropic-compatible server
See --help for the same as flags.";

/// A model, and how to reach it. It has no `Debug`, so that the key cannot be logged by accident.
pub struct Endpoint {
    pub api: Api,
    pub url: Uri,
    pub model: String,
    pub key: Option<String>,
}

impl Endpoint {
    /// Reads only the chosen provider's variables, so that one's key never reaches the other.
    pub fn resolve(options: &Options) -> Result<Self> {
        let api = match options.provider {
            Some(api) => api,
            None => only_configured_api()?,
        };
        let key = flag_or_variable(options.api_key.as_deref(), api.service().key_variable)?;
        if let Some(key) = &key {
            ensure!(
                key.bytes().all(|byte| byte.is_ascii_graphic()),
                "the API key holds a space, or a character that is not printable ASCII"
            );
        }
        let url = request_url(api, &base_url(api, options, key.as_deref())?)?;
        let is_key_from_variable = key.is_some() && options.api_key.is_none();
        if is_key_from_variable {
            refuse_other_providers_host(api, &url)?;
        }
        let model = options.model.as_deref().and_then(non_blank);
        let model = model.context("no model is set. Name one with --model or AGENT_MODEL")?;
        Ok(Self { api, url, model, key })
    }

    /// Whether the server is on this machine, where a proxy could not reach it.
    pub fn is_loopback(&self) -> bool {
        let host = self.url.host().unwrap_or_default().trim_matches(['[', ']']);
        host.eq_ignore_ascii_case("localhost")
            || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    }
}

fn only_configured_api() -> Result<Api> {
    let mut configured = Vec::new();
    for api in Api::ALL {
        let service = api.service();
        let key = variable(service.key_variable)?;
        let url = variable(service.url_variable)?;
        if key.is_some() || url.is_some() {
            configured.push(api);
        }
    }
    match configured[..] {
        [] => bail!(NOTHING_SET),
        [api] => Ok(api),
        _ => bail!(
            "both ANTHROPIC_ and OPENAI_ variables are set; choose with --provider or AGENT_PROVIDER"
        ),
    }
}

/// The base URL that the user gave, or else that of the hosted API if there is a `key` for it.
fn base_url(api: Api, options: &Options, key: Option<&str>) -> Result<String> {
    let service = api.service();
    if let Some(base) = flag_or_variable(options.base_url.as_deref(), service.url_variable)? {
        return Ok(base);
    }
    // An unset shell variable in the flag must not turn a local request into a hosted one.
    ensure!(options.base_url.is_none(), "the base URL is empty");
    ensure!(
        key.is_some(),
        "set {} to use the hosted API, or {} to use another server",
        service.key_variable,
        service.url_variable
    );
    Ok(service.default_url.into())
}

/// The errors do not quote `base`, which may hold a secret.
fn request_url(api: Api, base: &str) -> Result<Uri> {
    ensure!(
        !base.contains(['@', '?', '#']),
        "the base URL must have no user name, password, query or fragment"
    );
    let wrong_form =
        "the base URL must have the form http://HOST[:PORT][/PATH], or the same with https";
    ensure!(is_http_url(base), wrong_form);
    api.url(base.trim_end_matches('/')).parse().ok().context(wrong_form)
}

fn is_http_url(text: &str) -> bool {
    let Ok(url) = text.parse::<Uri>() else { return false };
    let host = url.host().unwrap_or_default();
    // `Uri` reads a bad port as none, which would send the request to the default one.
    let has_more_than_host = url.authority().is_some_and(|authority| authority != host);
    let has_bad_port = has_more_than_host && url.port().is_none();
    matches!(url.scheme_str(), Some("http" | "https")) && !host.is_empty() && !has_bad_port
}

/// Keeps one provider's key from the other's host. Anthropic also serves Chat Completions, so this
/// mix-up is an easy one.
fn refuse_other_providers_host(api: Api, url: &Uri) -> Result<()> {
    let own = api.service();
    let host = url.host().unwrap_or_default();
    for other in Api::ALL.map(Api::service) {
        if other.host != own.host && host.eq_ignore_ascii_case(other.host) {
            bail!(
                "{} is not sent to {host}; give that provider's key with --api-key",
                own.key_variable
            );
        }
    }
    Ok(())
}

fn flag_or_variable(flag: Option<&str>, variable_name: &str) -> Result<Option<String>> {
    match flag {
        Some(value) => Ok(non_blank(value)),
        None => variable(variable_name),
    }
}

fn variable(name: &str) -> Result<Option<String>> {
    match env::var(name) {
        Ok(value) => Ok(non_blank(&value)),
        Err(VarError::NotPresent) => Ok(None),
        Err(VarError::NotUnicode(_)) => bail!("{name} is not UTF-8"),
    }
}

fn non_blank(value: &str) -> Option<String> {
    let value = value.trim();
    if value.is_empty() { None } else { Some(value.into()) }
}
