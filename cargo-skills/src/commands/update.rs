//! `cargo skills update`

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use clap::Args;
use skills_core::path;
use skills_core::text::{counted, quoted};
use skills_read::config::DEFAULT_DIR;

use super::Verdict;
use super::vendoring::{Options, Report, check_locked};
use crate::output::{Printer, tell};
use crate::vendor::candidate::Candidate;
use crate::vendor::destination::Destination;
use crate::vendor::local::LocalCopy;
use crate::vendor::lock::{LockEntries, LockEntry, LockFile};
use crate::vendor::plan::{Command, Step};
use crate::vendor::source::Source;
use crate::vendor::sparse::Wanted;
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
    let mut fetched = BTreeMap::new();
    let mut unreachable = 0;
    for (spelled, skills) in by_source(names, &lock_file) {
        let (name, first) = skills.first_key_value().expect("each source has a skill");
        let paths: Vec<_> = skills.values().map(|entry| entry.path.as_str()).collect();
        let local = Source::of_lock(&first.source, first.reference.as_deref(), package.dir())
            .and_then(|source| LocalCopy::fetch(&source, Wanted::Locked(&paths), package.dir()));
        match local {
            Ok(local) => {
                fetched.insert(spelled, local);
            }
            // A source that is down must not hold up the others.
            Err(error) => {
                tell("error", &format!("cannot update {}: {error:#}", quoted(name)));
                unreachable += 1;
            }
        }
    }

    // Fetching takes long, so the lock and the files are looked at only now.
    let mut destination = Destination::open(&package, target)?;
    let mut report = Report::new(options, Command::Update, out);
    let mut verdict = Verdict::Clean;
    let mut found = Vec::new();
    for (spelled, skills) in by_source(names, &destination.lock_file) {
        let Some(local) = fetched.remove(&spelled) else { continue };
        let upstream = Upstream::check(local, &destination);
        let (candidates, own_verdict) = find_again(&skills, &upstream, &spelled, &mut report)?;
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
    ensure!(unreachable == 0, "{} could not be read", counted(unreachable, "source"));
    Ok(verdict)
}

/// The skills called `names`, or else all, by their source and reference as `add` would spell them.
fn by_source(names: &[String], lock_file: &LockFile) -> BTreeMap<String, LockEntries> {
    let mut sources = BTreeMap::<_, LockEntries>::new();
    for (name, entry) in &lock_file.skills {
        if names.is_empty() || names.contains(name) {
            let skills = sources.entry(entry.spelled_source()).or_default();
            skills.insert(name.clone(), entry.clone());
        }
    }
    sources
}

/// What `upstream` now has of `skills`, with all that they require.
fn find_again(
    skills: &LockEntries,
    upstream: &Upstream,
    spelled: &str,
    report: &mut Report,
) -> Result<(Vec<Candidate>, Verdict)> {
    let mut dirs = Vec::new();
    let mut verdict = Verdict::Clean;
    for (name, entry) in skills {
        let dir = path::lexical(&path::join(upstream.local.root(), &entry.path));
        let is_there = match upstream.skills.get(&dir) {
            Some(found) => found.skill.name() == name,
            None => upstream.broken.contains(&dir),
        };
        if is_there {
            dirs.push(dir);
        } else if let [only] = upstream.copies_of(name)
            && has_moved(entry, upstream, only)
        {
            tell("note", &format!("`{name}` has moved to {} in {spelled}", upstream.path_of(only)));
            dirs.push(only.clone());
        } else {
            tell("error", &gone_message(name, entry, upstream));
            verdict = Verdict::Errors;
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

/// Whether the skill of `entry` is now in `dir`, with the same files. `skills/pdf` may move to
/// `skills/office/pdf`, but `examples/pdf` is only a copy.
fn has_moved(entry: &LockEntry, upstream: &Upstream, dir: &Path) -> bool {
    let path = upstream.path_of(dir);
    let top = path.split('/').next();
    let is_near = top == entry.path.split('/').next() || top == Some(DEFAULT_DIR);
    is_near && upstream.hash(dir).as_ref() == Some(&entry.hash)
}

/// Says that a skill has left its source, and what the user can do.
fn gone_message(name: &str, entry: &LockEntry, upstream: &Upstream) -> String {
    let spelled = entry.spelled_source();
    let mut message = format!("`{name}` is no longer in {spelled}, at {}\n", quoted(&entry.path));
    for path in upstream.copies_of(name).iter().map(|dir| upstream.path_of(dir)) {
        message += &format!("if it has moved to {path}, add it again with `--skill ./{path}`\n");
    }
    message += &format!(
        "to drop it, run `cargo skills remove {name}`; \
         to keep it as your own, delete its entry in skills.lock"
    );
    message
}
