//! A Claude Code plugin: `skills/NAME` for each skill, and a manifest made from `Cargo.toml`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};
use skills_core::{name, path};
use skills_runtime::Skill;

use super::archive::contents;
use crate::atomic::{self, Staging};
use crate::output::tell;
use crate::project::Package;

/// Returns the folder of each skill, and then the manifest.
pub fn write<'a>(
    skills: impl Iterator<Item = &'a Skill>,
    package: Option<&Package>,
    out: &Path,
) -> Result<Vec<PathBuf>> {
    let (parent, manifest_file) =
        (out.join("skills"), out.join(".claude-plugin").join("plugin.json"));
    let present = || parent.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    ensure!(
        manifest_file.exists() || present().next().is_none(),
        "{} has skills in it and is no plugin, so it is left alone",
        path::display(out)
    );
    let manifest = over_existing(manifest(package, out)?, &manifest_file)?;
    let (mut staging, mut written) = (Staging::beside(&parent)?, Vec::new());
    for skill in skills {
        let folder = parent.join(skill.name());
        contents(skill)?.write(&staging.folder_for(&folder)?)?;
        written.push(folder);
    }
    atomic::write(&manifest_file, format!("{manifest:#}\n").as_bytes())?;
    staging.commit()?;
    for other in present().filter(|other| !written.contains(other)) {
        tell(
            "warning",
            &format!("{} was not packed now, and stays in the plugin", path::display(&other)),
        );
    }
    written.push(manifest_file);
    Ok(written)
}

/// `new`, with the keys that were added by hand to the manifest in `file`.
fn over_existing(new: Value, file: &Path) -> Result<Value> {
    if !file.exists() {
        return Ok(new);
    }
    let shown = path::display(file);
    let mut keys: Map<_, _> = serde_json::from_slice(&fs_err::read(file)?)
        .with_context(|| format!("cannot read {shown}"))?;
    ensure!(
        keys.get("name") == new.get("name"),
        "{shown} is not that of the plugin {}, so it is left alone",
        new["name"]
    );
    keys.extend(new.as_object().cloned().unwrap_or_default());
    Ok(keys.into())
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
        ("homepage", json!(facts.homepage)),
        ("repository", json!(facts.repository)),
        ("license", json!(facts.license)),
        ("keywords", json!(Some(&facts.keywords).filter(|words| !words.is_empty()))),
    ];
    // A null would stop the plugin from loading.
    Ok(keys.into_iter().filter(|(_, value)| !value.is_null()).collect())
}
