//! `cargo skills pack`

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::Args;
use serde_json::{Value, json};
use skills_core::text::{counted, quoted};
use skills_core::{path, value};
use skills_read::check::Checked;
use skills_read::diagnostic::{Diagnostic, Profile, merge_shared_causes};
use skills_read::load::UsableSkill;
use skills_runtime::__private::as_embedded;
use skills_write::Edits;

use super::Verdict;
use crate::findings::{diagnostics_json, has_errors, print_diagnostics};
use crate::output::{Printer, TextOrJson, tell};
use crate::pack::kind::Kind;
use crate::pack::output::{Packer, Report, find_sources};
use crate::pack::record::origins;
use crate::project::{Selection, Target};

#[derive(Args)]
pub struct PackArguments {
    #[command(flatten)]
    selection: Selection,
    /// What to write
    #[arg(long = "as", value_name = "KIND")]
    kind: Kind,
    /// The folder to write it in
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Replace what was edited in that folder, or a namesake that `pack` did not write
    #[arg(long)]
    force: bool,
    /// How to print the result
    #[arg(long, default_value = "text")]
    format: TextOrJson,
}

pub fn run(arguments: &PackArguments, out: &mut Printer) -> Result<Verdict> {
    let mut targets = arguments.selection.targets()?;
    ensure!(
        arguments.kind != Kind::Plugin || targets.len() == 1,
        "a plugin is made from one package; choose it with -p"
    );
    let (skills, diagnostics) = arguments.load_all(&mut targets)?;
    if arguments.format == TextOrJson::Text {
        print_diagnostics(&diagnostics, out);
    }

    let count = skills.len();
    let mut warnings = Vec::new();
    let mut report = if skills.is_empty() || has_errors(&diagnostics) {
        let reason = "nothing was packed, because the skills have errors or there are none";
        Report { refusals: vec![reason.into()], ..Report::default() }
    } else {
        if arguments.kind != Kind::Plugin {
            warnings.extend(links_between_archives(&skills));
        }
        warnings.extend(skills.iter().flat_map(mentions_of_evals));
        arguments.pack(skills, &targets)?
    };
    report.warnings.splice(0..0, warnings);

    for warning in &report.warnings {
        tell("warning", warning);
    }
    for reason in &report.refusals {
        tell("error", reason);
    }
    if arguments.format == TextOrJson::Json {
        out.json(&json!({
            "version": 1,
            "written": Value::from_iter(report.written.iter().map(|file| path::display(file))),
            "removed": report.removed,
            "warnings": report.warnings,
            "diagnostics": diagnostics_json(&diagnostics),
        }));
    } else if report.refusals.is_empty() {
        show(&report, count, out);
    }
    Ok(if report.refusals.is_empty() { Verdict::Clean } else { Verdict::Errors })
}

fn show(report: &Report, skill_count: usize, out: &mut Printer) {
    for file in &report.written {
        out.line(&format!("Wrote {}", path::display(file)));
    }
    for name in &report.removed {
        out.line(&format!("Removed {}, which is no longer among the skills", quoted(name)));
    }
    out.line(&format!("Packed {}.", counted(skill_count, "skill")));
}

impl PackArguments {
    /// The skills of all the `targets`, sorted by name, and what is wrong with them.
    fn load_all(&self, targets: &mut [Target]) -> Result<(Vec<UsableSkill>, Vec<Diagnostic>)> {
        let mut skills = Vec::new();
        let mut diagnostics = Vec::new();
        for target in targets {
            let checked = self.load(target)?;
            skills.extend(checked.skills);
            diagnostics.extend(checked.diagnostics);
        }
        skills.sort_by(|a, b| a.name.cmp(&b.name));
        if let Some([duplicate, _]) = skills.windows(2).find(|pair| pair[0].name == pair[1].name) {
            bail!("two packages have a skill {}; choose one with -p", quoted(&duplicate.name));
        }
        Ok((skills, merge_shared_causes(diagnostics)))
    }

    fn load(&self, target: &mut Target) -> Result<Checked> {
        let settings = &target.settings;
        let has_all_sources = settings.dirs().iter().all(|dir| settings.root(dir).is_ok());
        ensure!(
            target.package.is_none() || has_all_sources,
            "some sources of the package were not found, so nothing was packed"
        );
        if let Some(variable) = target.unset.first() {
            bail!("`vars` in Cargo.toml cannot be filled in: {variable}");
        }
        if self.kind == Kind::Skill {
            target.settings.levels.profile = Profile::Anthropic;
        }
        let mut checked = target.load();
        if !checked.required_roots.is_empty() {
            target.roots.append(&mut checked.required_roots);
            checked = target.load();
        }
        if !has_errors(&checked.diagnostics)
            && let Some(duplicate) = checked.duplicates.first()
        {
            bail!(
                "the skill {} is in several `alternatives`; give the paths to pack",
                quoted(&duplicate.name)
            );
        }
        Ok(checked)
    }

    fn pack(&self, skills: Vec<UsableSkill>, targets: &[Target]) -> Result<Report> {
        let roots: Vec<_> = targets.iter().flat_map(|target| origins(target, &self.out)).collect();
        let whole_roots = roots.iter().filter(|root| root.is_whole);
        let packer = Packer {
            kind: self.kind,
            out: &self.out,
            edits: if self.force { Edits::Overwrite } else { Edits::Keep },
            sources: find_sources(targets, &skills, self.kind, &self.out)?,
            whole: whole_roots.map(|root| root.origin.clone()).collect(),
            package: if self.kind == Kind::Plugin { targets[0].owner() } else { None },
        };
        let mut with_origins = Vec::new();
        for skill in skills {
            let around = roots.iter().find(|root| skill.place.skill_md.starts_with(&root.path));
            let origin = around.unwrap_or(&roots[0]).origin.clone();
            with_origins.push((as_embedded(skill), origin));
        }
        packer.pack(&with_origins)
    }
}

/// A warning for each skill that needs another, since people may take one archive alone.
fn links_between_archives(skills: &[UsableSkill]) -> Vec<String> {
    let mut warnings = Vec::new();
    for skill in skills {
        let others: BTreeSet<_> =
            value::map(&skill.links).entries().filter_map(|(_, other)| other.as_str()).collect();
        for other in others.into_iter().filter(|other| *other != skill.name) {
            warnings.push(format!(
                "the skill {} needs {} installed beside it, and that travels on its own",
                quoted(&skill.name),
                quoted(other)
            ));
        }
    }
    warnings
}

/// A warning for each file in `evals/` that the skill's Markdown names.
fn mentions_of_evals(skill: &UsableSkill) -> Vec<String> {
    let mut evals = Vec::new();
    let mut pages = vec![skill.source.text.as_str()];
    for file in &skill.files {
        if file.path.starts_with("evals/") {
            evals.push(&file.path);
        } else if path::is_markdown(&file.path)
            && let Some(bytes) = file.bytes()
            && let Ok(text) = str::from_utf8(bytes)
        {
            pages.push(text);
        }
    }
    evals.retain(|path| pages.iter().any(|page| page.contains(*path)));
    let name = quoted(&skill.name);
    let warning =
        |path: &String| format!("the skill {name} names {}, which is not packed", quoted(path));
    evals.into_iter().map(warning).collect()
}
