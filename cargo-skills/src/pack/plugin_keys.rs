//! What a plugin's manifests say of it, from `Cargo.toml`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};
use skills_core::text::quoted;
use skills_core::{name, path};

use crate::credentials::without_credentials;
use crate::project::Package;

/// `claude plugin validate` refuses a name that starts with one of these words, or has `official` beside one.
pub(super) const RESERVED_WORDS: [&str; 3] = ["claude", "anthropic", "anthropics"];

/// `claude plugin marketplace add` refuses these.
const RESERVED_NAMES: [&str; 5] =
    ["agent-skills", "builtin", "healthcare", "inline", "life-sciences"];

pub(super) struct Keys {
    /// The name as the package or the folder has it, which may be reserved.
    pub wanted_name: String,
    pub name: String,
    /// The keys that every manifest takes, the name too.
    pub all: Map<String, Value>,
}

impl Keys {
    /// Without a package, the plugin is named after its folder.
    pub fn new(package: Option<&Package>, out: &Path) -> Result<Self> {
        let folder = path::lexical(&std::path::absolute(out)?);
        let folder = folder.file_name().unwrap_or_default().to_string_lossy();
        let (written, source) = match package {
            Some(package) => (package.name(), "the package"),
            None => (&*folder, "--out"),
        };
        let wanted_name = name::slug(written).with_context(|| {
            format!("the plugin is named after {source}, which has no letter or digit")
        })?;
        ensure!(
            wanted_name.is_ascii(),
            "the plugin is named after {source}, and {} has letters outside ASCII, which no client takes",
            quoted(written)
        );
        let name = unreserved(&wanted_name).with_context(|| {
            format!(
                "the plugin is named after {source}, and Claude Code reserves the name {}",
                quoted(written)
            )
        })?;
        let mut all = package.map(of_package).unwrap_or_default();
        all.insert("name".into(), name.clone().into());
        Ok(Self { wanted_name, name, all })
    }
}

/// `claude-notes` becomes `notes-plugin`. It is `None` if nothing is left of `name`.
fn unreserved(name: &str) -> Option<String> {
    let mut words: Vec<_> = name.split('-').collect();
    if words.iter().any(|word| RESERVED_WORDS.contains(word)) {
        words.retain(|word| *word != "official");
    }
    let mut rest = &words[..];
    loop {
        rest = match rest {
            [first, after @ ..] if RESERVED_WORDS.contains(first) => after,
            ["cc", "plugin", after @ ..] => after,
            [] => return None,
            _ => break,
        };
    }
    let rest = rest.join("-");
    Some(if rest == name && !RESERVED_NAMES.contains(&name) {
        rest
    } else {
        format!("{rest}-plugin")
    })
}

fn of_package(package: &Package) -> Map<String, Value> {
    let facts = package.facts();
    let homepage = facts.homepage.as_deref().filter(|page| !page.is_empty());
    let keywords = if facts.keywords.is_empty() { None } else { Some(&facts.keywords) };
    let keys = [
        ("version", json!(facts.version.to_string())),
        ("description", json!(facts.description.as_deref().map(str::trim))),
        ("author", json!(facts.authors.first().map(|written| author(written)))),
        ("homepage", json!(homepage.map(web_address))),
        ("repository", json!(facts.repository.as_deref().map(without_credentials))),
        ("license", json!(facts.license)),
        ("keywords", json!(keywords)),
    ];
    // A null would stop the plugin from loading.
    keys.into_iter()
        .filter(|(_, value)| !value.is_null())
        .map(|(key, value)| (key.into(), value))
        .collect()
}

/// Reads `Name <email>`, or only a name.
fn author(written: &str) -> Value {
    match written.split_once('<') {
        Some((name, email)) => {
            json!({"name": name.trim(), "email": email.trim_end_matches(['>', ' '])})
        }
        None => json!({"name": written}),
    }
}

/// A home page without a scheme would stop the plugin from loading.
fn web_address(written: &str) -> String {
    let address =
        if written.contains("://") { written.into() } else { format!("https://{written}") };
    without_credentials(&address).to_string()
}
