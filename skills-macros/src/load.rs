//! Reads and checks the skills that a macro was asked for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use skills_check::check::{Checker, inspect_build_script, read_settings, vendored_dirs};
use skills_check::config::{Root, Settings};
use skills_check::diagnostic::{Diagnostic, Severity, merge_shared_causes};
use skills_check::fs::{EntryKind, FileSystem};
use skills_check::load::{BuildScript, PackageFacts, UsableSkill};
use skills_check::render::{self, Style};
use skills_check::rules::package::untracked_dir;
use skills_core::path::lexical;
use syn::LitStr;

use crate::build::Build;
use crate::input::Request;

const NO_FEATURE: &str =
    "`compress = true` in Cargo.toml needs the `compress` feature of skills-runtime";

/// The skills that could be read, and what is wrong.
#[derive(Default)]
pub(crate) struct Loaded {
    pub skills: Vec<UsableSkill>,
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    pub settings: Settings,
    /// The paths that were asked for, as they are written.
    pub sources: Vec<String>,
    /// Where those are that no build script generates, with every link resolved.
    pub real_sources: Vec<PathBuf>,
}

pub(crate) fn load(request: &Request, build: &Build) -> Loaded {
    match prepare(request, build) {
        Ok((settings, sources, roots)) => {
            Loaded { sources, ..check(request, build, settings, &roots) }
        }
        Err(errors) => {
            Loaded { errors: errors.lines().map(String::from).collect(), ..Loaded::default() }
        }
    }
}

/// The settings, and the sources both as they are written and as they are found.
fn prepare(request: &Request, build: &Build) -> Result<(Settings, Vec<String>, Vec<Root>), String> {
    let dir = build.package_dir().map_err(|error| format!("cannot find the package: {error}"))?;
    let manifest = dir.join("Cargo.toml");
    let mut settings = match build.fs.is(EntryKind::File, &manifest) {
        true => read_settings(build.fs, &manifest).map_err(|mut error| {
            error.path = skills_core::path::between(&dir, &error.path).into();
            error.to_string()
        })?,
        false => Settings::without_manifest(&dir),
    };
    let sources = match request.dirs.is_empty() {
        true => settings.dirs(),
        false => request.dirs.iter().map(LitStr::value).collect(),
    };
    if let Some(unset) = settings.bind(&sources, build.variable).first() {
        return Err(format!("`vars` in Cargo.toml cannot be filled in: {unset}"));
    }
    let root = |written: &String| {
        settings.root(written).map_err(|unset| {
            let advice = if unset.0 == "OUT_DIR" {
                "; cargo sets it only for a package with a build script"
            } else {
                ""
            };
            format!("cannot find {written:?}: {unset}{advice}")
        })
    };
    let roots = sources.iter().map(root).collect::<Result<_, _>>()?;
    Ok((settings, sources, roots))
}

fn check(request: &Request, build: &Build, settings: Settings, roots: &[Root]) -> Loaded {
    let (dir, is_cargo) = (settings.package_dir(), !settings.manifests.is_empty());
    let build_script = if !is_cargo || settings.levels.is_off(&untracked_dir::RULE) {
        None
    } else if (build.variable)("OUT_DIR").is_none() {
        Some(BuildScript::Missing)
    } else {
        // Cargo has run a script, so one that is not found is only out of sight.
        let found = inspect_build_script(build.fs, dir, roots).ok();
        found.filter(|script| matches!(script, BuildScript::Present { .. }))
    };
    let package = PackageFacts::new(dir, roots, build_script, None);
    let checked =
        Checker { base: dir, package: Some(&package), ..Checker::new(build.fs, &settings) }
            .run(roots);

    let (errors, warnings): (Vec<_>, Vec<_>) =
        checked.diagnostics.into_iter().partition(|found| found.severity == Severity::Error);
    let mut errors: Vec<_> = merge_shared_causes(errors).iter().map(text).collect();
    let mut warnings = capped(merge_shared_causes(of_own_skills(warnings, build.fs, dir)));
    if settings.compress && !cfg!(feature = "compress") {
        errors.push(NO_FEATURE.into());
    } else if settings.compress && !request.can_inflate {
        warnings.push(format!("{NO_FEATURE} under [dependencies], so nothing is compressed"));
    }
    let mut real_sources = Vec::new();
    for root in Root::written_by_hand(roots) {
        if root.glob.is_none() {
            real_sources.extend(build.fs.resolve(&root.path));
            continue;
        }
        // The folder that a glob starts in may be the whole project.
        let matched = checked.skills.iter().map(|skill| skill.place.own_path());
        let matched = matched.filter(|path| path.starts_with(&root.path));
        real_sources.extend(matched.flat_map(|path| build.fs.resolve(path)));
    }
    Loaded { skills: checked.skills, errors, warnings, settings, sources: Vec::new(), real_sources }
}

/// `add` and `update` have shown the `warnings` of other people's skills, and a build need not.
fn of_own_skills(
    mut warnings: Vec<Diagnostic>,
    fs: &dyn FileSystem,
    package_dir: &Path,
) -> Vec<Diagnostic> {
    if warnings.is_empty() {
        return warnings;
    }
    let vendored: HashSet<_> = vendored_dirs(fs, package_dir).into_iter().collect();
    warnings.retain(|found| {
        let is_vendored =
            lexical(found.location.path()).ancestors().any(|dir| vendored.contains(dir));
        !is_vendored || *found.rule == untracked_dir::RULE
    });
    warnings
}

fn capped(mut warnings: Vec<Diagnostic>) -> Vec<String> {
    const MAX_WARNINGS: usize = 10;
    // First, so that the cap cannot hide the one that explains a stale build.
    warnings.sort_by_key(|found| *found.rule != untracked_dir::RULE);
    let mut notes: Vec<_> = warnings.iter().take(MAX_WARNINGS).map(text).collect();
    if let hidden @ 1.. = warnings.len() - notes.len() {
        let plural = if hidden == 1 { "" } else { "s" };
        notes.push(format!("{hidden} more warning{plural}; `cargo skills check` shows them all"));
    }
    notes
}

/// The finding without its severity, which rustc puts in front.
fn text(diagnostic: &Diagnostic) -> String {
    let drawn = render::snippet(diagnostic, Style::Plain);
    let severity = diagnostic.severity.to_string();
    drawn.strip_prefix(&severity).unwrap_or(&drawn).replacen("]: ", "] ", 1)
}
