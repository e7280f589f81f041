//! Brings the output folder up to date, and keeps its record.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use skills_core::path;
use skills_core::text::quoted;
use skills_runtime::Skill;
use skills_write::{
    Change, Deleted, Edits, Job, Ledger, Lock, Plan, Progress, Record, Refusal, SkillFolder,
    SourcePaths, WantedFiles,
};

use super::kind::Kind;
use super::limits;
use super::origin::PackOrigin;
use super::plugin::{self, Manifests};
use super::record::{PackEntries, PackEntry, PackRecord, RECORD_FILE};
use super::well_known::WellKnownIndex;
use crate::output::counter;
use crate::project::Package;

/// One run of `pack`.
pub struct Packer<'a> {
    pub kind: Kind,
    pub out: &'a Path,
    pub edits: Edits,
    pub sources: SourcePaths,
    /// The sets that are packed whole. A skill that has left one of them is removed.
    pub whole: Vec<PackOrigin>,
    /// The package that a plugin is made from.
    pub package: Option<Package>,
}

pub enum Packing {
    Done(Packed),
    /// Nothing was written, for these reasons.
    Refused(Vec<String>),
}

#[derive(Default)]
pub struct Packed {
    pub written: Vec<PathBuf>,
    /// The names of the skills that are no longer in the output.
    pub removed: Vec<String>,
    pub warnings: Vec<String>,
}

/// What is to be in the output for one skill.
struct Piece<'a> {
    skill: &'a Skill,
    origin: &'a PackOrigin,
    folder: PathBuf,
    files: WantedFiles<'a>,
}

/// The changes of a run, and why others cannot be made.
#[derive(Default)]
struct PackPlan<'a> {
    /// Each has the name of its skill, and where that comes from now.
    changes: Vec<(&'a str, &'a PackOrigin, Change<'a>)>,
    removed: Vec<String>,
    refusals: Vec<String>,
    warnings: Vec<String>,
}

/// The files that describe the output as a whole.
enum PackMetadata {
    None,
    Plugin(Manifests),
    WellKnown(WellKnownIndex),
}

