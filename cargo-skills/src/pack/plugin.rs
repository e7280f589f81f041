//! A Claude Code plugin: `skills/NAME` for each skill, and a manifest made from `Cargo.toml`.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};
use skills_check::source::Source;
use skills_core::spec::SKILL_MD;
use skills_core::{name, path};
use skills_write::{remove_partials, single};

use super::kind::Kind;
use crate::credentials::without_credentials;
use crate::project::Package;

/// `plugin.json`, with the keys that were added to it by hand.
pub(super) struct Manifest {
    pub path: PathBuf,
    saved: Option<Vec<u8>>,
    /// What is still to be written.
    unsaved: Option<Value>,
}

impl Manifest {
    /// Fails if `out` is something else than this plugin.
    pub fn new(package: Option<&Package>, out: &Path, is_recorded: bool) -> Result<Self> {
        let path = out.join(".claude-plugin").join("plugin.json");
        let ours = manifest(package, out)?;
        let Some(saved) = single::read(&path)? else {
            ensure!(
                is_recorded || skill_names(out).is_empty(),
                "{} has skills in it and is no plugin, so it is left alone",
                path::display(out)
            );
            return Ok(Self { path, saved: None, unsaved: Some(ours) });
        };
        let shown = path::display(&path);
        let before: Map<_, _> = serde_json::from_str(&Source::decode(&path, &saved).text)
            .with_context(|| format!("cannot read {shown}"))?;
        ensure!(
            before.get("name") == ours.get("name"),
            "{shown} is not that of the plugin {}, so it is left alone",
            ours["name"]
        );
        let mut after = before.clone();
        after.extend(ours.as_object().cloned().unwrap_or_default());
        Ok(Self { path, saved: Some(saved), unsaved: (after != before).then(|| after.into()) })
    }

    pub fn save(&mut self) -> io::Result<()> {
        self.path.parent().map_or(Ok(()), remove_partials)?;
        let Some(keys) = self.unsaved.take() else { return Ok(()) };
        single::replace(&self.path, self.saved.as_deref(), format!("{keys:#}\n").as_bytes())
    }
}

/// The name of each skill that is in the plugin in `out`.
pub(super) fn skill_names(out: &Path) -> Vec<String> {
    let entries = Kind::Plugin.parent(out).read_dir().into_iter().flatten().flatten();
    let skills = entries.filter(|entry| entry.path().join(SKILL_MD).exists());
    skills.map(|entry| entry.file_name().to_string_lossy().into()).collect()
}

/// Without a package, the plugin is named after its folder.
fn manifest(package: Option<&Package>, out: &Path) -> Result<Value> {
    let Some(facts) = package.map(Package::facts) else {
        let folder = path::lexical(&std::path::absolute(out)?);
        let name = folder.file_name().and_then(|name| name::slug(&name.to_string_lossy()));
        return Ok(
            json!({"name": name.context("the plugin is named after --out, which has no letter or digit")?}),
        );
    };
    let author = facts.authors.first().map(|author| match author.split_once('<') {
        Some((name, email)) => {
            json!({"name": name.trim(), "email": email.trim_end_matches(['>', ' '])})
        }
        None => json!({"name": author}),
    });
    let keys = [
        ("name", json!(name::slug(&facts.name))),
        ("version", json!(facts.version.to_string())),
        ("description", json!(facts.description.as_deref().map(str::trim))),
        ("author", json!(author)),
        ("homepage", json!(facts.homepage.as_deref().map(without_credentials))),
        ("repository", json!(facts.repository.as_deref().map(without_credentials))),
        ("license", json!(facts.license)),
        ("keywords", json!(Some(&facts.keywords).filter(|words| !words.is_empty()))),
    ];
    // A null would stop the plugin from loading.
    Ok(keys.into_iter().filter(|(_, value)| !value.is_null()).collect())
}
