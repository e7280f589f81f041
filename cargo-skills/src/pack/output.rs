//! Brings the output folder up to date, and keeps its record.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;
use skills_core::path;
use skills_core::spec::SKILL_MD;
use skills_core::text::quoted;
use skills_runtime::Skill;
use skills_write::{
    Change, Edits, Job, Lock, Progress, Record, Refusal, SourcePaths, Survey, WantedFiles,
};

use super::archive::is_our_zip;
use super::kind::Kind;
use super::limits;
use super::origin::PackOrigin;
use super::plugin::{self, Manifests};
use super::record::{PackEntries, PackEntry, RecordFile};
use super::well_known::WellKnownIndex;
use crate::output::counter;
use crate::project::Package;

static NOTHING: WantedFiles = WantedFiles::new();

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

/// The changes of a run, by the names of the skills, and why others cannot be made.
#[derive(Default)]
struct Plan<'a> {
    changes: Vec<(String, Change<'a>)>,
    removed: Vec<String>,
    refusals: Vec<String>,
}

/// The files that describe the output as a whole.
enum PackMetadata {
    None,
    Plugin(Manifests),
    WellKnown(WellKnownIndex),
}

/// `entries`, with one for each of `pieces` that says where it comes from now.
fn with_new_origins(mut entries: PackEntries, pieces: &[Piece]) -> PackEntries {
    for piece in pieces {
        let entry = entries.entry(piece.skill.name().into()).or_default();
        entry.from = Some(piece.origin.clone());
    }
    entries
}

impl PackMetadata {
    /// What is ours in a folder that has no record. Only an index can tell, by its digests.
    fn entries_without_record(&self, pieces: &[Piece]) -> PackEntries {
        match self {
            Self::WellKnown(index) => with_origin_of_earlier_run(index.as_record(), pieces),
            Self::Plugin(_) | Self::None => PackEntries::new(),
        }
    }

    /// The manifests are first, as they mark the folder as a plugin. The index is last, so that it
    /// lists no file that is not there yet.
    fn save_at(&mut self, progress: Progress) -> io::Result<()> {
        match self {
            Self::Plugin(manifests) => manifests.save(),
            Self::WellKnown(index) if progress == Progress::Finished => index.save(),
            _ => Ok(()),
        }
    }
}

