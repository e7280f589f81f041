//! Decides what to do with each of one tool's skills.

use std::io;
use std::path::{Path, PathBuf};

use fs_err as fs;
use semver::Version;
use skills_core::spec::SKILL_MD;
use skills_write::{
    Change, Edits, Job, Lock, Progress, Record, Refusal, SourcePaths, Survey, WantedFiles,
    folder_name, metadata,
};

use super::codex;
use super::record::{Claim, Install, Records};
use super::sources::sources_of;
use super::status::{Conflict, Outcome, Status};
use crate::skill::Skill;
use crate::store::files::{portable_files, served_files};

/// Installs one tool's skills in one skills directory.
#[derive(Clone, Debug)]
#[must_use]
pub struct Installer {
    owner: String,
    dir: PathBuf,
    pub(super) version: Option<Version>,
    pub(super) is_earlier_install: fn(&Path) -> bool,
    pub(super) force: bool,
    pub(super) dry_run: bool,
}

/// What installing a skill comes to.
enum Decision<'a> {
    Refuse(Conflict),
    /// The same skill is there, and is not ours to record: the user's copy, a link, or the source.
    UseCopy,
    /// `old` is what is ours in the folder before `change`.
    Write {
        change: Box<Change<'a>>,
        old: Install,
        outcome: Outcome,
    },
}

impl Decision<'_> {
    fn counted_as_update(self) -> Self {
        match self {
            Self::Write { change, old, .. } => {
                Self::Write { change, old, outcome: Outcome::Updated }
            }
            other => other,
        }
    }
}

/// Whose files are in the folder that a skill is to go to.
enum FolderOwner {
    Ours(Install),
    /// The tool's old installer wrote it, and kept no record.
    EarlierInstall,
    UsersSkill,
    AnotherTool,
    /// Its record cannot be read.
    Unknown,
}

impl Installer {
    /// An installer for the tool called `owner`, working in the skills directory `dir`: one from
    /// [`Client`](crate::Client), or any other. Keep `owner` the same across releases.
    pub fn new(owner: impl Into<String>, dir: impl Into<PathBuf>) -> Self {
        Self {
            owner: owner.into(),
            dir: dir.into(),
            version: None,
            is_earlier_install: |_| false,
            force: false,
            dry_run: false,
        }
    }

    /// Records the tool's version, and refuses to replace what a later one installed.
    pub fn with_version(self, version: Version) -> Self {
        Self { version: Some(version), ..self }
    }

    /// Takes over the folders that the tool wrote before it used this installer.
    ///
    /// `is_ours` is given a skill's folder that has no record. If it returns true, the skill's
    /// files there are overwritten and any others stay, so return false if it may hold an edit.
    pub fn with_earlier_installs(self, is_ours: fn(&Path) -> bool) -> Self {
        Self { is_earlier_install: is_ours, ..self }
    }

    /// Overwrites the user's edits, newer installs, and skills of the same name from elsewhere, and
    /// uninstalls edited files. Files that the user added always stay.
    pub fn force(self) -> Self {
        Self { force: true, ..self }
    }

    /// Changes nothing, since every installer keeps the files that the user added.
    #[doc(hidden)]
    pub fn keep_additions(self) -> Self {
        self
    }

    /// Returns what would happen, and writes nothing.
    pub fn dry_run(self) -> Self {
        Self { dry_run: true, ..self }
    }

    /// The skills directory.
    #[must_use]
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// The names of the skills that this tool has installed here, in any version, sorted. A skill
    /// whose record is damaged is left out, and [`status`](Self::status) says what is wrong.
    ///
    /// # Errors
    ///
    /// If the records cannot be listed.
    pub fn installed(&self) -> io::Result<Vec<String>> {
        self.records().names()
    }

    /// Whether `name` has a record that is this tool's, or that is damaged and so may be.
    #[must_use]
    pub fn has_record(&self, name: &str) -> bool {
        if self.folder(name).is_err() {
            return false;
        }
        match self.records().read(name) {
            Ok(claim) => claim.has_our_files(),
            Err(_) => true,
        }
    }

    /// Compares what is installed with `skill`. It writes nothing.
    ///
    /// # Errors
    ///
    /// If a file or the record cannot be read, or the skill's name cannot be a folder's.
    pub fn status(&self, skill: &Skill) -> io::Result<Status> {
        let files = files_to_install(skill)?;
        Ok(match self.unforced().decide(skill, &files)? {
            Decision::Refuse(conflict) => Status::Conflict(conflict),
            Decision::Write { outcome: Outcome::Installed, .. } => Status::NotInstalled,
            Decision::Write { outcome: Outcome::Updated, .. } => Status::Outdated,
            Decision::Write { .. } | Decision::UseCopy => Status::Current,
        })
    }

