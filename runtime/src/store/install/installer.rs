//! Decides what to do with each of one tool's skills, and keeps the record true at every step.

use std::io;
use std::path::{Path, PathBuf};

use fs_err as fs;
use semver::Version;
use skills_core::path;

use super::record::{self, Claim, Digests, Record, Records};
use super::status::{Conflict, Outcome, Status};
use super::{folder, lock, survey};
use crate::skill::Skill;
use crate::store::files::{self, Entry};

/// Installs one tool's skills in one skills directory.
#[derive(Clone, Debug)]
#[must_use]
pub struct Installer {
    owner: String,
    dir: PathBuf,
    version: Option<Version>,
    is_earlier_install: fn(&Path) -> bool,
    force: bool,
    keep_additions: bool,
    dry_run: bool,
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
            keep_additions: false,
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

    /// Overwrites and removes the user's edits, newer installs, and skills of the same name from
    /// elsewhere.
    pub fn force(self) -> Self {
        Self { force: true, ..self }
    }

    /// Makes a forced uninstall leave the files that the user added, as any other does.
    pub fn keep_additions(self) -> Self {
        Self { keep_additions: true, ..self }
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
        self.folder(name).is_ok()
            && match self.records().read(name) {
                Ok(Claim::Ours(record)) => !record.is_leftover(),
                Ok(_) => false,
                Err(_) => true,
            }
    }

    /// Compares what is installed with `skill`. It writes nothing.
    ///
    /// # Errors
    ///
    /// If a file or the record cannot be read, or the skill's name cannot be a folder's.
    pub fn status(&self, skill: &Skill) -> io::Result<Status> {
        Ok(self.survey(skill.name(), &files::entries(skill)?)?.0)
    }

    /// Installs or updates `skill`. An identical copy that has no record is adopted. If this is
    /// interrupted, any version of the tool can install or uninstall afterwards.
    ///
    /// # Errors
    ///
    /// As for [`status`](Self::status), and if a file cannot be written.
    pub fn install(&self, skill: &Skill) -> io::Result<Outcome> {
        let (name, entries) = (skill.name(), files::entries(skill)?);
        self.folder(name)?;
        if !self.dry_run {
            fs::create_dir_all(&self.dir)?;
        }
        let _lock = self.lock()?;
        let (status, record) = self.survey(name, &entries)?;
        let outcome = match status {
            Status::Conflict(conflict) if !self.force => return Ok(Outcome::Refused(conflict)),
            Status::Conflict(_) | Status::Outdated => Outcome::Updated,
            Status::NotInstalled => Outcome::Installed,
            Status::Current => Outcome::Unchanged,
        };
        self.write(name, &entries, record, outcome)
    }

    /// Updates `skill` only if an older version of the tool installed it, and it is unedited.
    /// Usually it reads one small file. It does not wait for another installer.
    ///
    /// # Errors
    ///
    /// As for [`install`](Self::install).
    pub fn refresh(&self, skill: &Skill) -> io::Result<Outcome> {
        let name = skill.name();
        self.folder(name)?;
        let Claim::Ours(record) = self.records().read(name)? else { return Ok(Outcome::Unchanged) };
        let versions = record.tool_version.as_ref().zip(self.version.as_ref());
        if versions.is_some_and(|(installed, own)| installed.cmp_precedence(own).is_ge()) {
            return Ok(Outcome::Unchanged);
        }
        let lock = lock::handle(&self.dir)?;
        if lock.try_lock().is_err() {
            return Ok(Outcome::Unchanged);
        }
        let entries = files::entries(skill)?;
        match self.survey(name, &entries)? {
            (Status::Outdated, record) => self.write(name, &entries, record, Outcome::Updated),
            (Status::Current, record) => {
                // Recording the version only spares the next call this survey.
                let _ = self.write(name, &entries, record, Outcome::Unchanged);
                Ok(Outcome::Unchanged)
            }
            _ => Ok(Outcome::Unchanged),
        }
    }

    /// Removes the skill called `name`, which the program need not still have.
    ///
    /// # Errors
    ///
    /// As for [`status`](Self::status), and if a file cannot be removed.
    pub fn uninstall(&self, name: &str) -> io::Result<Outcome> {
        let _lock = self.lock()?;
        let record = self.record(name, None)?;
        // Without a record, a forced removal takes the whole folder.
        let is_whole = self.force && !self.keep_additions && self.folder(name)?.exists();
        self.remove(name, record.filter(|_| !is_whole))
    }

    /// Removes a skill that this version of the tool no longer has. It refuses if a later version
    /// installed it, since the skill is then new and not retired. Force overrides only that.
    ///
    /// # Errors
    ///
    /// As for [`uninstall`](Self::uninstall).
    pub fn retire(&self, name: &str) -> io::Result<Outcome> {
        let _lock = self.lock()?;
        let record = self.record(name, None)?;
        match record.as_ref().and_then(|record| self.newer(record)) {
            Some(newer) if !self.force => Ok(Outcome::Refused(Conflict::Newer(newer))),
            _ => Self { force: false, ..self.clone() }.remove(name, record),
        }
    }

