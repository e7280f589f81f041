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
        let api = options.provider.map_or_else(only_configured_api, Ok)?;
        let service = api.service();
        let key = setting(options.api_key.as_deref(), service.key_variable)?;
        ensure!(
            key.iter().flat_map(|key| key.bytes()).all(|byte| byte.is_ascii_graphic()),
            "the API key holds a space, or a character that is not printable ASCII"
        );
        let url = match setting(options.base_url.as_deref(), service.url_variable)? {
            Some(base) => request_url(api, &base)?,
            // An unset shell variable in the flag must not turn a local request into a hosted one.
            None if options.base_url.is_some() => bail!("the base URL is empty"),
            None if key.is_some() => request_url(api, service.default_url)?,
            None => bail!(
                "set {} to use the hosted API, or {} to use another server",
                service.key_variable,
                service.url_variable
            ),
        };
        // Anthropic also serves Chat Completions, so this mix-up is an easy one.
        let host = url.host().unwrap_or_default();
        let is_rival = |other: &Api| {
            other.service().host != service.host && host.eq_ignore_ascii_case(other.service().host)
        };
        ensure!(
            key.is_none() || options.api_key.is_some() || !Api::ALL.iter().any(is_rival),
            "{} is not sent to {host}; give that provider's key with --api-key",
            service.key_variable
        );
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
        if variable(service.key_variable)?.or(variable(service.url_variable)?).is_some() {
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

/// The errors do not quote `base`, which may hold a secret.
fn request_url(api: Api, base: &str) -> Result<Uri> {
    ensure!(
        !base.contains(['@', '?', '#']),
        "the base URL must have no user name, password, query or fragment"
    );
    let is_usable = |url: &Uri| {
        let host = url.host().unwrap_or_default();
        // `Uri` reads a bad port as none, which would send the request to the default one.
        let has_bad_port = url.port().is_none() && url.authority().is_some_and(|all| all != host);
        matches!(url.scheme_str(), Some("http" | "https")) && !host.is_empty() && !has_bad_port
    };
    base.parse()
        .ok()
        .filter(is_usable)
        .and_then(|_| api.url(base.trim_end_matches('/')).parse().ok())
        .context(
            "the base URL must have the form http://HOST[:PORT][/PATH], or the same with https",
        )
}

fn setting(flag: Option<&str>, variable_name: &str) -> Result<Option<String>> {
    flag.map_or_else(|| variable(variable_name), |value| Ok(non_blank(value)))
}

fn variable(name: &str) -> Result<Option<String>> {
    match env::var(name) {
        Ok(value) => Ok(non_blank(&value)),
        Err(VarError::NotPresent) => Ok(None),
        Err(VarError::NotUnicode(_)) => bail!("{name} is not UTF-8"),
    }
}

fn non_blank(value: &str) -> Option<String> {
    Some(value.trim().to_owned()).filter(|value| !value.is_empty())
}
