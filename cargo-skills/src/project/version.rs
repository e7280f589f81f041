//! Whether a package's runtime applies the same rules as this program.

use cargo_metadata::Dependency;
use cargo_metadata::semver::Version;
use toml_edit::Item;

use super::cargo::{Package, RUNTIME, metadata};
use super::manifest::read_toml;

/// A warning, if the package uses another version of the runtime.
pub fn mismatch(package: &Package) -> Option<String> {
    let own: Version = env!("CARGO_PKG_VERSION").parse().ok()?;
    let dependency = package.runtime()?;
    let version = version_on_disk(dependency).or_else(|| locked_version(package, dependency));
    let used = match version {
        Some(version) if version == own => return None,
        Some(version) => version.to_string(),
        None if dependency.req.matches(&own) => return None,
        None => dependency.req.to_string(),
    };
    Some(format!(
        "`{}` uses {RUNTIME} {used}, but this is cargo-skills {own}, so its build may find other problems",
        package.name()
    ))
}

/// The version of the runtime, if it is a path dependency.
fn version_on_disk(dependency: &Dependency) -> Option<Version> {
    let manifest = dependency.path.as_ref()?.join("Cargo.toml");
    let packages = metadata(manifest.as_std_path()).ok()?.packages;
    packages.into_iter().find(|package| package.name == RUNTIME).map(|package| package.version)
}

/// The first version of the runtime in `Cargo.lock` that `dependency` allows.
fn locked_version(package: &Package, dependency: &Dependency) -> Option<Version> {
    let lock = read_toml(&package.workspace_root.join("Cargo.lock")).ok()?;
    let entries = lock.get("package")?.as_array_of_tables()?;
    let runtimes =
        entries.iter().filter(|entry| entry.get("name").and_then(Item::as_str) == Some(RUNTIME));
    let mut versions = runtimes.filter_map(|entry| entry.get("version")?.as_str()?.parse().ok());
    versions.find(|version| dependency.req.matches(version))
}
