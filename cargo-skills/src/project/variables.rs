//! The values that a build of a package would give its variables: from `Cargo.toml`, from `[env]`
//! in cargo's settings, and from the build script.

use std::cell::{LazyCell, OnceCell};
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail};
use cargo_metadata::Message;
use skills_read::config::{RootKind, Settings, Unset};
use toml_edit::Item;

use super::cargo::Package;
use super::manifest::{item_at, read_toml};
use crate::output::{spinner, tell};

/// Whether a command may have cargo run the package's build script.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Script {
    /// Cargo runs it only if a variable may come from there.
    Run,
    Skip,
}

/// Binds the variables of `settings`, and returns those in `vars` that have no value. Generated
/// sources that do not exist are marked as unavailable.
pub(super) fn bind(
    settings: &mut Settings,
    script: Script,
    find_package: impl FnOnce() -> Option<Package>,
) -> Vec<Unset> {
    // Both cells are filled by running cargo, and so only once a variable needs them.
    let package = LazyCell::new(find_package);
    let set_by_script = OnceCell::new();
    let value_of = |name: &str| {
        let value = if is_set_by_cargo(name) {
            of_package(package.as_ref()?, name)
        } else {
            configured_variable(name)
        };
        if script == Script::Run
            && let Some(package) = package.as_ref()
            && let Some(code) = build_script_code(package)
            && (value.is_none() || sets_variable(&code, name))
        {
            let variables = set_by_script.get_or_init(|| script_variables(package));
            return variables.get(name).cloned().or(value);
        }
        value
    };
    let sources = [settings.dirs(), settings.alternatives.clone()].concat();
    let unset = settings.bind(&sources, value_of);

    // The script may not make a source under the default features.
    let mut absent = sources;
    absent.retain(|written| was_not_generated(written, settings));
    settings.unavailable.extend(absent);
    unset
}

/// These are never taken from the environment. Cargo may have started this program with the values
/// of another package.
fn is_set_by_cargo(name: &str) -> bool {
    let prefixes = ["CARGO_PKG_", "CARGO_MANIFEST_", "CARGO_CRATE_", "CARGO_BIN_"];
    name == "OUT_DIR" || prefixes.iter().any(|prefix| name.starts_with(prefix))
}

/// Whether the `code` of a build script seems to give `name` a value of its own.
fn sets_variable(code: &str, name: &str) -> bool {
    !is_set_by_cargo(name) && code.contains(&format!("rustc-env={name}"))
}

fn was_not_generated(written: &str, settings: &Settings) -> bool {
    settings.root(written).is_ok_and(|root| root.kind == RootKind::Generated && !root.path.exists())
}

fn build_script_code(package: &Package) -> Option<String> {
    let script = package.metadata.targets.iter().find(|target| target.is_custom_build())?;
    Some(fs::read_to_string(&script.src_path).unwrap_or_default())
}

fn script_variables(package: &Package) -> HashMap<String, String> {
    // If that script is what runs this program, another cargo would wait for it forever.
    let is_in_script = env::var_os("NUM_JOBS").is_some()
        && env::var_os("CARGO_MANIFEST_DIR").is_some_and(|dir| Path::new(&dir) == package.dir());
    if is_in_script {
        return match env::var("OUT_DIR") {
            Ok(dir) => HashMap::from([("OUT_DIR".into(), dir)]),
            Err(_) => HashMap::new(),
        };
    }
    run_build_script(package).unwrap_or_else(|error| {
        tell("warning", &format!("{error:#}"));
        HashMap::new()
    })
}

