//! Reads and checks the skills that a macro was asked for.

use std::env;
use std::path::{Path, PathBuf};

use skills_check::check::{Checker, read_settings};
use skills_check::config::Settings;
use skills_check::diagnostic::{Diagnostic, Severity};
use skills_check::fs::{Disk, FileSystem};
use skills_check::load::{BuildScript, Package, Skill};
use skills_check::render::{self, Style};
use skills_check::rules::package::untracked_dir;

use crate::input::Request;

const NO_FEATURE: &str =
    "`compress = true` in Cargo.toml needs the `compress` feature of skills-runtime";

/// What the macro knows of the build that it runs in.
pub(crate) struct Build<'a> {
    pub fs: &'a dyn FileSystem,
    pub package_dir: Option<PathBuf>,
    pub has_build_script: bool,
}

impl Build<'_> {
    pub fn current() -> Self {
        Self {
            fs: &Disk,
            package_dir: env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from),
            has_build_script: env::var_os("OUT_DIR").is_some(),
        }
    }
}

/// The skills that could be read, and what is wrong.
#[derive(Default)]
pub(crate) struct Loaded {
    pub skills: Vec<Skill>,
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    pub settings: Settings,
}

pub(crate) fn load(request: &Request, build: &Build) -> Loaded {
    let failure = |errors: &str| Loaded {
        errors: errors.lines().map(String::from).collect(),
        ..Loaded::default()
    };
    let Some(package_dir) = &build.package_dir else {
        return failure("CARGO_MANIFEST_DIR is not set; build with cargo");
    };
    match read_settings(build.fs, &package_dir.join("Cargo.toml")) {
        Ok(settings) => check(request, build, package_dir, settings),
        Err(mut error) => {
            error.path = "Cargo.toml".into();
            failure(&error.to_string())
        }
    }
}

fn check(request: &Request, build: &Build, dir: &Path, settings: Settings) -> Loaded {
    let roots = match &request.dir {
        Some(dir) => vec![settings.root(&dir.value())],
        None => settings.roots(),
    };
    let paths: Vec<_> = roots.iter().map(|root| root.path.clone()).collect();
    let build_script = (!build.has_build_script).then_some(BuildScript::Missing);
    let package = Package { dir: dir.into(), roots, build_script, packaged: None };
    let mut checked =
        Checker { fs: build.fs, settings: &settings, base: dir, package: Some(&package) }
            .run(&paths);

    // First, so that the cap on warnings cannot hide the one that explains a stale build.
    checked.diagnostics.sort_by_key(|found| *found.rule != untracked_dir::RULE);
    let of = |severity| checked.diagnostics.iter().filter(move |found| found.severity == severity);
    let (mut errors, mut warnings) = (
        of(Severity::Error).map(text).collect::<Vec<_>>(),
        capped(of(Severity::Warning).collect()),
    );
    if settings.compress && !cfg!(feature = "compress") {
        errors.push(NO_FEATURE.into());
    } else if settings.compress && !request.can_inflate {
        warnings.push(format!("{NO_FEATURE} under [dependencies], so nothing is compressed"));
    }
    Loaded { skills: checked.skills, errors, warnings, settings }
}

fn capped(warnings: Vec<&Diagnostic>) -> Vec<String> {
    const MAX_WARNINGS: usize = 10;
    let mut notes: Vec<_> = warnings.iter().copied().take(MAX_WARNINGS).map(text).collect();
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
