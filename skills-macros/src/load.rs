//! Reads and checks the skills that a macro was asked for.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use skills_core::path;
use skills_read::check::{Checked, Checker, InOrder, inspect_build_script, package_settings};
use skills_read::config::{Root, Settings, Unset};
use skills_read::load::{BuildScript, PackageFacts, UsableSkill};
use skills_read::rules::untracked_dir;
use syn::LitStr;

#[cfg(feature = "lint")]
use skills_lint::Lints;
#[cfg(not(feature = "lint"))]
use skills_read::check::NoLinter as Lints;

use crate::input::{Build, Request};
use crate::messages::Messages;

/// The skills that could be read, and what is wrong.
#[derive(Default)]
pub(crate) struct Loaded {
    pub skills: Vec<UsableSkill>,
    /// The folders of those that have errors.
    pub broken: Vec<String>,
    pub messages: Messages,
    pub settings: Settings,
    /// The paths that were asked for, as they are written.
    pub sources: Vec<String>,
    /// The folder or the glob that each of `sources` stands for.
    pub roots: Vec<Root>,
    /// The files that rustc must watch, besides the skills' own and the manifests.
    pub watched: Vec<PathBuf>,
}

pub(crate) fn load(request: &Request, build: &Build) -> Loaded {
    try_load(request, build).unwrap_or_else(|mistakes| {
        let mut loaded = Loaded::default();
        loaded.messages.errors = mistakes.lines().map(String::from).collect();
        loaded
    })
}

/// Fails if the settings or the paths are wrong, with a line for each mistake.
fn try_load(request: &Request, build: &Build) -> Result<Loaded, String> {
    let dir = build.package_dir().map_err(|error| format!("cannot find the package: {error}"))?;
    let mut settings = package_settings(build.fs, &dir).map_err(|mut error| {
        error.path = path::between(&dir, &error.path).into();
        error.to_string()
    })?;
    let mut sources: Vec<_> = request.dirs.iter().map(LitStr::value).collect();
    if sources.is_empty() {
        sources = settings.dirs();
    }
    if let Some(unset) = settings.bind(&sources, build.variable).first() {
        return Err(format!("`vars` in Cargo.toml cannot be filled in: {unset}"));
    }
    if let Some(setting) = settings.levels.denial_for_linter()
        && !cfg!(feature = "lint")
    {
        return Err(format!(
            "{setting} in Cargo.toml needs the linter; turn on the `lint` feature of skills-runtime, \
             or pass that to `cargo skills check` as a flag instead"
        ));
    }
    let mut roots = Vec::new();
    for source in &sources {
        roots.push(settings.root(source).map_err(|unset| cannot_find(source, &unset))?);
    }

    let package_dir = settings.package_dir();
    let build_script = build_script(build, &settings, &roots);
    let package = PackageFacts::new(package_dir, &roots, build_script, None);
    let checker =
        Checker { base: package_dir, package: Some(&package), ..Checker::new(build.fs, &settings) };
    let checked = checker.run_with(&roots, &InOrder, &Lints);

    let mut messages = Messages::of(checked.diagnostics, build.fs, package_dir);
    if settings.compress {
        messages.require_compress_feature(request);
    }
    let broken = checked.broken.iter().filter_map(|place| place.folder.clone()).collect();
    let Checked { skills, has_unwatched_link, ignore_files: mut watched, .. } = checked;
    if has_unwatched_link {
        watched.push(
            always_newer_file(build)
                .map_err(|error| format!("cannot write in OUT_DIR: {error}"))?,
        );
    }
    Ok(Loaded { skills, broken, messages, settings, sources, roots, watched })
}

/// A file that is dated in the future. To watch it makes cargo run the macro in every build.
fn always_newer_file(build: &Build) -> io::Result<PathBuf> {
    const TEN_YEARS: Duration = Duration::from_secs(10 * 365 * 24 * 3600);
    let out_dir = (build.variable)("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    let path = Path::new(&out_dir).join(".skills-rebuild");
    File::create(&path)?.set_modified(SystemTime::now() + TEN_YEARS)?;
    Ok(path)
}

fn cannot_find(source: &str, unset: &Unset) -> String {
    let mut message = format!("cannot find {source:?}: {unset}");
    if unset.0 == "OUT_DIR" {
        message += "; cargo sets it only for a package with a build script";
    }
    message
}

/// What `untracked-dir` is told of the build script. With `None` that rule finds nothing.
fn build_script(build: &Build, settings: &Settings, roots: &[Root]) -> Option<BuildScript> {
    let has_manifest = !settings.manifests.is_empty();
    if !has_manifest || settings.levels.is_off(&untracked_dir::RULE) {
        return None;
    }
    if (build.variable)("OUT_DIR").is_none() {
        return Some(BuildScript::Missing);
    }
    match inspect_build_script(build.fs, settings.package_dir(), roots) {
        Ok(script @ BuildScript::Present { .. }) => Some(script),
        // `OUT_DIR` shows that cargo has run a script, so the rule must not say that there is none.
        _ => None,
    }
}
