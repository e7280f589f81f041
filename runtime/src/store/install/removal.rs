//! Removes installed skills.

use std::collections::BTreeMap;
use std::io;

use skills_core::requirements::still_needed;
use skills_write::{
    Change, Edits, Job, Lock, Progress, SourcePaths, Survey, WantedFiles, metadata,
};

use super::installer::Installer;
use super::record::{Claim, Install};
use super::status::{Conflict, Outcome, Status};
use crate::skill::Skill;

/// What became of each skill, by its name.
pub(super) type Outcomes = Vec<(String, io::Result<Outcome>)>;

/// Why a skill is to go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reason {
    /// The user asked for it.
    Asked,
    /// This version of the tool no longer has it.
    Retired,
}

impl Installer {
    /// Removes the files that this tool installed for the skill called `name`, which the program
    /// need not still have. It looks at no other skill; [`uninstall_all`](Self::uninstall_all) does.
    ///
    /// # Errors
    ///
    /// As for [`status`](Self::status), and if a file cannot be removed.
    pub fn uninstall(&self, name: &str) -> io::Result<Outcome> {
        self.remove(self.lock()?.as_ref(), name, Reason::Asked, &self.sources(&[]))
    }

    /// Removes a skill that this version of the tool no longer has. It refuses if a later version
    /// installed it, since the skill is then new and not retired. Force overrides only that.
    ///
    /// # Errors
    ///
    /// As for [`uninstall`](Self::uninstall).
    pub fn retire(&self, name: &str) -> io::Result<Outcome> {
        self.remove(self.lock()?.as_ref(), name, Reason::Retired, &self.sources(&[]))
    }

    /// Uninstalls each of `names`, and says what became of it. `skills` are all that the program has.
    ///
    /// Without force, it keeps a skill that one which stays here requires.
    ///
    /// # Errors
    ///
    /// If the records cannot be listed. An error with one skill is in its own result.
    pub fn uninstall_all<'a>(
        &self,
        skills: impl IntoIterator<Item = &'a Skill>,
        names: &[String],
    ) -> io::Result<Vec<(String, io::Result<Outcome>)>> {
        let skills: Vec<_> = skills.into_iter().collect();
        self.remove_together(self.lock()?.as_ref(), &skills, names, Reason::Asked)
    }

    /// [Retires](Self::retire) each of `names`, unless a skill that stays here requires it.
    ///
    /// # Errors
    ///
    /// As for [`uninstall_all`](Self::uninstall_all).
    pub fn retire_all<'a>(
        &self,
        skills: impl IntoIterator<Item = &'a Skill>,
        names: &[String],
    ) -> io::Result<Vec<(String, io::Result<Outcome>)>> {
        let skills: Vec<_> = skills.into_iter().collect();
        self.remove_together(self.lock()?.as_ref(), &skills, names, Reason::Retired)
    }

    pub(super) fn remove_together(
        &self,
        lock: Option<&Lock>,
        skills: &[&Skill],
        names: &[String],
        reason: Reason,
    ) -> io::Result<Outcomes> {
        if names.is_empty() {
            return Ok(Vec::new());
        }
        let sources = self.sources(skills);
        let leaving = names.iter().filter(|name| self.would_remove(name, reason, &sources));
        let leaving = leaving.map(String::as_str).collect();
        let needed = if self.force && reason == Reason::Asked {
            BTreeMap::new()
        } else {
            still_needed(&leaving, &self.requirements(skills)?)
        };
        let mut outcomes = Vec::new();
        for name in names {
            let outcome = match needed.get(name) {
                Some(required_by) => Ok(Outcome::Refused(Conflict::Required(required_by.clone()))),
                None => self.remove(lock, name, reason, &sources),
            };
            outcomes.push((name.clone(), outcome));
        }
        Ok(outcomes)
    }

    /// Each of the tool's skills that is here, with the skills that it requires.
    fn requirements(&self, skills: &[&Skill]) -> io::Result<BTreeMap<String, Vec<String>>> {
        let mut all = BTreeMap::new();
        for name in self.installed()? {
            if let Ok(Claim::Ours(install)) = self.records().read(&name)
                && self.folder(&name).is_ok_and(|folder| folder.exists())
            {
                all.insert(name, install.requires);
            }
        }
        for skill in skills.iter().filter(|skill| skill.requires().next().is_some()) {
            let recorded = all.get(skill.name());
            // An older release recorded no requirements.
            let record_lists_none = recorded.is_some_and(Vec::is_empty);
            let is_users_copy =
                recorded.is_none() && matches!(self.status(skill), Ok(Status::Current));
            if record_lists_none || is_users_copy {
                all.insert(skill.name().into(), skill.requires().map(String::from).collect());
            }
        }
        Ok(all)
    }

    pub(super) fn would_remove(&self, name: &str, reason: Reason, sources: &SourcePaths) -> bool {
        let outcome = self.remove(None, name, reason, sources);
        matches!(outcome, Ok(Outcome::Removed | Outcome::RemovedExceptAdditions))
    }

    /// Without a lock, it only tells the outcome.
    fn remove(
        &self,
        lock: Option<&Lock>,
        name: &str,
        reason: Reason,
        sources: &SourcePaths,
    ) -> io::Result<Outcome> {
        let folder = self.folder(name)?;
        let records = self.records();
        let found = metadata(&folder)?;
        let install = match records.read(name)? {
            Claim::Ours(install) => install,
            _ if found.is_none() => return Ok(Outcome::Unchanged),
            _ => return Ok(Outcome::Refused(Conflict::Foreign)),
        };
        if reason == Reason::Retired
            && !self.force
            && let Some(newer) = self.newer_version(&install)
        {
            return Ok(Outcome::Refused(Conflict::Newer(newer)));
        }
        let edits = match reason {
            Reason::Asked => self.edits(),
            Reason::Retired => Edits::Keep,
        };

        let is_link_or_file = found.is_some_and(|found| !found.is_dir());
        if is_link_or_file {
            if edits == Edits::Keep {
                return Ok(Outcome::Refused(Conflict::Foreign));
            }
            // What a link leads to may be anyone's, so force removes only the record.
            if lock.is_some() {
                records.remove(name)?;
            }
            return Ok(Outcome::RemovedExceptAdditions);
        }

        let nothing = WantedFiles::new();
        let survey = Survey::of(&folder, &install.record, &nothing)?;
        let change = match survey.into_change(edits, sources) {
            Ok(change) => change,
            Err(refusal) => return Ok(Outcome::Refused(Conflict::of(refusal))),
        };
        let outcome = Outcome::of_removing(&install.record, &folder)?;
        if let Some(lock) = lock {
            self.remove_files(lock, name, &install, &change, &outcome)?;
        }
        Ok(outcome)
    }

    /// Carries out `change`, and keeps the record of `name` in step with it.
    fn remove_files(
        &self,
        lock: &Lock,
        name: &str,
        install: &Install,
        change: &Change,
        outcome: &Outcome,
    ) -> io::Result<()> {
        let records = self.records();
        let folder_stays = *outcome == Outcome::RemovedExceptAdditions;
        Job::new(lock, [change]).run(|progress| match progress {
            Progress::Starting => {
                let starting = Install { record: change.starting_record(), ..install.clone() };
                // If this fails the disk may be full, which is a reason to go on.
                let _ = records.write(name, starting);
                Ok(())
            }
            Progress::Finished if folder_stays => records.write(name, Install::default()),
            Progress::Finished => records.remove(name),
        })
    }
}