    /// The skill's status, and our record if its folder is there and is ours.
    fn survey(&self, name: &str, entries: &[Entry]) -> io::Result<(Status, Option<Record>)> {
        let (folder, record) = (self.folder(name)?, self.record(name, Some(entries))?);
        let Some(found) = files::inspect(&folder)? else { return Ok((Status::NotInstalled, None)) };
        let Some(record) = record.filter(|_| found.is_dir()) else {
            // `npx skills` links one client's folder to another's.
            let is_linked_copy = found.is_symlink() && survey::holds(&folder, entries);
            let foreign = Status::Conflict(Conflict::Foreign);
            return Ok((if is_linked_copy { Status::Current } else { foreign }, None));
        };
        let edited = survey::edited(&folder, &record, &record::digests(entries))?;
        let status = if !edited.is_empty() {
            Status::Conflict(Conflict::Edited(edited))
        } else if survey::is_current(&folder, &record, entries) {
            Status::Current
        } else if record.is_leftover() {
            Status::NotInstalled
        } else {
            self.newer(&record).map(Conflict::Newer).map_or(Status::Outdated, Status::Conflict)
        };
        Ok((status, Some(record)))
    }

    /// Brings about `outcome`, in a folder of which `old` is our record.
    fn write(
        &self,
        name: &str,
        entries: &[Entry],
        old: Option<Record>,
        outcome: Outcome,
    ) -> io::Result<Outcome> {
        let (folder, records) = (self.folder(name)?, self.records());
        if !self.force {
            records.check_writable()?;
        }
        if self.dry_run {
            return Ok(outcome);
        }
        records.tidy()?;
        let files = record::digests(entries);
        let mut new = Record { tool_version: self.version.clone(), files, pending: Vec::new() };
        match (old, &outcome) {
            (None, Outcome::Unchanged) => {}
            (None, _) => {
                files::remove_all(&folder)?;
                // Recorded first: a folder without a record would be taken for someone else's.
                records.write(name, new)?;
                files::write_folder(records.dir(), &folder, entries)?;
            }
            (Some(old), Outcome::Unchanged) => {
                folder::remove_partials(&folder, &old)?;
                new.tool_version = new.tool_version.max(old.tool_version);
                if !matches!(records.read(name), Ok(Claim::Ours(stored)) if stored == new) {
                    records.write(name, new)?;
                }
            }
            (Some(old), _) => {
                let changing = old.changing_to(&new.files);
                records.write(name, changing.clone())?;
                folder::update(&folder, &changing, entries)?;
                records.write(name, new)?;
            }
        }
        Ok(outcome)
    }

    fn remove(&self, name: &str, record: Option<Record>) -> io::Result<Outcome> {
        let (folder, records) = (self.folder(name)?, self.records());
        let (record, has_additions) = match (files::inspect(&folder)?, record) {
            (None, None) => return Ok(Outcome::Unchanged),
            (Some(found), Some(record)) if found.is_dir() => {
                let edited = survey::edited(&folder, &record, &Digests::new())?;
                if !edited.is_empty() && !self.force {
                    return Ok(Outcome::Refused(Conflict::Edited(edited)));
                }
                let has_additions = folder::has_additions(&folder, &record)?;
                (Some(record), has_additions)
            }
            (Some(_), _) if !self.force => return Ok(Outcome::Refused(Conflict::Foreign)),
            _ => (None, false),
        };
        if !self.dry_run {
            match record {
                Some(record) => {
                    records.check_writable()?;
                    // If this fails the disk may be full, which is a reason to go on.
                    let _ = records.write(name, record.changing_to(&Digests::new()));
                    folder::remove(&folder, &record)?;
                }
                None => files::remove_all(&folder)?,
            }
            records.tidy()?;
            if has_additions {
                records.write(name, Record::default())
            } else {
                records.remove(name)
            }?;
        }
        Ok(if has_additions { Outcome::RemovedExceptAdditions } else { Outcome::Removed })
    }

    /// Our record of `name`. One is made up for a folder that is to be taken over: a copy of
    /// `entries`, one of our earlier installs, or with force one whose record is damaged.
    fn record(&self, name: &str, entries: Option<&[Entry]>) -> io::Result<Option<Record>> {
        let folder = self.folder(name)?;
        let is_damaged = match self.records().read(name) {
            Ok(Claim::Ours(record)) => return Ok(Some(record)),
            Ok(Claim::AnotherTool(_)) => return Ok(None),
            Ok(Claim::Nobody) => false,
            // Without `entries`, nothing tells our files from the additions.
            Err(_) if self.force && (entries.is_some() || !self.keep_additions) => true,
            Err(error) => return Err(error),
        };
        let Some(entries) = entries.filter(|_| folder.is_dir()) else { return Ok(None) };
        if !is_damaged && !survey::holds(&folder, entries) && !(self.is_earlier_install)(&folder) {
            return Ok(None);
        }
        Ok(Some(Record { files: survey::digests_in(&folder, entries)?, ..Record::default() }))
    }

    /// The later version that made `record`. After an interrupted change, no version is installed.
    fn newer(&self, record: &Record) -> Option<Version> {
        let (installed, own) = (record.tool_version.as_ref()?, self.version.as_ref()?);
        (installed.cmp_precedence(own).is_gt() && record.pending.is_empty())
            .then(|| installed.clone())
    }

    /// Keeps other installers out until the result is dropped.
    fn lock(&self) -> io::Result<Option<fs::File>> {
        if self.dry_run || !self.dir.is_dir() {
            return Ok(None);
        }
        let lock = lock::handle(&self.dir)?;
        lock.lock()?;
        Ok(Some(lock))
    }

    fn records(&self) -> Records<'_> {
        Records::new(&self.dir, &self.owner)
    }

    fn folder(&self, name: &str) -> io::Result<PathBuf> {
        if name.contains('/') || name.starts_with('.') || !path::is_writable(name) {
            return Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                format!("the name {name:?} cannot be a folder's"),
            ));
        }
        Ok(self.dir.join(name))
    }
}
