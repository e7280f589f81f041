//! `cargo skills add`

use anyhow::Result;
use clap::Args;
use skills_check::render;

use super::vendoring::{Options, Report};
use super::verdict::Verdict;
use crate::output::{Output, tell};
use crate::vendor::destination::Destination;
use crate::vendor::lock::LockFile;
use crate::vendor::plan::Command;
use crate::vendor::spelling::Source;
use crate::vendor::step::Step;
use crate::vendor::upstream::Upstream;

#[derive(Args)]
pub struct Arguments {
    /// owner/repo[/FOLDER][@SKILL], a git URL or ./PATH, perhaps with #REF
    source: String,
    /// Only this skill, and those that it requires [default: all]
    #[arg(short, long, value_name = "NAME")]
    skill: Vec<String>,
    #[command(flatten)]
    options: Options,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Result<Verdict> {
    let source = Source::parse(&arguments.source, &std::env::current_dir()?)?;
    let (package, target) = arguments.options.package()?;
    // A lock that cannot be read should not wait for the fetch.
    LockFile::read(package.dir())?;
    let upstream = Upstream::open(&source, &target.settings)?;
    let names: Vec<_> = arguments.skill.iter().chain(&source.skill).cloned().collect();
    // These may be why a skill is missing.
    for found in upstream.stray_diagnostics().iter().filter(|_| names.is_empty()) {
        tell("warning", &format!("left out {}: {}", render::place(found), found.message));
    }
    let mut report = Report::new(&arguments.options, Command::Add, out);
    let Some(candidates) = report.candidates(&upstream, &upstream.select(&names)?)? else {
        tell(
            "error",
            "the skills have errors\npick others with `--skill`, or allow a rule under `[package.metadata.skills]`",
        );
        report.finish();
        return Ok(Verdict::Errors);
    };
    let mut destination = Destination::open(&package, target)?;
    let steps = report.plan(&mut destination, &upstream, &candidates)?;
    let is_refused = steps.iter().any(Step::is_refused);
    if !is_refused && !arguments.options.dry_run {
        report.has_written = destination.apply(&steps)?;
    }
    report.finish();
    Ok(if is_refused { Verdict::Errors } else { Verdict::Clean })
}
