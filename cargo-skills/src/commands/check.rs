//! `cargo skills check`

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use clap::builder::PossibleValue;
use clap::{ArgGroup, ArgMatches, Args};
use rayon::prelude::*;
use skills_core::text::counted;
use skills_lint::fix::{FixPlan, withdraw_unworkable};
use skills_read::diagnostic::{self, Diagnostic, Level, Profile, Safety, Severity, find_rule};
use skills_read::fs::Disk;
use skills_read::load::PackageFacts;
use skills_read::rules;

use super::fix::{self, Guard};
use super::{Verdict, one_of};
use crate::findings::{Findings, Format, has_errors};
use crate::output::{Printer, tell};
use crate::project::{Selection, Target, version_mismatch};

#[derive(Args)]
#[command(group = ArgGroup::new("fixing").multiple(true))]
pub struct CheckArguments {
    #[command(flatten)]
    selection: Selection,
    /// How to print the findings
    #[arg(long, default_value = "text")]
    format: Format,
    /// The levels to start from, in place of the `profile` setting
    #[arg(long, value_parser = one_of(profiles()))]
    profile: Option<Profile>,
    /// Say nothing about this rule
    #[arg(short = 'A', long, value_name = "RULE")]
    allow: Vec<String>,
    /// Make this rule a warning
    #[arg(short = 'W', long, value_name = "RULE")]
    warn: Vec<String>,
    /// Make this rule an error
    #[arg(short = 'D', long, value_name = "RULE")]
    deny: Vec<String>,
    /// Make every warning an error
    #[arg(long)]
    deny_warnings: bool,
    /// Make the safe fixes
    #[arg(long, group = "fixing")]
    fix: bool,
    /// Print what --fix would change, and change nothing
    #[arg(long, group = "fixing")]
    diff: bool,
    /// Also make the fixes that guess, or change meaning
    #[arg(long, requires = "fixing")]
    unsafe_fixes: bool,
}

/// Each profile, with its name and help.
pub(super) fn profiles() -> [(PossibleValue, Profile); 4] {
    let value = |name, help| PossibleValue::new(name).help(help);
    [
        (value("default", "Each rule's own level"), Profile::Default),
        (value("pedantic", "Also warn of guesses and matters of taste"), Profile::Pedantic),
        (value("spec", "What the reference validator, skills-ref, demands"), Profile::Spec),
        (
            value("anthropic", "What an upload to Anthropic's Skills API demands"),
            Profile::Anthropic,
        ),
    ]
}

pub fn run(arguments: &CheckArguments, matches: &ArgMatches, out: &mut Printer) -> Result<Verdict> {
    if arguments.diff && !matches!(arguments.format, Format::Text | Format::Short) {
        bail!("--diff prints a diff, so it cannot have another --format");
    }
    let flags = arguments.levels(matches)?;
    let mut targets = arguments.selection.targets()?;
    for target in &mut targets {
        let levels = &mut target.settings.levels;
        levels.flags = flags.clone();
        if let Some(profile) = arguments.profile {
            levels.profile = profile;
        }
    }
    // Each of these waits for cargo.
    let packages: Vec<_> = targets.par_iter().map(Target::package_facts).collect();
    let mut findings = Findings::default();
    for (target, package) in targets.iter().zip(packages) {
        check(target, package?, arguments, &mut findings, out)?;
    }
    if arguments.deny_warnings || arguments.deny.iter().any(|rule| rule == "warnings") {
        for found in &mut findings.diagnostics {
            found.severity = Severity::Error;
        }
    }
    if arguments.diff {
        tell("note", &findings.summary());
    } else {
        findings.print(arguments.format, out);
    }
    let unwritten = findings.unwritten_files;
    ensure!(unwritten == 0, "{} could not be fixed", counted(unwritten, "file"));
    Ok(if has_errors(&findings.diagnostics) { Verdict::Errors } else { Verdict::Clean })
}

/// Checks one target, fixes it if that was asked for, and adds what is left to `findings`.
fn check(
    target: &Target,
    mut package: Option<PackageFacts>,
    arguments: &CheckArguments,
    findings: &mut Findings,
    out: &mut Printer,
) -> Result<()> {
    if let Some(warning) = target.package.as_ref().and_then(version_mismatch) {
        tell("warning", &warning);
    }
    if let Some(note) = target.unpublished_settings() {
        tell("note", &note);
    }
    let guard = Guard::new(target);
    let mut checked = target.check(&Disk, package.as_ref());
    let is_fixing = arguments.fix || arguments.diff;
    if is_fixing {
        let safety = if arguments.unsafe_fixes { Safety::Unsafe } else { Safety::Safe };
        let allowed = |mut diagnostics: Vec<Diagnostic>| {
            guard.withdraw(&mut diagnostics);
            diagnostics
        };
        // A fix may uncover other findings, so the plan checks the fixed files again.
        let first = allowed(checked.diagnostics.clone());
        let plan = FixPlan::new(&Disk, &target.settings, safety, first, |fs| {
            allowed(target.check(fs, package.as_ref()).diagnostics)
        })?;
        if plan.is_cut_short {
            tell("note", "some files need more fixes than one run makes; run this again");
        }
        if arguments.diff {
            fix::print_diff(&plan, target, out);
        } else if !plan.files.is_empty() {
            fix::write(&plan, target, findings);
            if plan.changes_names() {
                package = target.package_facts()?;
            }
            checked = target.check(&Disk, package.as_ref());
        }
    }
    withdraw_unworkable(&Disk, &target.settings, &mut checked.diagnostics);
    let withdrawn = guard.withdraw(&mut checked.diagnostics);
    if is_fixing {
        for (place, count) in withdrawn {
            tell("note", &format!("left {} in {place}", counted(count, "problem")));
        }
    }
    findings.skills += checked.found;
    findings.diagnostics.extend(diagnostic::merge_shared_causes(checked.diagnostics));
    Ok(())
}

impl CheckArguments {
    /// The levels of `-A`, `-W` and `-D`, in the order given.
    fn levels(&self, matches: &ArgMatches) -> Result<Vec<(&'static str, Level)>> {
        let mut by_position = BTreeMap::new();
        for (flag, ids, level) in [
            ("allow", &self.allow, Level::Allow),
            ("warn", &self.warn, Level::Warn),
            ("deny", &self.deny, Level::Deny),
        ] {
            let Some(positions) = matches.indices_of(flag) else { continue };
            for (position, id) in positions.zip(ids) {
                // `-D warnings` names no rule, and means what it does for rustc.
                if level == Level::Deny && id == "warnings" {
                    continue;
                }
                let rule = find_rule(id, &rules::all_ids()).map_err(anyhow::Error::msg)?;
                by_position.insert(position, (rule, level));
            }
        }
        Ok(by_position.into_values().collect())
    }
}
