//! Brings the output folder up to date, keeps its record, and never writes among the sources.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use skills_core::path;
use skills_core::text::quoted;
use skills_read::check::read_settings;
use skills_read::fs::Disk;
use skills_read::load::UsableSkill;
use skills_runtime::__private::portable_files;
use skills_runtime::Skill;
use skills_write::{
    Change, Deleted, Edits, Job, Ledger, Lock, Plan, Progress, Record, Refusal, SkillFolder,
    SourcePaths, WantedFiles, real_path,
};

use super::kind::Kind;
use super::plugin::{self, Manifests};
use super::record::{Entries, Entry, Origin, PackRecord, RECORD_FILE};
use super::well_known::Index;
use crate::output::counter;
use crate::project::{Package, Target, member_dirs, nearest_manifest};

/// One run of `pack`.
pub struct Packer<'a> {
    pub kind: Kind,
    pub out: &'a Path,
    pub edits: Edits,
    pub sources: SourcePaths,
    /// The sets that are packed whole. A skill that has left one of them is removed.
    pub whole: Vec<Origin>,
    /// The package that a plugin is made from.
    pub package: Option<Package>,
}

#[derive(Default)]
pub struct Report {
    pub written: Vec<PathBuf>,
    /// The names of the skills that are no longer in the output.
    pub removed: Vec<String>,
    pub warnings: Vec<String>,
    /// If there is any, nothing was written.
    pub refusals: Vec<String>,
}

/// What is to be in the output for one skill.
struct PackedSkill<'a> {
    skill: &'a Skill,
    origin: &'a Origin,
    folder: PathBuf,
    files: WantedFiles<'a>,
}

/// The change to each skill, with its name and where it comes from now.
type Changes<'a> = Vec<(&'a str, &'a Origin, Change<'a>)>;

/// The files that describe the output as a whole.
enum Metadata {
    None,
    Plugin(Manifests),
    WellKnown(Index),
}

