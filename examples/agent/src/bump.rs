//! The agent's own tool. It is deferred: the model is offered it once it has loaded `next-version`,
//! which names it under `allowed-tools`.

use anyhow::{Context, Result, bail};
use semver::Version;
use serde::Deserialize;
use serde_json::{Value, json};

pub const NAME: &str = "bump_version";

#[derive(Deserialize)]
struct Arguments {
    version: String,
    change: String,
}

pub fn definition() -> Value {
    json!({"type": "function", "function": {
        "name": NAME,
        "description": "Gives the version that follows a change, by Cargo's rules.",
        "parameters": {
            "type": "object",
            "properties": {
                "version": {"type": "string", "description": "The current version, such as 1.4.2."},
                "change": {"type": "string", "enum": ["breaking", "feature", "fix"]},
            },
            "required": ["version", "change"],
        },
    }})
}

pub fn call(arguments: &str) -> Result<String> {
    let Arguments { version, change } = serde_json::from_str(arguments)?;
    let Version { major, minor, patch, .. } = version.parse()?;
    let next = |number: u64| number.checked_add(1).context("the version is too large");
    // Cargo takes the first number that is not 0 as the major one.
    let version = match (change.as_str(), major, minor) {
        ("breaking", 0, 0) | ("feature", 0, _) | ("fix", _, _) => {
            Version::new(major, minor, next(patch)?)
        }
        ("breaking", 0, _) | ("feature", _, _) => Version::new(major, next(minor)?, 0),
        ("breaking", _, _) => Version::new(next(major)?, 0, 0),
        _ => bail!("`change` must be breaking, feature or fix"),
    };
    Ok(version.to_string())
}
