//! `cargo skills add`

use anyhow::{Result, ensure};
use clap::Args;
use skills_read::render;

use super::vendoring::{Options, VendorReport};
use super::verdict::Verdict;
use crate::output::{Printer, has_errors, tell};
use crate::vendor::destination::Destination;
use crate::vendor::lock::LockFile;
use crate::vendor::plan::VendorCommand;
use crate::vendor::sparse::Wanted;
use crate::vendor::spelling::AddSource;
use crate::vendor::step::Step;
use crate::vendor::upstream::Upstream;
use crate::vendor::{choice, git};

#[derive(Args)]
pub struct AddArguments {
    /// owner/repo[/FOLDER][@SKILL], a git URL or ./PATH, perhaps with #REF
    source: String,
    /// Only the skill with this name or path, and those that it requires [default: all]
    #[arg(short, long, value_name = "NAME")]
    skill: Vec<String>,
    #[command(flatten)]
    options: Options,
}

pub fn run(arguments: &AddArguments, out: &mut Printer) -> Result<Verdict> {
    let source =
        AddSource::parse(&arguments.source, &std::env::current_dir()?, git::reference_names)?;
    let (package, target) = arguments.options.package()?;
    // A lock that cannot be read should not wait for the fetch.
    LockFile::read(package.dir())?;
    let names: Vec<_> = arguments.skill.iter().chain(&source.skill).cloned().collect();
    let upstream = Upstream::open(&source, Wanted::Named(&names), &target.settings_for_upstream())?;
    let chosen = choice::select(&upstream, &names);
    if names.is_empty() || chosen.is_err() {
        mention_findings_outside_skills(&upstream)?;
    }
    let chosen = chosen?;
    let mut report = VendorReport::new(&arguments.options, VendorCommand::Add, out);
    let Some(candidates) = report.candidates(&upstream, &chosen)? else {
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
    if !is_refused {
        report.apply(&mut destination, &steps)?;
    }
    report.finish();
    Ok(if is_refused { Verdict::Errors } else { Verdict::Clean })
}

/// Says what was found outside the skills, since that may be why one is missing.
fn mention_findings_outside_skills(upstream: &Upstream) -> Result<()> {
    let findings = upstream.diagnostics_outside_skills();
    for found in &findings {
        let message = format!("left out {}: {}", render::place(found), found.message);
        tell(&found.severity.to_string(), &message);
    }
    ensure!(
        !has_errors(&findings),
        "some skills of the source are not there; add them from their own repository, and pick the others with `--skill`"
    );
    Ok(())
}
