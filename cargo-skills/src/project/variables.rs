//! The values that a build of a package would give its variables.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use skills_check::config::{RootKind, Settings};

use super::cargo::Package;
use crate::output::tell;

/// Binds the variables of `settings`. `package` is called only if there are any.
pub(super) fn bind(settings: &mut Settings, package: impl FnOnce() -> Option<Package>) {
    let package = LazyCell::new(package);
    let last_run = LazyCell::new(|| last_run(package.as_ref()?));
    let sources = [settings.dirs(), settings.alternatives.clone()].concat();
    let unset = settings.bind(&sources, |name| match name {
        // This program may itself have been started by cargo, with another package's.
        "OUT_DIR" => last_run.as_ref()?.join("out").to_str().map(String::from),
        _ if name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_") => {
            of_package(package.as_ref()?, name)
        }
        _ => last_run
            .as_deref()
            .and_then(|run| from_script(run, name))
            .or_else(|| std::env::var(name).ok()),
    });
    for variable in unset {
        tell("note", &format!("{variable}, so what `vars` makes of it was not filled in"));
    }
    // The last build may be older than the code that generates a source.
    let roots = sources.iter().filter_map(|written| Some((written, settings.root(written).ok()?)));
    let absent: Vec<_> = roots
        .filter(|(_, root)| root.kind == RootKind::Generated && !root.path.exists())
        .map(|(written, _)| written)
        .collect();
    settings.unavailable.extend(absent.into_iter().cloned());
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
        _ => return None,
    })
}

/// The folder in which cargo last ran the package's build script.
fn last_run(package: &Package) -> Option<PathBuf> {
    let children = |dir: &Path| {
        dir.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect::<Vec<_>>()
    };
    // `target/debug`, or `target/TRIPLE/debug`.
    let tops = children(&package.target_dir);
    let profiles = tops.iter().flat_map(|top| children(top)).chain(tops.clone());
    let is_own = |run: &PathBuf| {
        let name = run.file_name().and_then(|name| name.to_str()?.rsplit_once('-'));
        name.is_some_and(|(name, _hash)| name == package.name())
    };
    let runs = profiles.flat_map(|profile| children(&profile.join("build"))).filter(is_own);
    let timed = runs.filter_map(|run| {
        Some((Reverse(run.join("output").metadata().ok()?.modified().ok()?), run))
    });
    timed.min().map(|(_, run)| run)
}

/// What the build script set `name` to, with `cargo::rustc-env`.
fn from_script(run: &Path, name: &str) -> Option<String> {
    let output = fs::read_to_string(run.join("output")).ok()?;
    let mut settings = output.lines().filter_map(|line| {
        line.strip_prefix("cargo:")?.trim_start_matches(':').strip_prefix("rustc-env=")
    });
    settings
        .rfind(|setting| setting.split_once('=').is_some_and(|(own, _)| own == name))
        .map(|setting| setting[name.len() + 1..].into())
}
