//! Adds the runtime to a manifest.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use percent_encoding::percent_decode_str;
use skills_core::path;
use toml_edit::{Array, DocumentMut, InlineTable, Item, Value};

use super::cargo::{Package, RUNTIME};
use super::manifest::{edit_manifest, item_at, read_toml};
use crate::credentials::without_credentials;
use crate::output::Printer;

const SKILLS_CLAP: &str = "skills-clap";
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// An entry such as `{ path = "../runtime" }`.
fn entry_with(key: &str, value: impl Into<Value>) -> InlineTable {
    InlineTable::from_iter([(key, value)])
}

/// The entry for the runtime in a git repository.
pub fn in_git(url: &str, rev: Option<&str>) -> Value {
    let mut entry = entry_with("git", url);
    entry.extend(rev.map(|rev| ("rev", rev)));
    entry.into()
}

/// The entry for the runtime at `path`, or in the checkout there, as `package` can refer to it.
pub fn at(path: &Path, package: &Package) -> Result<Value> {
    let runtime = [path.to_owned(), path.join("runtime")].into_iter().find(|dir| is_runtime(dir));
    let runtime = runtime.with_context(|| {
        format!("{} holds neither {RUNTIME} nor a checkout of cargo-skills", path::display(path))
    })?;
    let is_here = std::env::current_dir().is_ok_and(|here| here == package.dir());
    let dir = if is_here { runtime } else { std::path::absolute(runtime)? };
    Ok(entry_with("path", path::display(&dir)).into())
}

/// The entry to repeat for all targets, if the package has the runtime only under `[target]`. Cargo
/// allows no other source beside that one.
pub fn for_all_targets(package: &Package) -> Result<Option<Value>> {
    if package.runtime().is_none_or(|own| own.target.is_none()) {
        return Ok(None);
    }
    let mut entry = entry_under_target(&read_toml(package.manifest())?, runtime_key(package))
        .context("cannot find the dependency under `[target]`")?;
    if let Some(keys) = entry.as_inline_table_mut() {
        keys.retain(|key, _| !matches!(key, "features" | "optional"));
        keys.set_dotted(false);
        keys.fmt();
    }
    entry.decor_mut().clear();
    Ok(Some(entry))
}

/// The workspace's entry if it has one, or else one for the source of this program.
pub fn default_for(package: &Package) -> Result<Value> {
    let root = read_toml(&package.workspace_root.join("Cargo.toml"))?;
    if item_at(&root, &["workspace", "dependencies", RUNTIME]).is_some() {
        return Ok(entry_with("workspace", true).into());
    }
    let entry = match install_record() {
        Some(id) => from_id(&id),
        // A program that was built but not installed has no record.
        None => beside(Path::new(env!("CARGO_MANIFEST_DIR"))),
    };
    entry.context("cannot tell where cargo-skills came from; pass `--git URL` or `--path DIR`")
}

/// The entry for a source as cargo records it, such as `git+URL?branch=main#COMMIT`.
fn from_id(id: &str) -> Option<Value> {
    match id.split_once('+')? {
        ("git", url) => {
            let rev = url.split_once('#').map(|(_, commit)| commit);
            Some(in_git(without_credentials(url).split(['?', '#']).next()?, rev))
        }
        ("path", url) => {
            let path = percent_decode_str(url.strip_prefix("file://")?).decode_utf8().ok()?;
            let path = if cfg!(windows) { path.trim_start_matches('/') } else { &path };
            beside(Path::new(path))
        }
        _ => Some(VERSION.into()),
    }
}

/// The entry for the runtime that goes with the source of this program in `dir`.
fn beside(dir: &Path) -> Option<Value> {
    // An unpacked `cargo package` archive takes its siblings from the registry, or a `[patch]`.
    if dir.join("Cargo.toml.orig").exists() {
        return Some(VERSION.into());
    }
    let runtime = dir.with_file_name("runtime");
    is_runtime(&runtime).then(|| entry_with("path", path::display(&runtime)).into())
}

/// What the manifest calls the runtime.
fn runtime_key(package: &Package) -> &str {
    package.runtime().and_then(|own| own.rename.as_deref()).unwrap_or(RUNTIME)
}

/// Fails if the runtime cannot be added, because another package goes by its name.
pub fn check_name_is_free(package: &Package) -> Result<()> {
    let name = runtime_key(package);
    let is_free = item_at(&read_toml(package.manifest())?, &["dependencies", name]).is_none();
    ensure!(is_free, "Cargo.toml calls another package `{name}`; rename that dependency");
    Ok(())
}

/// Adds `entry` as the dependency on the runtime.
pub fn add(package: &Package, mut entry: Value, has_agent: bool, out: &mut Printer) -> Result<()> {
    if !has_agent {
        let mut table = match entry {
            Value::InlineTable(table) => table,
            version => entry_with("version", version),
        };
        // Cargo lets only the workspace's own entry turn default features off.
        if !table.contains_key("workspace") {
            table.insert("default-features", false.into());
        }
        table.fmt();
        entry = table.into();
    }
    let name = runtime_key(package);
    add_if_absent(package, "dependencies", name, &entry)?;
    out.line(&format!("Added {name} = {entry}"));
    Ok(())
}

