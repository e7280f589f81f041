//! Adds the runtime to a manifest.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use percent_encoding::percent_decode_str;
use skills_core::path;
use toml_edit::{Array, DocumentMut, InlineTable, Item, Value};

use super::cargo::{Package, RUNTIME};
use super::manifest::{edit_manifest, item_at, read_toml};
use crate::credentials::without_credentials;

const SKILLS_CLAP: &str = "skills-clap";
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Where the runtime comes from.
#[derive(Debug, PartialEq)]
pub enum RuntimeSource {
    Git {
        url: String,
        rev: Option<String>,
    },
    Path(PathBuf),
    Registry,
    Workspace,
    /// The same as an entry that is only for some targets. Cargo allows no other source beside it.
    ForAllTargets {
        name: String,
        entry: String,
    },
}

impl RuntimeSource {
    /// The runtime at `path`, or in the checkout there, as `package` can refer to it.
    pub fn at(path: &Path, package: &Package) -> Result<Self> {
        let runtime =
            [path.to_owned(), path.join("runtime")].into_iter().find(|dir| is_runtime(dir));
        let runtime = runtime.with_context(|| {
            format!(
                "{} holds neither {RUNTIME} nor a checkout of cargo-skills",
                path::display(path)
            )
        })?;
        let is_here = std::env::current_dir().is_ok_and(|here| here == package.dir());
        Ok(Self::Path(if is_here { runtime } else { std::path::absolute(runtime)? }))
    }

    /// Where the package takes the runtime from, if it does so only under `[target]`.
    pub fn of_target(package: &Package) -> Result<Option<Self>> {
        let Some(dependency) = package.runtime().filter(|own| own.target.is_some()) else {
            return Ok(None);
        };
        let name = dependency.rename.as_deref().unwrap_or(RUNTIME);
        let manifest = read_toml(package.manifest())?;
        let mut entry = entry_under_target(&manifest, name)
            .context("cannot find the dependency under `[target]`")?;
        if let Some(keys) = entry.as_inline_table_mut() {
            keys.retain(|key, _| !matches!(key, "features" | "optional"));
            keys.fmt();
        }
        entry.decor_mut().clear();
        Ok(Some(Self::ForAllTargets { name: name.into(), entry: entry.to_string() }))
    }

    /// The workspace's entry if it has one, or else the source of this program.
    pub fn default_for(package: &Package) -> Result<Self> {
        let root = read_toml(&package.workspace_root.join("Cargo.toml"))?;
        if item_at(&root, &["workspace", "dependencies", RUNTIME]).is_some() {
            return Ok(Self::Workspace);
        }
        let source = match install_record() {
            Some(id) => Self::from_id(&id),
            // A program that was built but not installed has no record.
            None => Self::beside(Path::new(env!("CARGO_MANIFEST_DIR"))),
        };
        source.context("cannot tell where cargo-skills came from; pass `--git URL` or `--path DIR`")
    }

    /// Reads a source as cargo records it, such as `git+URL?branch=main#COMMIT`.
    fn from_id(id: &str) -> Option<Self> {
        match id.split_once('+')? {
            ("git", url) => {
                let rev = url.split_once('#').map(|(_, commit)| commit.into());
                let url = without_credentials(url).split(['?', '#']).next()?.into();
                Some(Self::Git { url, rev })
            }
            ("path", url) => {
                let path = percent_decode_str(url.strip_prefix("file://")?).decode_utf8().ok()?;
                let path = if cfg!(windows) { path.trim_start_matches('/') } else { &path };
                Self::beside(Path::new(path))
            }
            _ => Some(Self::Registry),
        }
    }

    /// The runtime that goes with the source of this program in `dir`.
    fn beside(dir: &Path) -> Option<Self> {
        // An unpacked `cargo package` archive takes its siblings from the registry, or a `[patch]`.
        if dir.join("Cargo.toml.orig").exists() {
            return Some(Self::Registry);
        }
        let runtime = dir.with_file_name("runtime");
        if is_runtime(&runtime) { Some(Self::Path(runtime)) } else { None }
    }