fn of_package(package: &Package, name: &str) -> Option<String> {
    let own = &package.metadata;
    Some(match name {
        "CARGO_MANIFEST_DIR" => package.dir().to_str()?.into(),
        "CARGO_MANIFEST_PATH" => own.manifest_path.to_string(),
        "CARGO_PKG_NAME" => package.name().into(),
        "CARGO_PKG_VERSION" => own.version.to_string(),
        "CARGO_PKG_VERSION_MAJOR" => own.version.major.to_string(),
        "CARGO_PKG_VERSION_MINOR" => own.version.minor.to_string(),
        "CARGO_PKG_VERSION_PATCH" => own.version.patch.to_string(),
        "CARGO_PKG_VERSION_PRE" => own.version.pre.to_string(),
        "CARGO_PKG_AUTHORS" => own.authors.join(":"),
        "CARGO_PKG_DESCRIPTION" => own.description.clone().unwrap_or_default(),
        "CARGO_PKG_HOMEPAGE" => own.homepage.clone().unwrap_or_default(),
        "CARGO_PKG_REPOSITORY" => own.repository.clone().unwrap_or_default(),
        "CARGO_PKG_LICENSE" => own.license.clone().unwrap_or_default(),
        "CARGO_PKG_LICENSE_FILE" => own.license_file.clone().unwrap_or_default().into(),
        "CARGO_PKG_README" => own.readme.clone().unwrap_or_default().into(),
        "CARGO_PKG_RUST_VERSION" => rust_version(package).unwrap_or_default(),
        "CARGO_BIN_NAME" => {
            let binaries = own.targets.iter().filter(|target| target.is_bin());
            only(binaries.map(|target| target.name.clone()))?
        }
        "CARGO_CRATE_NAME" => {
            let crates = own.targets.iter().filter(|target| target.is_bin() || target.is_lib());
            only(crates.map(|target| target.name.replace('-', "_")))?
        }
        _ => return None,
    })
}

/// As it is written. `cargo metadata` gives it as a version, which turns `1.89` into `1.89.0`.
fn rust_version(package: &Package) -> Option<String> {
    let own = read_toml(package.manifest()).ok()?;
    if let Some(version) = item_at(&own, &["package", "rust-version"])?.as_str() {
        return Some(version.into());
    }
    let root = read_toml(&package.workspace_root.join("Cargo.toml")).ok()?;
    item_at(&root, &["workspace", "package", "rust-version"])?.as_str().map(String::from)
}

/// The value, if all are the same. Otherwise it depends on which target embeds the skills.
fn only(values: impl Iterator<Item = String>) -> Option<String> {
    let mut distinct: BTreeSet<_> = values.collect();
    if distinct.len() == 1 { distinct.pop_first() } else { None }
}

/// `OUT_DIR`, and each variable that the script sets. Cargo runs the script if it is out of date.
fn run_build_script(package: &Package) -> Result<HashMap<String, String>> {
    let _progress = spinner(&format!("Running the build script of {}", package.name()));
    let mut cargo = package.cargo(&["check", "--quiet", "--message-format=json"]);
    let output = cargo.output().context("cannot run cargo")?;
    // The check itself may fail, as it does when a skill has an error.
    for message in Message::parse_stream(&output.stdout[..]).flatten() {
        if let Message::BuildScriptExecuted(script) = message
            && script.package_id == package.metadata.id
        {
            let mut variables = HashMap::from_iter(script.env);
            variables.insert("OUT_DIR".into(), script.out_dir.into());
            return Ok(variables);
        }
    }
    bail!(
        "cargo could not run the build script:\n{}",
        String::from_utf8_lossy(&output.stderr).trim()
    )
}

/// The value that cargo would give `name` from the environment and from `[env]` in its settings,
/// which stable cargo has no command to print.
fn configured_variable(name: &str) -> Option<String> {
    let inherited = env::var(name).ok();
    let Some((folder, entry)) = find_env_entry(name) else { return inherited };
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
fn find_env_entry(name: &str) -> Option<(PathBuf, Item)> {
    for folder in config_folders() {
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
fn config_folders() -> Vec<PathBuf> {
    let here = env::current_dir().unwrap_or_default();
    let home = env::var_os("CARGO_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".cargo")));
    here.ancestors().map(|above| above.join(".cargo")).chain(home).collect()
}
