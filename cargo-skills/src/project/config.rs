//! Reads `[env]` in cargo's settings, which stable cargo has no command to print.

use std::env;
use std::path::PathBuf;

use toml_edit::Item;

use super::manifest::{item_at, read_toml};

/// The value that cargo would give `name` from the environment and its settings.
pub(super) fn variable(name: &str) -> Option<String> {
    let inherited = env::var(name).ok();
    let Some((folder, entry)) = find_entry(name) else { return inherited };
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

/// The entry for `name` that counts, and the folder whose settings have it.
fn find_entry(name: &str) -> Option<(PathBuf, Item)> {
    for folder in folders() {
        // Cargo prefers the older name.
        let settings =
            read_toml(&folder.join("config")).or_else(|_| read_toml(&folder.join("config.toml")));
        if let Ok(settings) = settings
            && let Some(entry) = item_at(&settings, &["env", name])
        {
            return Some((folder, entry.clone()));
        }
    }
    None
}

/// The folders that may have settings. An earlier one beats a later one.
fn folders() -> Vec<PathBuf> {
    let here = env::current_dir().unwrap_or_default();
    let home = env::var_os("CARGO_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".cargo")));
    here.ancestors().map(|above| above.join(".cargo")).chain(home).collect()
}