impl Packer<'_> {
    pub fn pack(&self, skills: &[(Skill, PackOrigin)]) -> Result<Packing> {
        let (pieces, mut warnings) = self.prepare(skills)?;
        fs_err::create_dir_all(self.out)?;
        let lock = Lock::wait(self.out)?;
        let mut ledger = Ledger::<PackRecord>::read(&self.out.join(RECORD_FILE))?;
        let recorded = ledger.contents().kinds.get(&self.kind);
        let mut metadata = self.read_metadata(recorded)?;
        let entries = recorded.cloned().unwrap_or_default();
        let is_first_pack = entries.values().all(|entry| entry.record.is_empty());

        let mut plan = self.plan(&pieces, &entries)?;
        match &mut metadata {
            PackMetadata::WellKnown(index) => {
                plan.refusals.extend(self.edit_index(index, &pieces, &entries, &plan.removed));
            }
            PackMetadata::Plugin(manifests) if is_first_pack && self.edits == Edits::Keep => {
                plan.refusals.extend(manifests.overwritten().map(|file| {
                    let file = path::display(file);
                    format!("no record shows that `pack` wrote {file}\n`--force` sets its keys")
                }));
            }
            _ => {}
        }
        if !plan.refusals.is_empty() {
            return Ok(Packing::Refused(plan.refusals));
        }

        let changes = plan.changes.iter().map(|(_, _, change)| change);
        Job::new(&lock, changes).run(|progress| {
            // The index must list no file that is not there yet. A removed skill stays in the
            // record until it has left the index.
            if let (PackMetadata::WellKnown(index), Progress::Finished) = (&mut metadata, progress)
            {
                index.save()?;
            }
            let mut record = ledger.contents().clone();
            record.kinds.insert(self.kind, plan.entries_at(progress, &entries));
            ledger.save(record)?;
            Ok(())
        })?;
        // After the record, which is what makes them ours.
        if let PackMetadata::Plugin(manifests) = &metadata {
            manifests.save()?;
        }
        warnings.append(&mut plan.warnings);
        Ok(Packing::Done(self.summary(&pieces, metadata, plan.removed, warnings)))
    }

    /// What is to be written for each skill, and warnings of what its target would refuse.
    fn prepare<'s>(
        &self,
        skills: &'s [(Skill, PackOrigin)],
    ) -> Result<(Vec<Piece<'s>>, Vec<String>)> {
        let mut pieces = Vec::new();
        let mut warnings = Vec::new();
        for (skill, origin) in counter("Packing", skills.len()).wrap_iter(skills.iter()) {
            warnings.extend(limits::warnings(skill, self.kind)?);
            let folder = self.kind.folder(self.out, skill.name())?;
            pieces.push(Piece { skill, origin, folder, files: self.kind.files(skill)? });
        }
        Ok((pieces, warnings))
    }

    fn read_metadata(&self, recorded: Option<&PackEntries>) -> Result<PackMetadata> {
        Ok(match self.kind {
            Kind::Skill => PackMetadata::None,
            Kind::Plugin => {
                let is_recorded = recorded.is_some();
                PackMetadata::Plugin(Manifests::new(self.package.as_ref(), self.out, is_recorded)?)
            }
            Kind::WellKnown => {
                PackMetadata::WellKnown(WellKnownIndex::read(&self.kind.parent(self.out))?)
            }
        })
    }

    fn plan<'a>(&self, pieces: &'a [Piece], entries: &'a PackEntries) -> Result<PackPlan<'a>> {
        let mut plan = PackPlan::default();
        for Piece { skill, origin, folder, files } in pieces {
            let name = skill.name();
            let mut record =
                entries.get(name).map(|entry| entry.record.clone()).unwrap_or_default();
            let mut planned = self.skill_folder(folder, &record).plan(files, files)?;
            // Force also claims an identical copy, so that output whose record was lost needs it once.
            if matches!(planned, Plan::UseCopy) && self.edits == Edits::Overwrite {
                record = record.taking_over(folder, files)?;
                planned = self.skill_folder(folder, &record).plan(files, files)?;
            }
            match planned {
                Plan::Write(change) => plan.changes.push((name, origin, change)),
                Plan::UseCopy => plan.warnings.push(format!(
                    "{} is there already, and no record shows that `pack` wrote it, so it will not be updated\n`--force` records it",
                    quoted(name)
                )),
                Plan::Refuse(refusal) => plan.refusals.push(explain(name, folder, &refusal)),
            }
        }
        let packed = names_of(pieces);
        for (name, entry) in entries {
            let Some(origin) = &entry.from else { continue };
            if !self.whole.contains(origin) || packed.contains(name.as_str()) {
                continue;
            }
            let folder = self.kind.folder(self.out, name)?;
            match self.skill_folder(&folder, &entry.record).plan_removal()? {
                Ok(change) => plan.changes.push((name, origin, change)),
                Err(refusal) => plan.refusals.push(explain(name, &folder, &refusal)),
            }
            plan.removed.push(name.clone());
        }
        Ok(plan)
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

    /// What to tell the user, once all is written.
    fn summary(
        &self,
        pieces: &[Piece],
        metadata: PackMetadata,
        mut removed: Vec<String>,
        mut warnings: Vec<String>,
    ) -> Packed {
        let mut written: Vec<_> = pieces.iter().map(|piece| self.shown_path(piece)).collect();
        let names_in_output = match metadata {
            PackMetadata::None => Vec::new(),
            PackMetadata::Plugin(manifests) => {
                written.extend(manifests.paths());
                warnings.extend(manifests.warnings);
                plugin::skill_names(self.out)
            }
            PackMetadata::WellKnown(index) => {
                written.push(index.path.clone());
                index.names()
            }
        };
        // A skill whose files are all the user's has left only the record.
        removed.retain(|name| !names_in_output.contains(name));
        if !self.whole.is_empty() {
            warnings.extend(mention_others(&names_in_output, pieces));
        }
        Packed { written, removed, warnings }
    }

    /// Lists the `pieces` and drops the `removed`. Returns a reason for each entry that is not ours to replace.
    fn edit_index(
        &self,
        index: &mut WellKnownIndex,
        pieces: &[Piece],
        entries: &PackEntries,
        removed: &[String],
    ) -> Vec<String> {
        let is_ours = |name: &str| entries.get(name).is_some_and(|entry| !entry.record.is_empty());
        let mut refusals = Vec::new();
        for Piece { skill, files, .. } in pieces {
            let has_replaced = index.set(skill, files);
            if has_replaced && !is_ours(skill.name()) && self.edits == Edits::Keep {
                refusals.push(format!(
                    "{} already lists {}, and no record shows that `pack` wrote that\n`--force` replaces it",
                    path::display(&index.path),
                    quoted(skill.name())
                ));
            }
        }
        for name in removed.iter().filter(|name| is_ours(name)) {
            index.remove(name);
        }
        refusals
    }

    /// A plugin's folder for the skill, or else its one file.
    fn shown_path(&self, Piece { folder, files, .. }: &Piece) -> PathBuf {
        match files.keys().next() {
            Some(path) if self.kind != Kind::Plugin => path::join(folder, path),
            _ => folder.clone(),
        }
    }
}

fn names_of<'a>(pieces: &[Piece<'a>]) -> BTreeSet<&'a str> {
    pieces.iter().map(|piece| piece.skill.name()).collect()
}

/// A warning for each skill in the output that is not among `pieces`.
fn mention_others(names_in_output: &[String], pieces: &[Piece]) -> Vec<String> {
    let packed = names_of(pieces);
    let mut warnings = Vec::new();
    for name in names_in_output.iter().filter(|name| !packed.contains(name.as_str())) {
        let name = quoted(name);
        warnings
            .push(format!("{name} stays in the output, since it was not packed from these skills"));
    }
    warnings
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

impl PackPlan<'_> {
    /// What the record must say at `progress`, if it says `entries` of the skills that do not change.
    fn entries_at(&self, progress: Progress, entries: &PackEntries) -> PackEntries {
        let mut entries = entries.clone();
        for &(name, origin, ref change) in &self.changes {
            let entry =
                PackEntry { from: Some(origin.clone()), record: change.record_at(progress) };
            entries.insert(name.into(), entry);
        }
        if progress == Progress::Finished {
            for name in &self.removed {
                entries.remove(name);
            }
        }
        entries
    }
}