impl Packer<'_> {
    pub fn pack(&self, skills: &[(Skill, Origin)]) -> Result<Report> {
        let mut report = Report::default();
        let packed = self.prepare(skills, &mut report)?;
        fs_err::create_dir_all(self.out)?;
        let lock = Lock::wait(self.out)?;
        let mut ledger = Ledger::<PackRecord>::read(&self.out.join(RECORD_FILE))?;
        let recorded = ledger.contents().kinds.get(&self.kind);
        let mut metadata = match self.kind {
            Kind::Skill => Metadata::None,
            Kind::Plugin => {
                let is_recorded = recorded.is_some();
                Metadata::Plugin(Manifests::new(self.package.as_ref(), self.out, is_recorded)?)
            }
            Kind::WellKnown => Metadata::WellKnown(Index::read(&self.kind.parent(self.out))?),
        };
        let entries = recorded.cloned().unwrap_or_default();
        let is_first_pack = entries.values().all(|entry| entry.record.is_empty());

        let changes = self.plan(&packed, &entries, &mut report)?;
        match &mut metadata {
            Metadata::WellKnown(index) => {
                self.edit_index(index, &packed, &entries, &mut report);
            }
            Metadata::Plugin(manifests) if is_first_pack && self.edits == Edits::Keep => {
                report.refusals.extend(manifests.overwritten().map(|file| {
                    let file = path::display(file);
                    format!("no record shows that `pack` wrote {file}\n`--force` sets its keys")
                }));
            }
            _ => {}
        }
        if !report.refusals.is_empty() {
            return Ok(Report { refusals: report.refusals, ..Report::default() });
        }

        Job::new(&lock, changes.iter().map(|(_, _, change)| change)).run(|progress| {
            // The index must list no file that is not there yet. A removed skill stays in the
            // record until it has left the index.
            if let (Metadata::WellKnown(index), Progress::Finished) = (&mut metadata, progress) {
                index.save()?;
            }
            let mut record = ledger.contents().clone();
            let entries = record.kinds.entry(self.kind).or_default();
            for (name, origin, change) in &changes {
                let from = Some((*origin).clone());
                let entry = Entry { from, record: change.record_at(progress) };
                entries.insert(name.to_string(), entry);
            }
            if progress == Progress::Finished {
                for name in &report.removed {
                    entries.remove(name);
                }
            }
            ledger.save(record)?;
            Ok(())
        })?;
        // These come after the record. Without it, the next run would take them for the user's files.
        if let Metadata::Plugin(manifests) = &metadata {
            manifests.save(&lock)?;
        }
        self.summarize(&packed, metadata, &mut report);
        Ok(report)
    }

    /// What is to be written for each skill, and warnings of what its target would refuse.
    fn prepare<'s>(
        &self,
        skills: &'s [(Skill, Origin)],
        report: &mut Report,
    ) -> Result<Vec<PackedSkill<'s>>> {
        let mut packed = Vec::new();
        for (skill, origin) in counter("Packing", skills.len()).wrap_iter(skills.iter()) {
            let name = skill.name();
            // What the binary would embed, less the answers to the skill's own tests.
            let files = portable_files(skill)
                .with_context(|| format!("cannot read the skill {}", quoted(name)))?;
            report.warnings.extend(self.kind.warnings(skill, &files));
            let folder = self.kind.folder(self.out, name)?;
            let files = self.kind.files(name, files)?;
            packed.push(PackedSkill { skill, origin, folder, files });
        }
        Ok(packed)
    }

    fn plan<'a>(
        &self,
        packed: &'a [PackedSkill],
        entries: &'a Entries,
        report: &mut Report,
    ) -> Result<Changes<'a>> {
        let mut changes = Changes::new();
        for PackedSkill { skill, origin, folder, files } in packed {
            let name = skill.name();
            let mut record =
                entries.get(name).map(|entry| entry.record.clone()).unwrap_or_default();
            let mut planned = self.skill_folder(folder, &record).plan(files, files)?;
            // `--force` also records an identical copy, so it repairs a lost `.skills-pack.json`.
            if matches!(planned, Plan::UseCopy) && self.edits == Edits::Overwrite {
                record = record.taking_over(folder, files)?;
                planned = self.skill_folder(folder, &record).plan(files, files)?;
            }
            match planned {
                Plan::Write(change) => changes.push((name, origin, change)),
                Plan::UseCopy => report.warnings.push(format!(
                    "{} is there already, and no record shows that `pack` wrote it, so it will not be updated\n`--force` records it",
                    quoted(name)
                )),
                Plan::Refuse(refusal) => report.refusals.push(explain(name, folder, &refusal)),
            }
        }
        let names = names_of(packed);
        for (name, entry) in entries {
            let Some(origin) = &entry.from else { continue };
            if !self.whole.contains(origin) || names.contains(name.as_str()) {
                continue;
            }
            let folder = self.kind.folder(self.out, name)?;
            match self.skill_folder(&folder, &entry.record).plan_removal()? {
                Ok(change) => changes.push((name, origin, change)),
                Err(refusal) => report.refusals.push(explain(name, &folder, &refusal)),
            }
            report.removed.push(name.clone());
        }
        Ok(changes)
    }

    fn skill_folder<'r>(&'r self, path: &'r Path, record: &'r Record) -> SkillFolder<'r> {
        SkillFolder {
            path,
            record: Some(record),
            edits: self.edits,
            // People delete output to have it made again.
            deleted: Deleted::Restore,
            sources: &self.sources,
        }
    }

    /// Completes `report`, once all is written.
    fn summarize(&self, packed: &[PackedSkill], metadata: Metadata, report: &mut Report) {
        for PackedSkill { folder, files, .. } in packed {
            // A plugin has a folder for each skill, and the other kinds have one file.
            report.written.push(match files.keys().next() {
                Some(file) if self.kind != Kind::Plugin => path::join(folder, file),
                _ => folder.clone(),
            });
        }
        let names_in_output = match metadata {
            Metadata::None => Vec::new(),
            Metadata::Plugin(manifests) => {
                report.written.extend(manifests.paths());
                report.warnings.extend(manifests.warnings);
                plugin::skill_names(self.out)
            }
            Metadata::WellKnown(index) => {
                report.written.push(index.path.clone());
                index.names()
            }
        };
        // A skill whose files are all the user's has left only the record.
        report.removed.retain(|name| !names_in_output.contains(name));
        let names = names_of(packed);
        for name in names_in_output {
            if !self.whole.is_empty() && !names.contains(name.as_str()) {
                let name = quoted(&name);
                let reason = "it was not packed from these skills";
                report.warnings.push(format!("{name} stays in the output, since {reason}"));
            }
        }
    }

    /// Lists the `packed` skills and drops the removed ones. It refuses to replace an entry that is not ours.
    fn edit_index(
        &self,
        index: &mut Index,
        packed: &[PackedSkill],
        entries: &Entries,
        report: &mut Report,
    ) {
        let is_ours = |name: &str| entries.get(name).is_some_and(|entry| !entry.record.is_empty());
        for PackedSkill { skill, files, .. } in packed {
            let has_replaced = index.set(skill, files);
            if has_replaced && !is_ours(skill.name()) && self.edits == Edits::Keep {
                report.refusals.push(format!(
                    "{} already lists {}, and no record shows that `pack` wrote that\n`--force` replaces it",
                    path::display(&index.path),
                    quoted(skill.name())
                ));
            }
        }
        for name in report.removed.iter().filter(|name| is_ours(name)) {
            index.remove(name);
        }
    }
}