    fn value(&self) -> Value {
        let entries: Vec<(&str, Value)> = match self {
            Self::Registry => return VERSION.into(),
            Self::ForAllTargets { entry, .. } => {
                return entry.parse().expect("it was printed as TOML");
            }
            Self::Workspace => vec![("workspace", true.into())],
            Self::Path(path) => vec![("path", path::display(path).into())],
            Self::Git { url, rev: None } => vec![("git", url.into())],
            Self::Git { url, rev: Some(rev) } => vec![("git", url.into()), ("rev", rev.into())],
        };
        InlineTable::from_iter(entries).into()
    }
}

/// Adds the dependency, keeping the rest of the manifest as it is. Returns the new line.
pub fn add(package: &Package, source: &RuntimeSource, has_agent: bool) -> Result<String> {
    let name = match source {
        RuntimeSource::ForAllTargets { name, .. } => name,
        _ => RUNTIME,
    };
    let mut value = source.value();
    if !has_agent {
        let mut table = match value {
            Value::InlineTable(table) => table,
            version => InlineTable::from_iter([("version", version)]),
        };
        // Cargo lets only the workspace's own entry turn default features off.
        if !table.contains_key("workspace") {
            table.insert("default-features", false.into());
        }
        table.fmt();
        value = table.into();
    }
    edit_manifest(package.manifest(), |manifest| {
        let dependencies = manifest.entry("dependencies").or_insert(toml_edit::table());
        let dependencies = dependencies
            .as_table_like_mut()
            .context("`dependencies` in Cargo.toml is not a table")?;
        dependencies.insert(name, Item::Value(value.clone()));
        Ok(())
    })?;
    Ok(format!("{name} = {value}"))
}

/// Adds clap, and `skills-clap` from where the runtime comes from, unless the package has them.
/// Returns the new lines, or `None` if the runtime is not under `[dependencies]` by its own name.
pub fn add_for_clap(package: &Package) -> Result<Option<Vec<String>>> {
    let Some(source) = source_of_skills_clap(package)? else { return Ok(None) };
    let with_feature = |mut entry: InlineTable, feature: &str| {
        entry.insert("features", Array::from_iter([feature]).into());
        entry
    };
    let wanted = [
        (
            "dependencies",
            "clap",
            with_feature(InlineTable::from_iter([("version", "4")]), "derive"),
        ),
        ("dependencies", SKILLS_CLAP, source.clone()),
        ("dev-dependencies", SKILLS_CLAP, with_feature(source, "check")),
    ];
    let mut lines = Vec::new();
    edit_manifest(package.manifest(), |manifest| {
        for (section, name, mut entry) in wanted {
            let table = manifest.entry(section).or_insert(toml_edit::table()).as_table_like_mut();
            let table =
                table.with_context(|| format!("`{section}` in Cargo.toml is not a table"))?;
            if !table.contains_key(name) {
                entry.fmt();
                lines.push(format!("{name} = {entry} to [{section}]"));
                table.insert(name, toml_edit::value(entry));
            }
        }
        Ok(())
    })?;
    Ok(Some(lines))
}

/// The keys that say where the runtime is, changed to lead to `skills-clap` beside it.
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
    use super::RuntimeSource;

    #[test]
    fn reads_the_sources_that_cargo_records() {
        let git = RuntimeSource::Git {
            url: "https://example.com/skills.git".into(),
            rev: Some("abc123".into()),
        };
        assert_eq!(
            RuntimeSource::from_id(
                "git+https://me:token@example.com/skills.git?branch=main#abc123"
            ),
            Some(git)
        );
        assert_eq!(
            RuntimeSource::from_id("registry+https://example.com/index"),
            Some(RuntimeSource::Registry)
        );
        assert_eq!(RuntimeSource::from_id("path+file:///no/such/checkout/cargo-skills"), None);
    }
}