    /// Installs or updates `skill`. An identical copy that has no record stays the user's. If this
    /// is interrupted, any version of the tool can install or uninstall afterwards.
    ///
    /// # Errors
    ///
    /// As for [`status`](Self::status), and if a file cannot be written.
    pub fn install(&self, skill: &Skill) -> io::Result<Outcome> {
        // A name that cannot be a folder's is refused before anything is written.
        self.folder(skill.name())?;
        if !self.dry_run {
            fs::create_dir_all(&self.dir)?;
        }
        self.install_under(self.lock()?.as_ref(), skill)
    }

    /// Without a lock, it only tells the outcome.
    pub(super) fn install_under(&self, lock: Option<&Lock>, skill: &Skill) -> io::Result<Outcome> {
        let files = files_to_install(skill)?;
        let (change, old, outcome) = match self.decide(skill, &files)? {
            Decision::Refuse(conflict) => return Ok(Outcome::Refused(conflict)),
            Decision::UseCopy => return Ok(Outcome::Unchanged),
            Decision::Write { change, old, outcome } => (change, old, outcome),
        };
        let records = self.records();
        records.check_writable(skill.name())?;
        let Some(lock) = lock else { return Ok(outcome) };
        let mut new = Install {
            tool_version: self.version.clone(),
            requires: skill.requires().map(String::from).collect(),
            record: change.finished_record(),
        };
        // An older tool that finds the same files must not lower the recorded version.
        if outcome == Outcome::Unchanged {
            new.tool_version = new.tool_version.max(old.tool_version.clone());
        }
        let starting = Install { record: change.starting_record(), ..old };
        Job::new(lock, [&*change]).run(|progress| match progress {
            Progress::Starting => records.write(skill.name(), starting.clone()),
            Progress::Finished => records.write(skill.name(), new.clone()),
        })?;
        Ok(outcome)
    }

