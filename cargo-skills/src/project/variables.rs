//! The values that a build of a package would give its variables.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::{env, fs};

use skills_check::config::{RootKind, Settings, Unset};

use super::cargo::Package;
use super::manifest::read_manifest;
use super::{build_run, config};
use crate::output::tell;

/// Whether a command may have cargo run the package's build script.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Script {
    /// It does so only if a variable may come from there.
    Run,
    Skip,
}

/// Binds the variables of `settings`, and returns those in `vars` that have no value. `package` is
/// called only if there are any.
pub(super) fn bind(
    settings: &mut Settings,
    script: Script,
    package: impl FnOnce() -> Option<Package>,
) -> Vec<Unset> {
    let package = LazyCell::new(package);
    let from_script = LazyCell::new(|| package.as_ref().map(script_variables).unwrap_or_default());
    let sources = [settings.dirs(), settings.alternatives.clone()].concat();
    let unset = settings.bind(&sources, |name| {
        // This program may itself have been started by cargo, with another package's.
        let is_cargos = name == "OUT_DIR"
            || ["CARGO_PKG_", "CARGO_MANIFEST_", "CARGO_CRATE_", "CARGO_BIN_"]
                .iter()
                .any(|start| name.starts_with(start));
        let known =
            if is_cargos { of_package(package.as_ref()?, name) } else { config::variable(name) };
        let code = package.as_ref().and_then(build_script_code).filter(|_| script == Script::Run);
        match code {
            Some(code)
                if known.is_none()
                    || (!is_cargos && code.contains(&format!("rustc-env={name}"))) =>
            {
                from_script.get(name).cloned().or(known)
            }
            _ => known,
        }
    });
    // The script may not make a source under the default features.
    let roots = sources.iter().filter_map(|written| Some((written, settings.root(written).ok()?)));
    let absent: Vec<_> = roots
        .filter(|(_, root)| root.kind == RootKind::Generated && !root.path.exists())
        .map(|(written, _)| written)
        .collect();
    settings.unavailable.extend(absent.into_iter().cloned());
    unset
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
        return env::var("OUT_DIR").into_iter().map(|dir| ("OUT_DIR".into(), dir)).collect();
    }
    build_run::script_variables(package).unwrap_or_else(|error| {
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
        "CARGO_BIN_NAME" => only(
            own.targets.iter().filter(|target| target.is_bin()).map(|target| target.name.clone()),
        )?,
        "CARGO_CRATE_NAME" => {
            let crates = own.targets.iter().filter(|target| target.is_bin() || target.is_lib());
            only(crates.map(|target| target.name.replace('-', "_")))?
        }
        _ => return None,
    })
}

/// As it is written. `cargo metadata` gives it as a version, which turns `1.89` into `1.89.0`.
fn rust_version(package: &Package) -> Option<String> {
    let (_, own) = read_manifest(package.manifest()).ok()?;
    if let Some(version) = own.get("package")?.get("rust-version")?.as_str() {
        return Some(version.into());
    }
    let (_, root) = read_manifest(&package.workspace_root.join("Cargo.toml")).ok()?;
    Some(root.get("workspace")?.get("package")?.get("rust-version")?.as_str()?.into())
}

/// The value, if all are the same. Otherwise it depends on which target embeds the skills.
fn only(values: impl Iterator<Item = String>) -> Option<String> {
    let mut distinct: BTreeSet<_> = values.collect();
    distinct.pop_first().filter(|_| distinct.is_empty())
}
