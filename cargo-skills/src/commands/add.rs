//! `cargo skills add`

use anyhow::Result;
use clap::Args;
use skills_check::render;

use super::vendoring::{Options, Report};
use super::verdict::Verdict;
use crate::output::{Output, tell};
use crate::vendor::spelling::Source;
use crate::vendor::step::Action;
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
    let mut destination = arguments.options.destination()?;
    let upstream = Upstream::open(&source, &destination.target.settings)?;
    let names: Vec<_> = arguments.skill.iter().chain(&source.skill).cloned().collect();
    // These may be why a skill is missing.
    for found in upstream.stray_diagnostics().iter().filter(|_| names.is_empty()) {
        tell("warning", &format!("left out {}: {}", render::place(found), found.message));
    }
    let mut report = Report::new(&arguments.options, out);
    let steps = report.plan(&upstream, &upstream.select(&names)?, &destination)?;
    if steps.is_none() {
        tell(
            "error",
            "the skills have errors\npick others with `--skill`, or allow a rule under `[package.metadata.skills]`",
        );
    }
    let steps =
        steps.filter(|steps| !steps.iter().any(|step| matches!(step.action, Action::Refuse(_))));
    if let Some(steps) = steps.as_ref().filter(|_| !arguments.options.dry_run) {
        report.has_written = destination.apply(steps)?;
    }
    report.finish();
    Ok(if steps.is_some() { Verdict::Clean } else { Verdict::Errors })
}