    fn decide<'a>(&self, skill: &Skill, files: &'a WantedFiles) -> io::Result<Decision<'a>> {
        let folder = self.folder(skill.name())?;
        let claim = match self.records().read(skill.name()) {
            Ok(claim) => Some(claim),
            // Force replaces a record that cannot be read.
            Err(_) if self.force => None,
            Err(error) => return Err(error),
        };
        let found = metadata(&folder)?;
        let sources = self.sources(&[skill]);

        // A link may lead anywhere, as when `npx skills` links one agent's folder to another's.
        let is_link_or_file = found.as_ref().is_some_and(|found| !found.is_dir());
        if is_link_or_file {
            // `Foreign` would say that force helps, and force never replaces a link or a file.
            let in_the_way = Conflict::InTheWay(vec![skill.name().into()]);
            let conflict = if self.force { in_the_way } else { Conflict::Foreign };
            return use_copy_or_refuse(conflict, &folder, skill, files);
        }
        if sources.contain(&folder) {
            return use_copy_or_refuse(Conflict::Source, &folder, skill, files);
        }
        if found.is_none() {
            return self.decide_over(Install::default(), &folder, files, &sources);
        }
        self.decide_by_claim(claim, skill, &folder, files, &sources)
    }

    /// The decision for a real folder that exists. `claim` is `None` if its record cannot be read.
    fn decide_by_claim<'a>(
        &self,
        claim: Option<Claim>,
        skill: &Skill,
        folder: &Path,
        files: &'a WantedFiles,
        sources: &SourcePaths,
    ) -> io::Result<Decision<'a>> {
        let owner = self.owner_of(claim, folder);
        if matches!(owner, FolderOwner::UsersSkill) && has_copy(folder, skill, files)? {
            return Ok(Decision::UseCopy);
        }
        match owner {
            FolderOwner::Ours(install) => self.decide_over(install, folder, files, sources),
            FolderOwner::EarlierInstall => self.take_over(folder, files, sources),
            _ if !self.force => Ok(Decision::Refuse(Conflict::Foreign)),
            FolderOwner::UsersSkill | FolderOwner::Unknown => {
                self.take_over(folder, files, sources)
            }
            // A new owner is an update, even if no file changes.
            FolderOwner::AnotherTool => {
                Ok(self.take_over(folder, files, sources)?.counted_as_update())
            }
        }
    }

    fn owner_of(&self, claim: Option<Claim>, folder: &Path) -> FolderOwner {
        let Some(claim) = claim else { return FolderOwner::Unknown };
        match claim {
            Claim::Ours(install) if !install.record.is_empty() => FolderOwner::Ours(install),
            // An uninstall left the user's files here. They are a skill only with a `SKILL.md`.
            Claim::Ours(_) if folder.join(SKILL_MD).exists() => FolderOwner::UsersSkill,
            Claim::Ours(_) => FolderOwner::Ours(Install::default()),
            Claim::Nobody if (self.is_earlier_install)(folder) => FolderOwner::EarlierInstall,
            Claim::Nobody => FolderOwner::UsersSkill,
            Claim::AnotherTool(_) => FolderOwner::AnotherTool,
        }
    }

    /// The decision if whatever `folder` has at the paths of `files` counts as ours.
    fn take_over<'a>(
        &self,
        folder: &Path,
        files: &'a WantedFiles,
        sources: &SourcePaths,
    ) -> io::Result<Decision<'a>> {
        let old = Install { record: Record::taking_over(folder, files)?, ..Install::default() };
        self.decide_over(old, folder, files, sources)
    }

    /// The decision for a folder in which `old` is ours.
    fn decide_over<'a>(
        &self,
        old: Install,
        folder: &Path,
        files: &'a WantedFiles,
        sources: &SourcePaths,
    ) -> io::Result<Decision<'a>> {
        let survey = Survey::of(folder, &old.record, files)?;
        let change = match survey.into_change(self.edits(), sources) {
            Ok(change) => Box::new(change),
            // Unforced, whatever the user has put there counts as their edit. `Conflict::InTheWay`
            // is the answer to force, and says that it did not help.
            Err(Refusal::InTheWay(paths)) if !self.force => {
                return Ok(Decision::Refuse(Conflict::Edited(paths)));
            }
            Err(refusal) => return Ok(Decision::Refuse(Conflict::of(refusal))),
        };
        if change.is_empty() {
            return Ok(Decision::Write { change, old, outcome: Outcome::Unchanged });
        }
        if !self.force
            && let Some(newer) = self.newer_version(&old)
        {
            return Ok(Decision::Refuse(Conflict::Newer(newer)));
        }
        let outcome =
            if old.record.files.is_empty() { Outcome::Installed } else { Outcome::Updated };
        Ok(Decision::Write { change, old, outcome })
    }

    pub(super) fn unforced(&self) -> Self {
        Self { force: false, ..self.clone() }
    }

    pub(super) fn edits(&self) -> Edits {
        if self.force { Edits::Overwrite } else { Edits::Keep }
    }

    /// The later version that made `install`. After an interrupted change, no version is installed.
    pub(super) fn newer_version(&self, install: &Install) -> Option<Version> {
        let installed = install.tool_version.as_ref()?;
        let is_later = installed.cmp_precedence(self.version.as_ref()?).is_gt();
        if is_later && !install.record.is_interrupted() { Some(installed.clone()) } else { None }
    }

    /// Keeps other installers out. There is no lock in a dry run, or if nothing is there to change.
    pub(super) fn lock(&self) -> io::Result<Option<Lock>> {
        if self.dry_run || !self.dir.is_dir() {
            return Ok(None);
        }
        Lock::wait(&self.dir).map(Some)
    }

    pub(crate) fn sources(&self, skills: &[&Skill]) -> SourcePaths {
        sources_of(&self.owner, &self.dir, skills)
    }

    pub(super) fn records(&self) -> Records<'_> {
        Records::new(&self.dir, &self.owner)
    }

    pub(super) fn folder(&self, name: &str) -> io::Result<PathBuf> {
        Ok(self.dir.join(folder_name(name)?))
    }
}

/// The decision for a `folder` that must not be written to. It may be a link to a folder.
fn use_copy_or_refuse<'a>(
    conflict: Conflict,
    folder: &Path,
    skill: &Skill,
    files: &WantedFiles,
) -> io::Result<Decision<'a>> {
    if folder.is_dir() && has_copy(folder, skill, files)? {
        return Ok(Decision::UseCopy);
    }
    Ok(Decision::Refuse(conflict))
}

/// Whether `folder` has `skill`, as it is installed (`files`) or as it is in its source. The user may
/// have copied it from either.
fn has_copy(folder: &Path, skill: &Skill, files: &WantedFiles) -> io::Result<bool> {
    Ok(has_files(folder, files)? || has_files(folder, &served_files(skill)?)?)
}

fn has_files(folder: &Path, files: &WantedFiles) -> io::Result<bool> {
    Ok(Survey::of(folder, &Record::default(), files)?.is_current())
}

fn files_to_install(skill: &Skill) -> io::Result<WantedFiles<'_>> {
    let mut files = portable_files(skill)?;
    if !skill.is_model_invocable() {
        codex::forbid_implicit_invocation(&mut files);
    }
    Ok(files)
}
