//! `cargo skills update`

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use clap::Args;
use skills_core::text::quoted;
use skills_read::config::Settings;

use super::vendoring::{Options, VendorReport, check_locked};
use super::verdict::Verdict;
use crate::output::{Printer, counted, tell};
use crate::project::Target;
use crate::vendor::candidate::Candidate;
use crate::vendor::choice::{self, Whereabouts};
use crate::vendor::destination::Destination;
use crate::vendor::lock::{LockEntry, LockFile};
use crate::vendor::plan::VendorCommand;
use crate::vendor::sparse::Wanted;
use crate::vendor::spelling::AddSource;
use crate::vendor::step::Step;
use crate::vendor::upstream::Upstream;

#[derive(Args)]
pub struct UpdateArguments {
    /// The skills to update, with those that they require [default: all in skills.lock]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    #[command(flatten)]
    options: Options,
}

pub fn run(
    UpdateArguments { names, options }: &UpdateArguments,
    out: &mut Printer,
) -> Result<Verdict> {
    let (package, target) = options.package()?;
    let lock_file = LockFile::read(package.dir())?;
    check_locked(names, &lock_file)?;
    let sources = by_source(names, &lock_file);
    let upstreams = fetch(&sources, &target);

    // Fetching takes long, so the lock and the files are looked at only now.
    let mut destination = Destination::open(&package, target)?;
    let mut report = VendorReport::new(options, VendorCommand::Update, out);
    let mut verdict = Verdict::Clean;
    let mut found = Vec::new();
    for (spelled, skills) in by_source(names, &destination.lock_file) {
        let Some(upstream) = upstreams.get(&spelled) else { continue };
        let (candidates, own_verdict) = find_again(&skills, upstream, &spelled, &mut report)?;
        verdict = verdict.max(own_verdict);
        found.push((upstream, candidates));
    }
    let mut steps = Vec::new();
    for (upstream, candidates) in &found {
        steps.extend(report.plan(&mut destination, upstream, candidates)?);
    }
    if steps.iter().any(Step::is_refused) {
        verdict = Verdict::Errors;
    }
    report.apply(&mut destination, &steps)?;
    report.finish();
    let unreachable = sources.len() - upstreams.len();
    ensure!(unreachable == 0, "{} could not be read", counted(unreachable, "source"));
    Ok(verdict)
}

/// A skill in the lock.
struct Locked {
    name: String,
    entry: LockEntry,
}

/// The skills called `names`, or else all, by their source and reference as `add` would spell them.
fn by_source(names: &[String], lock_file: &LockFile) -> BTreeMap<String, Vec<Locked>> {
    let mut sources = BTreeMap::<_, Vec<_>>::new();
    for (name, entry) in &lock_file.skills {
        if names.is_empty() || names.contains(name) {
            let skill = Locked { name: name.clone(), entry: entry.clone() };
            sources.entry(entry.spelled_source()).or_default().push(skill);
        }
    }
    sources
}

/// Each source that can be read. One that is down must not hold up the others.
fn fetch(sources: &BTreeMap<String, Vec<Locked>>, target: &Target) -> BTreeMap<String, Upstream> {
    let settings = target.settings_for_upstream();
    let mut upstreams = BTreeMap::new();
    for (spelled, skills) in sources {
        match fetch_one(skills, &settings) {
            Ok(upstream) => {
                upstreams.insert(spelled.clone(), upstream);
            }
            Err(error) => {
                tell("error", &format!("cannot update {}: {error:#}", quoted(&skills[0].name)));
            }
        }
    }
    upstreams
}

/// Fetches `skills`, which all have the same source and reference.
fn fetch_one(skills: &[Locked], settings: &Settings) -> Result<Upstream> {
    let LockEntry { source, reference, .. } = &skills[0].entry;
    let source = AddSource::of_lock(source, reference.as_deref(), settings.package_dir())?;
    let paths: Vec<_> = skills.iter().map(|skill| skill.entry.path.as_str()).collect();
    Upstream::open(&source, Wanted::Locked(&paths), settings)
}

/// What `upstream` now has of `skills`, with all that they require.
fn find_again(
    skills: &[Locked],
    upstream: &Upstream,
    spelled: &str,
    report: &mut VendorReport,
) -> Result<(Vec<Candidate>, Verdict)> {
    let mut dirs = Vec::new();
    let mut verdict = Verdict::Clean;
    for Locked { name, entry } in skills {
        match choice::find_again(upstream, name, entry) {
            Whereabouts::Same(dir) => dirs.push(dir),
            Whereabouts::Moved(dir) => {
                let path = upstream.path_of(&dir);
                tell("note", &format!("`{name}` has moved to {path} in {spelled}"));
                dirs.push(dir);
            }
            Whereabouts::Gone { namesakes } => {
                tell("error", &gone_message(name, entry, spelled, &namesakes));
                verdict = Verdict::Errors;
            }
        }
    }
    let Some(candidates) = report.candidates(upstream, &dirs)? else {
        let advice = "name the others to update only those";
        tell(
            "error",
            &format!("nothing is taken from {spelled}, whose skills have errors\n{advice}"),
        );
        return Ok((Vec::new(), Verdict::Errors));
    };
    Ok((candidates, verdict))
}

/// Says that a skill has left its source, and what the user can do.
fn gone_message(name: &str, entry: &LockEntry, spelled: &str, namesakes: &[String]) -> String {
    let mut message = format!("`{name}` is no longer in {spelled}, at {}\n", quoted(&entry.path));
    for path in namesakes {
        message += &format!("if it has moved to {path}, add it again with `--skill ./{path}`\n");
    }
    message += &format!(
        "to drop it, run `cargo skills remove {name}`; \
         to keep it as your own, delete its entry in skills.lock"
    );
    message
}
