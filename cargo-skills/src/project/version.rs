//! Whether a package's runtime applies the same rules as this program.

use cargo_metadata::semver::Version;

use super::cargo::{Package, RUNTIME, metadata};
use super::manifest::read_manifest;

/// A warning, if the package uses another version of the runtime.
pub fn mismatch(package: &Package) -> Option<String> {
    let own: Version = env!("CARGO_PKG_VERSION").parse().ok()?;
    let dependency = package.runtime()?;
    let on_disk = dependency.path.as_ref().and_then(|dir| {
        let mut packages =
            metadata(dir.join("Cargo.toml").as_std_path()).ok()?.packages.into_iter();
        packages.find(|package| package.name == RUNTIME).map(|package| package.version)
    });
    let used = match on_disk
        .or_else(|| locked(package).into_iter().find(|version| dependency.req.matches(version)))
    {
        Some(version) => (version != own).then(|| version.to_string()),
        None => (!dependency.req.matches(&own)).then(|| dependency.req.to_string()),
    }?;
    Some(format!(
        "`{}` uses {RUNTIME} {used}, but this is cargo-skills {own}, so its build may find other problems",
        package.name()
    ))
}

fn locked(package: &Package) -> Vec<Version> {
    let Ok((_, lock)) = read_manifest(&package.workspace_root.join("Cargo.lock")) else {
        return Vec::new();
    };
    let entries = lock
        .get("package")
        .and_then(|packages| packages.as_array_of_tables())
        .into_iter()
        .flatten();
    let runtimes =
        entries.filter(|entry| entry.get("name").and_then(|name| name.as_str()) == Some(RUNTIME));
    runtimes.filter_map(|entry| entry.get("version")?.as_str()?.parse().ok()).collect()
}