impl Packer<'_> {
    pub fn pack(&self, skills: &[(Skill, PackOrigin)]) -> Result<Packing> {
        let (pieces, warnings) = self.prepare(skills)?;
        fs_err::create_dir_all(self.out)?;
        let lock = Lock::wait(self.out)?;
        let mut record_file = RecordFile::read(self.out)?;
        let recorded = record_file.entries(self.kind);
        let mut metadata = self.read_metadata(recorded)?;
        let old_entries = match recorded {
            Some(entries) => entries.clone(),
            None => metadata.entries_without_record(&pieces),
        };

        let mut plan = self.plan(&pieces, &old_entries)?;
        if let PackMetadata::WellKnown(index) = &mut metadata {
            plan.refusals.extend(self.edit_index(index, &pieces, &old_entries, &plan.removed));
        }
        if !plan.refusals.is_empty() {
            return Ok(Packing::Refused(plan.refusals));
        }

        let entries = with_new_origins(old_entries, &pieces);
        let changes = plan.changes.iter().map(|(_, change)| change);
        Job::new(&lock, changes).run(|progress| {
            metadata.save_at(progress)?;
            record_file.save(self.kind, plan.entries_at(progress, &entries))
        })?;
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

    fn plan<'a>(&self, pieces: &'a [Piece], entries: &PackEntries) -> Result<Plan<'a>> {
        let mut plan = Plan::default();
        for Piece { skill, folder, files, .. } in pieces {
            let record = entries.get(skill.name()).map(|entry| entry.record.clone());
            let record = self.record_in(folder, files, record.unwrap_or_default())?;
            self.add_change(&mut plan, skill.name(), folder, &record, files)?;
        }
        let packed = names_of(pieces);
        for (name, entry) in entries {
            let is_from_whole_set =
                entry.from.as_ref().is_some_and(|origin| self.whole.contains(origin));
            if is_from_whole_set && !packed.contains(name.as_str()) {
                let folder = self.kind.folder(self.out, name)?;
                self.add_change(&mut plan, name, &folder, &entry.record, &NOTHING)?;
                plan.removed.push(name.clone());
            }
        }
        plan.refuse_broken_links(pieces, entries);
        Ok(plan)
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

    /// What counts as ours in `folder`, where `files` are to go.
    fn record_in(
        &self,
        folder: &Path,
        files: &WantedFiles,
        mut record: Record,
    ) -> io::Result<Record> {
        // People delete output to have it made again, so that is no edit.
        record.files.retain(|path, _| path::join(folder, path).symlink_metadata().is_ok());
        if self.has_skill(&record) {
            return Ok(record);
        }
        let is_forced = self.edits == Edits::Overwrite;
        if is_forced || self.is_from_earlier_release(folder, files) {
            let taken = Record::taking_over(folder, files)?;
            record.files.extend(taken.files);
            record.executable = record.executable.or(taken.executable);
        }
        Ok(record)
    }

    /// Whether `folder` has archives of ours where `files` are to go, from before `pack` kept a record.
    fn is_from_earlier_release(&self, folder: &Path, files: &WantedFiles) -> bool {
        self.kind == Kind::Skill && files.keys().all(|path| is_our_zip(&path::join(folder, path)))
    }

    /// Whether `record` shows that we wrote the skill itself, and not only added to the user's copy.
    fn has_skill(&self, record: &Record) -> bool {
        match self.kind {
            Kind::Plugin => record.paths().any(|path| path == SKILL_MD),
            // There a skill is one file.
            Kind::Skill | Kind::WellKnown => record.paths().next().is_some(),
        }
    }

    fn add_change<'a>(
        &self,
        plan: &mut Plan<'a>,
        name: &str,
        folder: &Path,
        record: &Record,
        files: &'a WantedFiles,
    ) -> io::Result<()> {
        match Survey::of(folder, record, files)?.into_change(self.edits, &self.sources) {
            Ok(change) => plan.changes.push((name.into(), change)),
            Err(refusal) => plan.refusals.push(format!(
                "{} in {} is left alone: {}",
                quoted(name),
                path::display(folder),
                self.explain(&refusal, record)
            )),
        }
        Ok(())
    }

    /// The reason for `refusal`, and whether `--force` would help.
    fn explain(&self, refusal: &Refusal, record: &Record) -> String {
        match refusal {
            Refusal::InTheWay(paths) if !self.has_skill(record) && self.edits == Edits::Keep => {
                let paths = paths.join(", ");
                format!("no record shows that `pack` wrote {paths}\n`--force` replaces it")
            }
            Refusal::Edited(_) => format!("{refusal}\n`--force` overrides that"),
            _ => refusal.to_string(),
        }
    }

    /// Lists the `pieces` and drops the `removed`. Returns a reason for each entry that is not ours to replace.
    fn edit_index(
        &self,
        index: &mut WellKnownIndex,
        pieces: &[Piece],
        entries: &PackEntries,
        removed: &[String],
    ) -> Vec<String> {
        let mut refusals = Vec::new();
        for Piece { skill, files, .. } in pieces {
            let has_replaced = index.set(skill, files);
            if has_replaced && !entries.contains_key(skill.name()) && self.edits == Edits::Keep {
                refusals.push(format!(
                    "{} already lists {}, and no record shows that `pack` wrote that\n`--force` replaces it",
                    path::display(&index.path),
                    quoted(skill.name())
                ));
            }
        }
        for name in removed {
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

/// Release 810769f wrote `entries`, and packed one set in each run. So they all have the origin of any
/// of them that is among `pieces` again.
fn with_origin_of_earlier_run(mut entries: PackEntries, pieces: &[Piece]) -> PackEntries {
    let origin = pieces
        .iter()
        .find(|piece| entries.contains_key(piece.skill.name()))
        .map(|piece| piece.origin);
    for entry in entries.values_mut() {
        entry.from = origin.cloned();
    }
    entries
}

impl Plan<'_> {
    /// Refuses each skill that requires one which will not be in the output.
    fn refuse_broken_links(&mut self, pieces: &[Piece], entries: &PackEntries) {
        let mut in_output = names_of(pieces);
        let removed = BTreeSet::from_iter(&self.removed);
        let staying = entries.keys().filter(|name| !removed.contains(name));
        in_output.extend(staying.map(String::as_str));
        for Piece { skill, .. } in pieces {
            if let Some(absent) = skill.requires().find(|name| !in_output.contains(name)) {
                self.refusals.push(format!(
                    "{} links to {}, which is not packed; give its path too",
                    quoted(skill.name()),
                    quoted(absent)
                ));
            }
        }
    }

    /// What the record must say at `progress`, if it says `entries` of the skills that do not change.
    fn entries_at(&self, progress: Progress, entries: &PackEntries) -> PackEntries {
        let mut entries = entries.clone();
        for (name, change) in &self.changes {
            let PackEntry { record, .. } = entries.entry(name.clone()).or_default();
            *record = change.record_at(progress);
        }
        if progress == Progress::Finished {
            for name in &self.removed {
                entries.remove(name);
            }
        }
        entries
    }
}
