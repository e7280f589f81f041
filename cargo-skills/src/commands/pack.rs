//! `cargo skills pack`

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::Args;
use serde_json::json;
use skills_check::check::Checked;
use skills_check::diagnostic::{Profile, Severity, merge_shared_causes};
use skills_check::load::UsableSkill;
use skills_core::text::quoted;
use skills_core::{path, value};
use skills_runtime::__private::as_embedded;
use skills_write::Edits;

use super::verdict::Verdict;
use crate::output::{Output, TextOrJson, counted, diagnostics_json, print_diagnostics, tell};
use crate::pack::origin::origins;
use crate::pack::{Kind, Packed, Packer, Packing, sources};
use crate::project::{Selection, Target};

#[derive(Args)]
pub struct Arguments {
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

pub fn run(arguments: &Arguments, out: &mut Output) -> Result<Verdict> {
    let mut targets = arguments.selection.targets()?;
    ensure!(
        arguments.kind != Kind::Plugin || targets.len() == 1,
        "a plugin is made from one package; choose it with -p"
    );
    let (mut skills, mut diagnostics) = (Vec::new(), Vec::new());
    for target in &mut targets {
        let checked = arguments.load(target)?;
        skills.extend(checked.skills);
        diagnostics.extend(checked.diagnostics);
    }
    let diagnostics = merge_shared_causes(diagnostics);
    skills.sort_by(|a, b| a.name.cmp(&b.name));
    if let Some([twin, _]) = skills.windows(2).find(|pair| pair[0].name == pair[1].name) {
        bail!("two packages have a skill {}; choose one with -p", quoted(&twin.name));
    }
    if arguments.format == TextOrJson::Text {
        print_diagnostics(&diagnostics, out);
    }
    let is_sound =
        !skills.is_empty() && diagnostics.iter().all(|found| found.severity != Severity::Error);
    let (count, mut warnings) = (skills.len(), Vec::new());
    let packing = if is_sound {
        warnings = links_between_archives(&skills, arguments.kind);
        warnings.extend(skills.iter().flat_map(mentions_of_evals));
        arguments.pack(skills, &targets)?
    } else {
        Packing::Refused(vec![
            "nothing was packed, because the skills have errors or there are none".into(),
        ])
    };
    let (packed, refusals) = match packing {
        Packing::Done(packed) => (packed, Vec::new()),
        Packing::Refused(reasons) => (Packed::default(), reasons),
    };
    warnings.extend(packed.warnings);
    for warning in &warnings {
        tell("warning", warning);
    }
    for reason in &refusals {
        tell("error", reason);
    }
    let written: Vec<_> = packed.written.iter().map(|file| path::display(file)).collect();
    if arguments.format == TextOrJson::Json {
        let diagnostics = diagnostics_json(&diagnostics);
        out.json(&json!({
            "version": 1, "written": written, "removed": packed.removed, "warnings": warnings,
            "diagnostics": diagnostics,
        }));
    } else if refusals.is_empty() {
        for file in &written {
            out.line(&format!("Wrote {file}"));
        }
        for name in &packed.removed {
            out.line(&format!("Removed {}, which is no longer among the skills", quoted(name)));
        }
        out.line(&format!("Packed {}.", counted(count, "skill")));
    }
    Ok(if refusals.is_empty() { Verdict::Clean } else { Verdict::Errors })
}

impl Arguments {
    fn load(&self, target: &mut Target) -> Result<Checked> {
        let is_whole = target.package.is_none()
            || target.settings.roots().len() == target.settings.dirs().len();
        ensure!(is_whole, "some sources of the package were not found, so nothing was packed");
        if let Some(variable) = target.unset.first() {
            bail!("`vars` in Cargo.toml cannot be filled in: {variable}");
        }
        if self.kind == Kind::Skill {
            target.settings.levels.profile = Profile::Anthropic;
        }
        let checked = target.load();
        let is_sound = checked.diagnostics.iter().all(|found| found.severity != Severity::Error);
        if let Some(twin) = checked.duplicates.first().filter(|_| is_sound) {
            bail!(
                "the skill {} is in several `alternatives`; give the paths to pack",
                quoted(&twin.name)
            );
        }
        Ok(checked)
    }

    fn pack(&self, skills: Vec<UsableSkill>, targets: &[Target]) -> Result<Packing> {
        let roots: Vec<_> = targets.iter().flat_map(|target| origins(target, &self.out)).collect();
        let packer = Packer {
            kind: self.kind,
            out: &self.out,
            edits: if self.force { Edits::Overwrite } else { Edits::Keep },
            sources: sources::find(targets, &skills, self.kind, &self.out)?,
            whole: roots.iter().filter(|own| own.is_whole).map(|own| own.origin.clone()).collect(),
            package: if self.kind == Kind::Plugin { targets[0].owner() } else { None },
        };
        let with_origin = |skill: UsableSkill| {
            let own = roots.iter().find(|own| skill.place.skill_md.starts_with(&own.root.path));
            (as_embedded(skill), own.unwrap_or(&roots[0]).origin.clone())
        };
        packer.pack(&skills.into_iter().map(with_origin).collect::<Vec<_>>())
    }
}

/// A warning for each skill that needs another, if each is an archive that people may take alone.
fn links_between_archives(skills: &[UsableSkill], kind: Kind) -> Vec<String> {
    let mut warnings = Vec::new();
    for skill in skills.iter().filter(|_| kind != Kind::Plugin) {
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
    let (evals, packed): (Vec<_>, Vec<_>) =
        skill.files.iter().partition(|file| file.path.starts_with("evals/"));
    let pages = packed
        .iter()
        .filter(|file| path::is_markdown(&file.path))
        .filter_map(|file| str::from_utf8(file.bytes()?).ok());
    let texts: Vec<_> = pages.chain([skill.source.text.as_str()]).collect();
    let named = evals.iter().filter(|file| texts.iter().any(|text| text.contains(&file.path)));
    named
        .map(|file| {
            format!(
                "the skill {} names {}, which is not packed",
                quoted(&skill.name),
                quoted(&file.path)
            )
        })
        .collect()
}
