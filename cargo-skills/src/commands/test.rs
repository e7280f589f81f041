//! `cargo skills test`

use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::{Value, json};
use skills_check::config::{Root, RootKind};
use skills_check::load::UsableSkill;
use skills_runtime::__private::as_embedded;
use skills_runtime::Registry;

use super::verdict::Verdict;
use super::view::mention_errors;
use crate::evals::Api;
use crate::evals::cases::Reader;
use crate::evals::endpoint::Endpoint;
use crate::evals::model::Model;
use crate::evals::outcome::{Outcome, Run};
use crate::output::{Output, TextOrJson, counted, tell, timed_counter};
use crate::project::{Selection, Target};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// How to print the results
    #[arg(long, default_value = "text")]
    format: TextOrJson,
    /// Ask this model, in place of the search. The key is ANTHROPIC_API_KEY or OPENAI_API_KEY
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// The API to speak [default: the one whose _API_KEY or _BASE_URL variable is set]
    #[arg(long, requires = "model")]
    provider: Option<Api>,
    /// In place of ANTHROPIC_BASE_URL or OPENAI_BASE_URL
    #[arg(long, value_name = "URL", requires = "model")]
    base_url: Option<String>,
    /// How often to ask the model each request
    #[arg(long, value_name = "N", default_value = "3", requires = "model")]
    runs: NonZeroUsize,
    /// The share of runs from which a skill counts as triggered
    #[arg(long, value_name = "RATE", default_value = "0.5", value_parser = rate, requires = "model")]
    threshold: f64,
    /// The most requests to send, retries included
    #[arg(long, value_name = "N", default_value_t = 300, requires = "model")]
    max_requests: usize,
    /// How long one request may take
    #[arg(long, value_name = "SECONDS", default_value_t = 120, value_parser = clap::value_parser!(u32).range(1..), requires = "model")]
    timeout: u32,
}

fn rate(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|rate| *rate > 0.0 && *rate <= 1.0)
        .ok_or("expected a number above 0, and up to 1")
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Result<Verdict> {
    let mut verdict = Verdict::Clean;
    let mut all = Vec::new();
    for mut target in arguments.selection.targets()? {
        let checked = target.load();
        verdict = verdict.max(mention_errors(&checked));
        let neighbours = neighbours(&mut target);
        let names: Vec<_> =
            neighbours.iter().chain(&checked.skills).map(|skill| &*skill.name).collect();
        let mut reader = Reader {
            names: &names,
            shown: &|path| target.shown(path),
            cases: Vec::new(),
            has_errors: false,
        };
        for skill in &checked.skills {
            reader.read(skill)?;
        }
        if reader.has_errors {
            verdict = Verdict::Errors;
        }
        let cases = reader.cases;
        let registry: Registry =
            neighbours.into_iter().chain(checked.skills).map(as_embedded).collect();
        all.extend(cases.into_iter().map(|case| (case, registry.clone())));
    }
    if all.is_empty() {
        tell(
            "error",
            "no test case was found\nput `[{\"query\": \"…\", \"should_trigger\": true}]` in a skill's evals/triggers.json",
        );
        verdict = Verdict::Errors;
    }

    let mut model = arguments.model(all.len())?;
    let runs_of_each = if model.is_some() { arguments.runs.get() } else { 1 };
    let progress = timed_counter("Testing", all.len() * runs_of_each);
    let mut outcomes = Vec::new();
    let mut stop = Ok(());
    for (case, registry) in all {
        let run = |_| match &mut model {
            Some(model) => model.run(&registry, &case.query),
            None => Ok(search(&registry, &case.query)),
        };
        let runs = (0..runs_of_each).map(run).inspect(|_| progress.inc(1)).collect();
        match runs {
            Ok(runs) => outcomes.push(Outcome { case, runs, threshold: arguments.threshold }),
            Err(error) => {
                stop = Err(error);
                break;
            }
        }
    }
    drop(progress);
    // What was paid for is shown, even if the rest could not run.
    if stop.is_ok() || !outcomes.is_empty() {
        arguments.print(&outcomes, model.as_ref().map_or(0, Model::requests), stop.is_ok(), out);
    }
    stop.map(|()| if outcomes.iter().all(Outcome::has_passed) { verdict } else { Verdict::Errors })
}

fn search(registry: &Registry, query: &str) -> Run {
    let loaded = registry.search(query, 1).iter().map(|hit| hit.skill().name().into()).collect();
    Run { loaded, doubt: None }
}

/// The skills around those that were picked by path. Alone, a skill would win every request.
fn neighbours(target: &mut Target) -> Vec<UsableSkill> {
    let homes = target.roots.iter().filter_map(|root| match &root.kind {
        RootKind::Picked { home } => home.clone().map(Root::at),
        _ => None,
    });
    let mut homes: Vec<_> = homes.collect();
    if homes.is_empty() {
        return Vec::new();
    }
    homes.extend(target.settings.package_dir.iter().flat_map(|_| target.settings.roots()));
    homes.sort_by(|a, b| a.path.cmp(&b.path));
    homes.dedup_by(|a, b| a.path == b.path);
    target.roots = homes;
    target.load().skills
}

impl Arguments {
    fn model(&self, cases: usize) -> Result<Option<Model>> {
        let Some(name) = self.model.as_ref().filter(|_| cases > 0) else { return Ok(None) };
        let endpoint = Endpoint::resolve(name, self.provider, self.base_url.as_deref())?;
        let needed = cases.saturating_mul(self.runs.get());
        ensure!(
            needed <= self.max_requests,
            "{} need at least {needed} requests; pick fewer skills, lower --runs, or raise --max-requests",
            counted(cases, "case")
        );
        Model::new(endpoint, Duration::from_secs(self.timeout.into()), self.max_requests).map(Some)
    }

    fn print(&self, outcomes: &[Outcome], requests: usize, is_complete: bool, out: &mut Output) {
        let failures: Vec<_> = outcomes.iter().filter(|outcome| !outcome.has_passed()).collect();
        let (passed, failed) = (outcomes.len() - failures.len(), failures.len());
        if self.format == TextOrJson::Json {
            return out.json(&json!({
                "version": 1,
                "passed": passed,
                "failed": failed,
                "complete": is_complete,
                "method": if self.model.is_some() { "model" } else { "lexical" },
                "model": self.model,
                "cases": Value::from_iter(outcomes.iter().map(Outcome::json)),
            }));
        }
        failures.iter().for_each(|outcome| out.line(&outcome.failure()));
        out.line(&format!(
            "Tested {}: {passed} passed, {failed} failed.",
            counted(outcomes.len(), "case")
        ));
        out.line(&match &self.model {
            Some(model) => format!("Asked {model}, in {}.", counted(requests, "request")),
            None => "This is a lexical proxy: a skill counts as chosen if search ranks it first. `--model` asks a model.".into(),
        });
    }
}