/// Adds clap, and `skills-clap` from where the runtime comes from, unless the package has them.
pub fn add_for_clap(package: &Package, out: &mut Printer) -> Result<()> {
    let source = source_of_skills_clap(package)?.with_context(|| {
        format!("cannot tell where {RUNTIME} comes from; add skills-clap from the same place, and run this without --clap")
    })?;
    let with_feature = |mut entry: InlineTable, feature: &str| {
        entry.insert("features", Array::from_iter([feature]).into());
        entry
    };
    for (section, name, entry) in [
        ("dependencies", "clap", with_feature(entry_with("version", "4"), "derive")),
        ("dependencies", SKILLS_CLAP, source.clone()),
        ("dev-dependencies", SKILLS_CLAP, with_feature(source, "check")),
    ] {
        let entry = entry.into();
        if add_if_absent(package, section, name, &entry)? {
            out.line(&format!("Added {name} = {entry} to [{section}]"));
        }
    }
    Ok(())
}

/// Returns whether `section` had no `name` before.
fn add_if_absent(package: &Package, section: &str, name: &str, entry: &Value) -> Result<bool> {
    if item_at(&read_toml(package.manifest())?, &[section, name]).is_some() {
        return Ok(false);
    }
    edit_manifest(package.manifest(), |manifest| {
        let table = manifest.entry(section).or_insert(toml_edit::table()).as_table_like_mut();
        let table = table.with_context(|| format!("`{section}` in Cargo.toml is not a table"))?;
        table.insert(name, toml_edit::value(entry));
        Ok(())
    })?;
    Ok(true)
}

/// The keys that say where the runtime is, changed to lead to `skills-clap` beside it. There are
/// none if the runtime is not under `[dependencies]` by its own name.
fn source_of_skills_clap(package: &Package) -> Result<Option<InlineTable>> {
    let manifest = read_toml(package.manifest())?;
    let root = read_toml(&package.workspace_root.join("Cargo.toml"))?;
    let inherits = item_at(&manifest, &["dependencies", RUNTIME, "workspace"]).is_some();
    let runtime = if inherits {
        item_at(&root, &["workspace", "dependencies", RUNTIME])
    } else {
        item_at(&manifest, &["dependencies", RUNTIME])
    };
    let Some(runtime) = runtime else { return Ok(None) };
    let mut source = InlineTable::new();
    for key in ["git", "branch", "tag", "rev", "registry"] {
        if let Some(text) = runtime.get(key).and_then(Item::as_str) {
            source.insert(key, text.into());
        }
    }
    if let Some(dir) = runtime.get("path").and_then(Item::as_str) {
        let mut dir = Path::new(dir).with_file_name(SKILLS_CLAP);
        if inherits && dir.is_relative() {
            dir = path::between(package.dir(), &path::lexical(&package.workspace_root.join(dir)))
                .into();
        }
        source.insert("path", path::display(&dir).into());
    } else if !source.contains_key("git") {
        source.insert("version", VERSION.into());
    }
    Ok(Some(source))
}

/// The first dependency called `name` in any table under `[target]`.
fn entry_under_target(manifest: &DocumentMut, name: &str) -> Option<Value> {
    let targets = manifest.get("target")?.as_table_like()?;
    targets.iter().find_map(|(_, target)| {
        let entry = target.get("dependencies")?.get(name)?;
        entry.clone().into_value().ok()
    })
}

fn is_runtime(dir: &Path) -> bool {
    let Ok(manifest) = read_toml(&dir.join("Cargo.toml")) else { return false };
    item_at(&manifest, &["package", "name"]).and_then(Item::as_str) == Some(RUNTIME)
}

/// The source in the record that `cargo install` keeps beside its `bin` folder.
fn install_record() -> Option<String> {
    let program = std::env::current_exe().ok()?;
    let record = read_toml(&program.parent()?.with_file_name(".crates.toml")).ok()?;
    // Each key is `NAME VERSION (SOURCE)`.
    let installed = record.get("v1")?.as_table()?;
    let prefix = format!("{} {VERSION} (", env!("CARGO_PKG_NAME"));
    let source =
        installed.iter().find_map(|(key, _)| key.strip_prefix(&prefix)?.strip_suffix(')'))?;
    Some(source.into())
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_the_sources_that_cargo_records() {
        let entry = |id| super::from_id(id).map(|entry| entry.to_string());
        assert_eq!(
            entry("git+https://me:token@example.com/skills.git?branch=main#abc123").unwrap(),
            r#"{ git = "https://example.com/skills.git", rev = "abc123" }"#
        );
        let version = format!("{:?}", super::VERSION);
        assert_eq!(entry("registry+https://example.com/index"), Some(version));
        assert_eq!(entry("path+file:///no/such/checkout/cargo-skills"), None);
    }
}