fn names_of<'a>(packed: &[PackedSkill<'a>]) -> BTreeSet<&'a str> {
    packed.iter().map(|PackedSkill { skill, .. }| skill.name()).collect()
}

/// Why the skill called `name` is left alone, and whether `--force` would help.
fn explain(name: &str, folder: &Path, refusal: &Refusal) -> String {
    let advice = match refusal {
        Refusal::Foreign => "\n`--force` replaces it",
        Refusal::Edited(_) => "\n`--force` overrides that",
        Refusal::InTheWay(_) | Refusal::Source => "",
    };
    format!("{} in {} is left alone: {refusal}{advice}", quoted(name), path::display(folder))
}

/// The places that `pack` must never write to: the sources of `skills`, and the skills of the packages
/// around them and around `out`. It fails if output of this `kind` would go in one of them.
pub fn find_sources(
    targets: &[Target],
    skills: &[UsableSkill],
    kind: Kind,
    out: &Path,
) -> Result<SourcePaths> {
    let mut paths = Vec::new();
    for skill in skills {
        paths.extend([skill.place.own_path().to_owned(), skill.place.skill_md.clone()]);
        paths.extend(skill.files.iter().filter_map(|file| file.link_target.clone()));
    }
    // An archive beside the skills is harmless, and one inside a skill would be bundled.
    if kind != Kind::Skill {
        paths.extend(skills_directories(targets, &kind.parent(out)));
    }
    let sources = SourcePaths::from_iter(paths);
    ensure!(
        !sources.contain(&kind.parent(out)),
        "--out would write among the skills in {}; choose another folder",
        path::display(&real_path(&kind.parent(out)))
    );
    Ok(sources)
}

/// The roots of `targets`, and those of the workspaces around them and around `output_dir`.
fn skills_directories(targets: &[Target], output_dir: &Path) -> Vec<PathBuf> {
    let mut dirs = Vec::new();
    let mut manifests = Vec::new();
    for target in targets {
        dirs.extend(target.roots.iter().map(|root| root.path.clone()));
        manifests.extend(target.settings.manifests.first().cloned());
    }
    manifests.extend(nearest_manifest(&real_path(output_dir)));
    manifests.dedup();
    for member in manifests.iter().flat_map(|manifest| member_dirs(manifest)) {
        if let Ok(settings) = read_settings(&Disk, &member.join("Cargo.toml")) {
            dirs.extend(settings.roots().into_iter().map(|root| root.path));
        }
    }
    dirs
}
