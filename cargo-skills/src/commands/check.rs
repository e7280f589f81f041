//! `cargo skills check`

use anyhow::{Result, anyhow, bail};
use clap::{ArgGroup, ArgMatches, Args, ValueEnum};
use skills_core::diagnostic::{Diagnostic, Severity};
use skills_core::fix::{Plan, Safety};
use skills_core::rules::{self, NOT_PACKAGED, Rule};
use skills_core::settings::{self, Level};
use skills_core::{Options, Report};

use super::{Verdict, fix};
use crate::output::{Output, tell};
use crate::package::packaged::Packaged;
use crate::package::{build_script, version};
use crate::report::{Findings, Format};
use crate::target::{Selection, Target};

#[derive(Args)]
#[command(group = ArgGroup::new("fixing").multiple(true))]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// How to print the findings
    #[arg(long, default_value = "text")]
    format: Format,
    /// Start from the levels that a stricter client demands
    #[arg(long)]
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
    /// Mend what can safely be mended
    #[arg(long, group = "fixing")]
    fix: bool,
    /// Print what --fix would change, and change nothing
    #[arg(long, group = "fixing")]
    diff: bool,
    /// Also make the fixes that guess, or change meaning
    #[arg(long, requires = "fixing")]
    unsafe_fixes: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Profile {
    /// What the reference validator, skills-ref, demands
    Spec,
    /// What an upload to Anthropic's Skills API demands
    Anthropic,
}

pub fn run(arguments: &Arguments, matches: &ArgMatches, out: &mut Output) -> Result<Verdict> {
    if arguments.diff && !matches!(arguments.format, Format::Text | Format::Short) {
        bail!("--diff prints a diff, so it cannot have another --format");
    }
    let flags = arguments.levels(matches)?;
    let safety = if arguments.unsafe_fixes { Safety::Unsafe } else { Safety::Safe };
    let mut findings = Findings::default();
    for mut target in arguments.selection.targets()? {
        let levels = &mut target.options.settings.levels;
        levels.flags = flags.clone();
        levels.profile = match arguments.profile {
            None => settings::Profile::Default,
            Some(Profile::Spec) => settings::Profile::Spec,
            Some(Profile::Anthropic) => settings::Profile::Anthropic,
        };
        if arguments.fix || arguments.diff {
            let in_package = package_findings(&target)?;
            let check = |options: &Options| {
                [target.load(options, drop).diagnostics, in_package.clone()].concat()
            };
            let plan = Plan::new(&target.options, safety, check, |path| std::fs::read(path))?;
            if arguments.diff {
                fix::preview(&plan, &target, out);
            } else {
                findings.fixed += fix::write(&plan)?;
            }
        }
        check(&target, &mut findings)?;
    }
    if arguments.deny_warnings || arguments.deny.iter().any(|rule| rule == "warnings") {
        findings.diagnostics.iter_mut().for_each(|found| found.severity = Severity::Error);
    }
    if arguments.diff {
        tell("note", &findings.summary());
    } else {
        findings.print(arguments.format, out);
    }
    Ok(if findings.count(Severity::Error) > 0 { Verdict::Errors } else { Verdict::Clean })
}

impl Arguments {
    /// The levels of `-A`, `-W` and `-D`, in the order given.
    fn levels(&self, matches: &ArgMatches) -> Result<Vec<(&'static Rule, Level)>> {
        let mut flags = Vec::new();
        for (flag, ids, level) in [
            ("allow", &self.allow, Level::Allow),
            ("warn", &self.warn, Level::Warn),
            ("deny", &self.deny, Level::Deny),
        ] {
            for (position, id) in matches.indices_of(flag).into_iter().flatten().zip(ids) {
                // `-D warnings`, as for rustc.
                if (flag, id.as_str()) != ("deny", "warnings") {
                    flags.push((
                        position,
                        rules::find(id).map_err(|message| anyhow!(message))?,
                        level,
                    ));
                }
            }
        }
        flags.sort_by_key(|&(position, ..)| position);
        Ok(flags.into_iter().map(|(_, rule, level)| (rule, level)).collect())
    }
}

fn check(target: &Target, findings: &mut Findings) -> Result<()> {
    let options = &target.options;
    let packaged = target.package.as_ref().and_then(|package| {
        version::mismatch(package).inspect(|warning| tell("warning", warning));
        let levels = &options.settings.levels;
        let mut folders = levels.overrides.keys().map(|folder| Some(folder.as_str())).chain([None]);
        let is_wanted = folders.any(|folder| levels.of(&NOT_PACKAGED, folder) != Level::Allow);
        let asked = is_wanted.then(|| Packaged::ask_cargo(package))?;
        asked
            .inspect_err(|error| {
                tell(
                    "warning",
                    &format!("`not-packaged` was not checked, because cargo failed:\n{error:#}"),
                )
            })
            .ok()
    });
    let collection = target.load(options, |skill| {
        let mut report = Report::new(options, skill.place.folder.as_deref());
        packaged.iter().for_each(|packaged| packaged.check(&skill, &mut report));
        report.finish()
    });
    findings.skills += collection.found;
    let mut all = collection.diagnostics;
    all.extend(collection.skills.into_iter().flatten());
    all.extend(package_findings(target)?);
    skills_core::diagnostic::sort(&mut all);
    findings.diagnostics.extend(all);
    Ok(())
}

fn package_findings(target: &Target) -> Result<Vec<Diagnostic>> {
    let mut report = Report::new(&target.options, None);
    // Watching a folder that is not there would rebuild the package every time.
    if let Some(package) =
        target.package.as_ref().filter(|_| target.roots.iter().all(|root| root.exists()))
    {
        build_script::check(package, &target.options.settings.dirs(), &mut report)?;
    }
    Ok(report.finish())
}
