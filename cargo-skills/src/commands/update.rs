//! `cargo skills update`

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use skills_core::suggest;
use skills_core::text::quoted;

use super::vendoring::{Options, Report};
use super::verdict::Verdict;
use crate::output::{Output, counted, tell};
use crate::vendor::spelling::Source;
use crate::vendor::step::Action;
use crate::vendor::upstream::Upstream;

#[derive(Args)]
pub struct Arguments {
    /// The skills to update, with those that they require [default: all in skills.lock]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    #[command(flatten)]
    options: Options,
}

pub fn run(Arguments { names, options }: &Arguments, out: &mut Output) -> Result<Verdict> {
    let mut destination = options.destination()?;
    let locked = destination.lock.skills.clone();
    let known: Vec<_> = locked.keys().map(String::as_str).collect();
    if known.is_empty() {
        bail!("no skill is in skills.lock; `cargo skills add` puts one there");
    } else if let Some(name) = names.iter().find(|name| !locked.contains_key(*name)) {
        bail!("skills.lock has no skill {}; {}", quoted(name), suggest::advice(name, &known));
    }
    let mut by_source = BTreeMap::<_, Vec<_>>::new();
    for (name, entry) in locked.iter().filter(|(name, _)| names.is_empty() || names.contains(name))
    {
        by_source.entry((&entry.source, &entry.reference)).or_default().push((name, &entry.path));
    }

    let (mut report, mut verdict, mut steps) =
        (Report::new(options, out), Verdict::Clean, Vec::new());
    let mut unreachable = 0;
    for ((place, reference), skills) in by_source {
        // The lock can arrive with a cloned project, so it is read as warily as a command line.
        let spelled =
            reference.as_ref().map_or(place.clone(), |reference| format!("{place}#{reference}"));
        let upstream = Source::parse(&spelled, destination.package_dir())
            .and_then(|source| Upstream::open(&source, &destination.target.settings))
            .with_context(|| format!("cannot update {}", quoted(skills[0].0)));
        // One source that is down must not hold up the others.
        let Ok(upstream) = upstream.inspect_err(|error| tell("error", &format!("{error:#}")))
        else {
            unreachable += 1;
            continue;
        };
        let mut dirs = Vec::new();
        for (name, path) in skills {
            match upstream.find_again(name, path) {
                Some(dir) => dirs.push(dir),
                None => {
                    tell(
                        "error",
                        &format!(
                            "`{name}` is no longer in {place}\nto keep it as your own, delete its entry in skills.lock"
                        ),
                    );
                    verdict = Verdict::Errors;
                }
            }
        }
        match report.plan(&upstream, &dirs, &destination)? {
            Some(planned) => steps.extend(planned),
            None => {
                tell(
                    "error",
                    &format!(
                        "nothing is taken from {place}, whose skills have errors\nname the others to update only those"
                    ),
                );
                verdict = Verdict::Errors;
            }
        }
    }
    if steps.extract_if(.., |step| matches!(step.action, Action::Refuse(_))).count() > 0 {
        verdict = Verdict::Errors;
    }
    if !options.dry_run {
        report.has_written = destination.apply(&steps)?;
    }
    report.finish();
    ensure!(unreachable == 0, "{} could not be read", counted(unreachable, "source"));
    Ok(verdict)
}
