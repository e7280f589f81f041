//! `cargo skills add`

use anyhow::{Result, ensure};
use clap::Args;
use skills_read::render;

use super::Verdict;
use super::vendoring::{Options, Report};
use crate::findings::has_errors;
use crate::output::{Printer, tell};
use crate::vendor::destination::Destination;
use crate::vendor::git;
use crate::vendor::local::LocalCopy;
use crate::vendor::lock::LockFile;
use crate::vendor::plan::{Command, Step};
use crate::vendor::source::Source;
use crate::vendor::sparse::Wanted;
use crate::vendor::upstream::{self, Upstream};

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
        Source::parse(&arguments.source, &std::env::current_dir()?, &git::reference_names)?;
    let (package, target) = arguments.options.package()?;
    // A lock that cannot be read should not wait for the fetch.
    LockFile::read(package.dir())?;
    let names: Vec<_> = arguments.skill.iter().chain(&source.skill).cloned().collect();
    let local = LocalCopy::fetch(&source, Wanted::Named(&names), package.dir())?;
    let mut destination = Destination::open(&package, target)?;
    let upstream = Upstream::check(local, &destination);
    let chosen = upstream::select(&upstream, &names);
    if names.is_empty() || chosen.is_err() {
        mention_findings_outside_skills(&upstream)?;
    }
    let chosen = chosen?;
    let mut report = Report::new(&arguments.options, Command::Add, out);
    let Some(candidates) = report.candidates(&upstream, &chosen)? else {
        tell(
            "error",
            "the skills have errors\npick others with `--skill`, or allow a rule under `[package.metadata.skills]`",
        );
        report.finish();
        return Ok(Verdict::Errors);
    };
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
