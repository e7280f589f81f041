//! Which API a model is behind, where, and with what key.

use std::env;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use ureq::http::Uri;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Api {
    /// Anthropic Messages
    Anthropic,
    /// OpenAI Chat Completions, or a server that copies it
    #[value(name = "openai")]
    OpenAi,
}

pub struct Endpoint {
    pub api: Api,
    pub model: String,
    pub url: Uri,
    pub key: Option<String>,
}

impl Api {
    /// The variable for `what`, which its own SDKs read too.
    fn variable(self, what: &str) -> String {
        format!("{}_{what}", if self == Self::Anthropic { "ANTHROPIC" } else { "OPENAI" })
    }

    fn setting(self, what: &str) -> Option<String> {
        env::var(self.variable(what))
            .ok()
            .map(|value| value.trim().to_owned())
            .filter(|value| !value.is_empty())
    }
}

impl Endpoint {
    pub fn resolve(model: &str, api: Option<Api>, base_url: Option<&str>) -> Result<Self> {
        let is_set = |api: &Api| api.setting("API_KEY").or(api.setting("BASE_URL")).is_some();
        let set: Vec<_> = Api::value_variants().iter().copied().filter(is_set).collect();
        let api = match (api, &set[..]) {
            (Some(api), _) => api,
            // Guessing could send one provider's key to another's server.
            _ if base_url.is_some() => bail!("--base-url needs --provider"),
            (None, [only]) => *only,
            (None, []) => {
                bail!("set ANTHROPIC_API_KEY or OPENAI_API_KEY, or pass --provider and --base-url")
            }
            (None, _) => bail!("variables are set for both providers; choose one with --provider"),
        };
        let (key, key_variable) = (api.setting("API_KEY"), api.variable("API_KEY"));
        ensure!(
            key.iter().flat_map(|key| key.chars()).all(|c| c.is_ascii_graphic()),
            "{key_variable} has a character that no key has"
        );
        let hosted = if api == Api::Anthropic {
            "https://api.anthropic.com"
        } else {
            "https://api.openai.com/v1"
        };
        let base = base_url
            .map(String::from)
            .or(api.setting("BASE_URL"))
            .or(key.as_ref().map(|_| hosted.into()));
        let base = base.with_context(|| {
            format!("set {key_variable}, or pass --base-url for a local server")
        })?;
        let url = match (api, base.trim_end_matches('/')) {
            (Api::Anthropic, base) => format!("{}/v1/messages", base.trim_end_matches("/v1")),
            (Api::OpenAi, base) => format!("{base}/chat/completions"),
        };
        // The URL is not shown, since it may have a password in it.
        let url =
            url.parse().ok().filter(|url: &Uri| matches!(url.scheme_str(), Some("http" | "https")));
        Ok(Self {
            api,
            model: model.into(),
            url: url.context("the base URL must start with http:// or https://")?,
            key,
        })
    }

    pub fn headers(&self) -> Vec<(&'static str, String)> {
        let key = self.key.iter().map(|key| match self.api {
            Api::Anthropic => ("x-api-key", key.clone()),
            Api::OpenAi => ("authorization", format!("Bearer {key}")),
        });
        let version =
            (self.api == Api::Anthropic).then(|| ("anthropic-version", "2023-06-01".into()));
        key.chain(version).collect()
    }

    pub fn is_loopback(&self) -> bool {
        let host = self.url.host().unwrap_or_default().trim_matches(['[', ']']);
        host == "localhost"
            || host.parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback())
    }

    /// Servers quote a key that they reject.
    pub fn without_key(&self, text: &str) -> String {
        self.key.as_ref().map_or(text.into(), |key| text.replace(key, "[API key]"))
    }
}
