//! `cargo skills test`

use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::{Value, json};
use skills_core::text::counted;
use skills_runtime::Registry;

use super::Verdict;
use super::view::mention_errors;
use crate::evals::api::{Api, Endpoint};
use crate::evals::cases::{self, Case};
use crate::evals::model::Model;
use crate::evals::outcome::{Outcome, Run};
use crate::output::{Printer, TextOrJson, tell, timed_counter};
use crate::project::Selection;

#[derive(Args)]
pub struct TestArguments {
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

pub fn run(arguments: &TestArguments, out: &mut Printer) -> Result<Verdict> {
    let mut verdict = Verdict::Clean;
    let mut cases = Vec::new();
    for target in arguments.selection.targets()? {
        let checked = target.load();
        verdict = verdict.max(mention_errors(&checked));
        let (own_cases, has_errors) = cases::read(&target, checked.skills)?;
        cases.extend(own_cases);
        if has_errors {
            verdict = Verdict::Errors;
        }
    }
    let mut model = None;
    if cases.is_empty() {
        tell(
            "error",
            "no test case was found\nput `[{\"query\": \"…\", \"should_trigger\": true}]` in a skill's evals/triggers.json",
        );
        verdict = Verdict::Errors;
    } else {
        model = arguments.model(cases.len())?;
    }

    let mut outcomes = Vec::new();
    let result = arguments.run_cases(cases, &mut model, &mut outcomes);
    // What was paid for is shown, even if the rest could not run.
    let is_complete = result.is_ok();
    if is_complete || !outcomes.is_empty() {
        match arguments.format {
            TextOrJson::Json => out.json(&arguments.document(&outcomes, is_complete)),
            TextOrJson::Text => {
                let requests = model.as_ref().map_or(0, |model| model.sent);
                arguments.show(&outcomes, requests, out);
            }
        }
    }
    result?;
    Ok(if outcomes.iter().all(Outcome::has_passed) { verdict } else { Verdict::Errors })
}

fn search(registry: &Registry, query: &str) -> Run {
    let loaded = registry.search(query, 1).iter().map(|hit| hit.skill().name().into()).collect();
    Run { loaded, unfinished: None }
}

impl TestArguments {
    /// The model to ask, if there is one. It fails if so many `cases` need too many requests.
    fn model(&self, cases: usize) -> Result<Option<Model>> {
        let Some(name) = &self.model else { return Ok(None) };
        let endpoint = Endpoint::resolve(name, self.provider, self.base_url.as_deref())?;
        let needed = cases.saturating_mul(self.runs.get());
        ensure!(
            needed <= self.max_requests,
            "{} need at least {needed} requests; pick fewer skills, lower --runs, or raise --max-requests",
            counted(cases, "case")
        );
        Model::new(endpoint, Duration::from_secs(self.timeout.into()), self.max_requests).map(Some)
    }

    /// Adds to `outcomes` as each case ends, so that an error loses none of them.
    fn run_cases(
        &self,
        cases: Vec<Case>,
        model: &mut Option<Model>,
        outcomes: &mut Vec<Outcome>,
    ) -> Result<()> {
        let runs_of_each = if model.is_some() { self.runs.get() } else { 1 };
        let progress = timed_counter("Testing", cases.len() * runs_of_each);
        for case in cases {
            let mut runs = Vec::new();
            for _ in 0..runs_of_each {
                runs.push(match model {
                    Some(model) => model.run(&case.registry, &case.query)?,
                    None => search(&case.registry, &case.query),
                });
                progress.inc(1);
            }
            outcomes.push(Outcome { case, runs, threshold: self.threshold });
        }
        Ok(())
    }

    fn document(&self, outcomes: &[Outcome], is_complete: bool) -> Value {
        let passed = outcomes.iter().filter(|outcome| outcome.has_passed()).count();
        json!({
            "version": 1,
            "passed": passed,
            "failed": outcomes.len() - passed,
            "complete": is_complete,
            "method": if self.model.is_some() { "model" } else { "lexical" },
            "model": self.model,
            "cases": Value::from_iter(outcomes.iter().map(Outcome::json)),
        })
    }

    fn show(&self, outcomes: &[Outcome], requests: usize, out: &mut Printer) {
        let failures: Vec<_> = outcomes.iter().filter(|outcome| !outcome.has_passed()).collect();
        for outcome in &failures {
            out.line(&outcome.failure());
        }
        let failed = failures.len();
        let passed = outcomes.len() - failed;
        let cases = counted(outcomes.len(), "case");
        out.line(&format!("Tested {cases}: {passed} passed, {failed} failed."));
        match &self.model {
            Some(model) => {
                out.line(&format!("Asked {model}, in {}.", counted(requests, "request")))
            }
            None => out.line(
                "This is a lexical proxy: a skill counts as chosen if search ranks it first. \
                 `--model` asks a model.",
            ),
        }
    }
}
