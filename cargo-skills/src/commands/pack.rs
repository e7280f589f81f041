//! `cargo skills pack`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::{Args, ValueEnum};
use serde_json::json;
use skills_check::check::Checked;
use skills_check::config::Root;
use skills_check::diagnostic::{Level, Profile, Severity};
use skills_check::load::Skill;
use skills_check::rules::set::link_leaves_skill;
use skills_core::spec::SKILL_MD;
use skills_core::text::quoted;
use skills_core::{path, value};
use skills_runtime::__private::as_embedded;

use super::verdict::Verdict;
use crate::contents::folder_name;
use crate::output::{
    Output, TextOrJson, counted, counter, diagnostics_json, print_diagnostics, tell,
};
use crate::pack::{plugin, skill_files, well_known};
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
    /// How to print the result
    #[arg(long, default_value = "text")]
    format: TextOrJson,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Kind {
    /// One NAME.skill zip each, to upload to claude.ai or an API
    Skill,
    /// A Claude Code plugin
    Plugin,
    /// The root of a web site, for `npx skills add URL`
    WellKnown,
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
    skills.sort_by(|a, b| a.name.cmp(&b.name));
    if let Some([twin, _]) = skills.windows(2).find(|pair| pair[0].name == pair[1].name) {
        bail!("two packages have a skill {}; choose one with -p", quoted(&twin.name));
    }
    if arguments.format == TextOrJson::Text {
        print_diagnostics(&diagnostics, out);
    }
    let is_sound =
        !skills.is_empty() && diagnostics.iter().all(|found| found.severity != Severity::Error);
    let (mut warnings, mut written, count) = (Vec::new(), Vec::new(), skills.len());
    if is_sound {
        warnings = stranded_links(&skills, arguments.kind);
        warnings.extend(skills.iter().flat_map(mentions_of_evals));
        warnings.iter().for_each(|warning| tell("warning", warning));
        written = arguments.write(skills, &targets[0])?;
    } else {
        tell("error", "nothing was packed, because the skills have errors or there are none");
    }
    let written: Vec<_> = written.iter().map(|file| path::display(file)).collect();
    if arguments.format == TextOrJson::Json {
        let diagnostics = diagnostics_json(&diagnostics);
        out.json(&json!({"version": 1, "written": written, "warnings": warnings, "diagnostics": diagnostics}));
    } else if is_sound {
        written.iter().for_each(|file| out.line(&format!("Wrote {file}")));
        out.line(&format!("Packed {}.", counted(count, "skill")));
    }
    Ok(if is_sound { Verdict::Clean } else { Verdict::Errors })
}

impl Arguments {
    fn load(&self, target: &mut Target) -> Result<Checked> {
        let is_whole = target.package.is_none()
            || target.settings.roots().len() == target.settings.dirs().len();
        ensure!(is_whole, "some skills are generated; build the package first");
        if let Some(root) = target.roots.iter().find(|root| self.would_write_in(root)) {
            bail!(
                "--out would write among the skills in {}; choose another folder",
                target.shown(&root.path)
            );
        }
        // Shared files are not packed, so a link to one leaves its skill.
        target.settings.shared.clear();
        target.settings.levels.flags.push((&link_leaves_skill::RULE, Level::Warn));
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

    fn would_write_in(&self, root: &Root) -> bool {
        let (root, out) = (real(&root.path), real(&self.out));
        let plugins_skills = real(&self.out.join("skills"));
        let overlaps = root.starts_with(&plugins_skills) || plugins_skills.starts_with(&root);
        match self.kind {
            Kind::Plugin => overlaps,
            // An archive beside the skills is harmless, and one inside a skill would be bundled.
            Kind::Skill => {
                out.starts_with(&root)
                    && out
                        .ancestors()
                        .any(|dir| dir.starts_with(&root) && dir.join(SKILL_MD).exists())
            }
            Kind::WellKnown => out.starts_with(&root),
        }
    }

    fn write(&self, skills: Vec<Skill>, target: &Target) -> Result<Vec<PathBuf>> {
        skills.iter().try_for_each(|skill| folder_name(&skill.name).map(drop))?;
        let skills: Vec<_> = skills.into_iter().map(as_embedded).collect();
        let each = counter("Packing", skills.len()).wrap_iter(skills.iter());
        match self.kind {
            Kind::Skill => skill_files::write(each, &self.out),
            Kind::Plugin => plugin::write(each, target.owner().as_ref(), &self.out),
            Kind::WellKnown => well_known::write(each, &self.out),
        }
    }
}

/// A warning for each way into another skill that will lead nowhere. `skills` are sorted by name.
fn stranded_links(skills: &[Skill], kind: Kind) -> Vec<String> {
    let links = skills.iter().flat_map(|skill| {
        value::map(&skill.links)
            .entries()
            .filter_map(move |(via, other)| Some((skill, via, other.as_str()?)))
    });
    let stranded = links.filter_map(|(skill, via, other)| {
        let cause = match kind {
            _ if skills.binary_search_by(|skill| skill.name.as_str().cmp(other)).is_err() => {
                "is not packed"
            }
            Kind::Skill | Kind::WellKnown => "travels on its own",
            Kind::Plugin if via != format!("../{other}") => "will be right beside it",
            Kind::Plugin => return None,
        };
        Some(format!(
            "the skill {} links to {}, and {} {cause}",
            quoted(&skill.name),
            quoted(via),
            quoted(other)
        ))
    });
    stranded.collect()
}

/// A warning for each file in `evals/` that the skill's Markdown names.
fn mentions_of_evals(skill: &Skill) -> Vec<String> {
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

/// Where `path` is, or will be, with the links resolved.
fn real(path: &Path) -> PathBuf {
    let path = path::lexical(&std::path::absolute(path).unwrap_or(path.into()));
    let resolved = path
        .ancestors()
        .find_map(|above| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?)));
    resolved.unwrap_or(path)
}
