//! Reads `[env]` in cargo's settings, which stable cargo has no command to print.

use std::env;
use std::path::PathBuf;

use toml_edit::Item;

use super::manifest::read_manifest;

/// The value that cargo would give `name` from the environment and its settings.
pub(super) fn variable(name: &str) -> Option<String> {
    let inherited = env::var(name).ok();
    let Some((folder, entry)) = folders().into_iter().find_map(|folder| {
        // Cargo prefers the older name.
        let (_, settings) = ["config", "config.toml"]
            .iter()
            .find_map(|file| read_manifest(&folder.join(file)).ok())?;
        Some((folder, settings.get("env")?.get(name)?.clone()))
    }) else {
        return inherited;
    };
    let is_on = |key| entry.get(key).and_then(Item::as_bool) == Some(true);
    let value = entry.as_str().or_else(|| entry.get("value")?.as_str())?;
    if inherited.is_some() && !is_on("force") {
        inherited
    } else if is_on("relative") {
        folder.parent()?.join(value).to_str().map(String::from)
    } else {
        Some(value.into())
    }
}

/// The folders that may have settings. An earlier one beats a later one.
fn folders() -> Vec<PathBuf> {
    let here = env::current_dir().unwrap_or_default();
    let home = env::var_os("CARGO_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".cargo")));
    here.ancestors().map(|above| above.join(".cargo")).chain(home).collect()
}
