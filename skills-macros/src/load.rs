//! Reads and checks the skills that a macro was asked for.

use std::env;
use std::path::PathBuf;

use skills_core::diagnostic::{Diagnostic, Severity};
use skills_core::disk::Search;
use skills_core::settings::{self, Settings};
use skills_core::skill::Skill;
use skills_core::{Options, Report, rules};

use crate::findings;
use crate::input::Request;

/// The skills that could be read, and what is wrong.
#[derive(Default)]
pub(crate) struct Checked {
    pub skills: Vec<Skill>,
    /// The text of each error.
    pub errors: Vec<String>,
    pub warnings: Vec<Diagnostic>,
    pub options: Options,
}

pub(crate) fn load(request: &Request) -> Checked {
    match options() {
        Ok(options) => check(request, options),
        Err(errors) => {
            Checked { errors: errors.lines().map(String::from).collect(), ..Checked::default() }
        }
    }
}

fn options() -> Result<Options, String> {
    let package_dir = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    let package_dir = package_dir.ok_or("CARGO_MANIFEST_DIR is not set; build with cargo")?;
    let settings = Settings::read(&package_dir.join("Cargo.toml")).map_err(|mut error| {
        error.path = "Cargo.toml".into();
        error.to_string()
    })?;
    Ok(Options { settings, base: package_dir, keep_contents: true, ..Options::default() })
}

fn check(request: &Request, options: Options) -> Checked {
    let dirs = request.dir.as_deref().map_or_else(|| options.settings.dirs(), |dir| vec![dir]);
    // People who come from `include_dir!` write this prefix.
    let dirs: Vec<_> =
        dirs.into_iter().map(|dir| dir.trim_start_matches("$CARGO_MANIFEST_DIR/")).collect();
    let roots: Vec<_> = dirs.iter().map(|dir| settings::join(&options.base, dir)).collect();
    let collection = Search::new(&roots, &options).load(|skill| skill);

    let mut report = Report::new(&options, None);
    if env::var_os("OUT_DIR").is_none() && collection.found > 0 {
        report.push(rules::no_build_script(&options.base, &dirs));
    }
    // First, so that the cap on warnings cannot hide the one that explains a stale build.
    let all = report.finish().into_iter().chain(collection.diagnostics);
    let (errors, warnings): (Vec<_>, Vec<_>) =
        all.partition(|found| found.severity == Severity::Error);
    let mut errors: Vec<_> = errors.iter().map(findings::text).collect();
    if options.settings.compress && !cfg!(feature = "compress") {
        errors.push(
            "`compress = true` in Cargo.toml needs the `compress` feature of skills-runtime".into(),
        );
    }
    Checked { skills: collection.skills, errors, warnings, options }
}
