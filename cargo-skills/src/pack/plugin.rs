//! A plugin: `skills/NAME` for each skill, a manifest for Claude Code, a portable one, and a
//! marketplace that lists the plugin.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};
use skills_core::spec::SKILL_MD;
use skills_core::text::quoted;
use skills_core::{name, path};
use skills_read::text_file::TextFile;
use skills_write::{Lock, names_in, single};

use super::kind::Kind;
use crate::credentials::without_credentials;
use crate::project::Package;

const PORTABLE_SCHEMA: &str = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json";

/// `claude plugin validate` refuses a name that starts with one of these words, or has `official` beside one.
const RESERVED_WORDS: [&str; 3] = ["claude", "anthropic", "anthropics"];

/// `claude plugin marketplace add` refuses these.
const RESERVED_NAMES: [&str; 5] =
    ["agent-skills", "builtin", "healthcare", "inline", "life-sciences"];

pub(super) struct Manifests {
    name: String,
    /// What every manifest says of the plugin, from `Cargo.toml`. The name is among them.
    keys: Map<String, Value>,
    files: Vec<JsonFile>,
    claude_plugin_dir: PathBuf,
    pub warnings: Vec<String>,
}

/// One manifest, with the keys that were added to it by hand.
struct JsonFile {
    path: PathBuf,
    saved: Option<Vec<u8>>,
    keys: Map<String, Value>,
    is_changed: bool,
}

impl JsonFile {
    fn read(path: PathBuf) -> Result<Self> {
        let saved = single::read(&path)?;
        let text = saved.as_ref().map_or("{}".into(), |bytes| TextFile::decode(&path, bytes).text);
        let keys = serde_json::from_str(&text)
            .with_context(|| format!("cannot read {}", path::display(&path)))?;
        Ok(Self { path, saved, keys, is_changed: false })
    }

    fn has(&self, key: &str, text: &str) -> bool {
        self.keys.get(key).is_some_and(|value| value == text)
    }

    fn set(&mut self, keys: Map<String, Value>) {
        for (key, value) in keys {
            self.is_changed |= self.keys.get(&key) != Some(&value);
            self.keys.insert(key, value);
        }
    }
}

impl Manifests {
    /// Fails if `out` is something else than this plugin.
    pub fn new(package: Option<&Package>, out: &Path, is_recorded: bool) -> Result<Self> {
        let (wanted_name, name) = plugin_names(package, out)?;
        let mut warnings = Vec::new();
        if name != wanted_name {
            warnings.push(format!(
                "the plugin is called `{name}`, because Claude Code reserves names like `{wanted_name}`"
            ));
        }
        let mut keys = package.map(of_package).unwrap_or_default();
        keys.insert("name".into(), name.clone().into());

        let claude_plugin_dir = out.join(".claude-plugin");
        let mut file = JsonFile::read(claude_plugin_dir.join("plugin.json"))?;
        if file.saved.is_none() {
            let is_free = is_recorded || skill_names(out).is_empty();
            ensure!(
                is_free,
                "{} has skills in it and is no plugin, so it is left alone",
                path::display(out)
            );
        } else {
            ensure!(
                file.has("name", &name) || file.has("name", &wanted_name),
                "{} is not that of the plugin \"{name}\", so it is left alone",
                path::display(&file.path)
            );
        }
        file.set(keys.clone());

        let mut manifests = Self { name, keys, files: vec![file], claude_plugin_dir, warnings };
        manifests.add_portable(out);
        manifests.add_marketplace();
        Ok(manifests)
    }

    /// Many other programs have a `plugin.json` at their root.
    fn add_portable(&mut self, out: &Path) {
        let path = out.join("plugin.json");
        let is_ours = |file: &JsonFile| {
            file.saved.is_none()
                || (file.has("$schema", PORTABLE_SCHEMA) && file.has("name", &self.name))
        };
        let Some(mut file) = JsonFile::read(path.clone()).ok().filter(is_ours) else {
            let shown = path::display(&path);
            self.warnings.push(format!(
                "{shown} is not this plugin's portable manifest, so it is left alone"
            ));
            return;
        };
        file.set(Map::from_iter([("$schema".into(), PORTABLE_SCHEMA.into())]));
        file.set(self.keys.clone());
        self.files.push(file);
    }

    /// It has no version or description from `Cargo.toml`, so it is written once and never updated.
    fn add_marketplace(&mut self) {
        let mut file = match JsonFile::read(self.claude_plugin_dir.join("marketplace.json")) {
            Ok(file) => file,
            Err(error) => return self.warnings.push(format!("{error:#}; it is left alone")),
        };
        let name = &self.name;
        if file.saved.is_none() {
            file.set(new_marketplace(name, &self.keys));
        }
        let plugins = file.keys.get("plugins").and_then(Value::as_array);
        let is_listed =
            plugins.is_some_and(|all| all.iter().any(|plugin| plugin["name"] == **name));
        if is_listed {
            self.files.push(file);
        } else {
            self.warnings.push(format!(
                "{} does not list `{name}`, and is left alone",
                path::display(&file.path)
            ));
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.files.iter().map(|file| file.path.clone())
    }

    /// The files that are there already, and that [`save`](Self::save) would change.
    pub fn overwritten(&self) -> impl Iterator<Item = &Path> {
        let changed = self.files.iter().filter(|file| file.is_changed && file.saved.is_some());
        changed.map(|file| file.path.as_path())
    }

    /// Writes those that have changed.
    pub fn save(&self, lock: &Lock) -> io::Result<()> {
        lock.clean(&self.claude_plugin_dir)?;
        for file in self.files.iter().filter(|file| file.is_changed) {
            let text = format!("{:#}\n", json!(file.keys));
            single::replace(&file.path, file.saved.as_deref(), text.as_bytes())?;
        }
        Ok(())
    }
}

/// A marketplace that lists only this plugin.
fn new_marketplace(name: &str, keys: &Map<String, Value>) -> Map<String, Value> {
    let author = keys.get("author").and_then(|author| author["name"].as_str());
    let owner = author.filter(|author| !author.is_empty()).unwrap_or(name);
    Map::from_iter([
        ("name".into(), marketplace_name(name).into()),
        ("description".into(), format!("The plugin {name}.").into()),
        ("owner".into(), json!({"name": owner})),
        ("plugins".into(), json!([{"name": name, "source": "./"}])),
    ])
}

/// Claude Code reserves `agent-skills`, and the names that resemble Anthropic's own.
fn marketplace_name(plugin: &str) -> String {
    let words =
        plugin.split('-').filter(|word| !RESERVED_WORDS.contains(word) && *word != "official");
    let name = words.collect::<Vec<_>>().join("-");
    if name == plugin && name != "agent-skills" {
        name
    } else {
        format!("{name}-market").trim_start_matches('-').into()
    }
}

/// The name of each skill that is in the plugin in `out`.
pub(super) fn skill_names(out: &Path) -> Vec<String> {
    let dir = Kind::Plugin.parent(out);
    let mut names = names_in(&dir).unwrap_or_default();
    names.retain(|name| dir.join(name).join(SKILL_MD).exists());
    names
}

/// The name that the package gives the plugin, and that name without what is reserved. Without a
/// package, the plugin is named after its folder.
fn plugin_names(package: Option<&Package>, out: &Path) -> Result<(String, String)> {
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
    Ok((wanted_name, name))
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
    let facts = &package.metadata;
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
