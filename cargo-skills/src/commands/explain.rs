//! `cargo skills explain`

use anyhow::Result;
use clap::Args;
use skills_core::lints::needs_lint_feature;
use skills_lint::all_rules;
use skills_read::diagnostic::{Profile, Rule, find_rule};
use skills_read::rules;

use super::Verdict;
use super::check::profiles;
use crate::output::Printer;

#[derive(Args)]
pub struct ExplainArguments {
    /// The rule, such as invalid-yaml [default: list them all]
    rule: Option<String>,
    /// Explain every rule, as docs/rules.md does
    #[arg(long, conflicts_with = "rule")]
    all: bool,
}

pub fn run(arguments: &ExplainArguments, out: &mut Printer) -> Result<Verdict> {
    if let Some(id) = &arguments.rule {
        let id = find_rule(id, &rules::all_ids()).map_err(anyhow::Error::msg)?;
        for rule in all_rules().filter(|rule| rule.id == id) {
            out.lines(&section(rule));
        }
    } else if arguments.all {
        out.lines(
            "# Rules\n\nThis page is the output of `cargo skills explain --all`. \
             [Settings](cli.md#settings) says how to\nchange a level.",
        );
        for rule in all_rules() {
            out.lines(&format!("\n{}", section(rule)));
        }
    } else {
        for rule in all_rules() {
            let level = rule.level(Profile::Default).as_str();
            out.lines(&format!("{:24} {level:5}  {}", rule.id, rule.summary()));
        }
    }
    Ok(Verdict::Clean)
}

fn section(rule: &Rule) -> String {
    let mut levels = format!("Default level: `{}`.", rule.level(Profile::Default).as_str());
    for (value, profile) in profiles() {
        let name = value.get_name();
        if rule.level(profile) != rule.level(Profile::Default) {
            levels += &format!(" With `--profile {name}`: `{}`.", rule.level(profile).as_str());
        }
    }
    if needs_lint_feature(rule.id) {
        levels += " A build runs it only with the feature `lint`.";
    }
    format!("## {}\n\n{}\n\n{levels}", rule.id, rule.explanation())
}
