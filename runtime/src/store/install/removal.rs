//! Removes installed skills.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use skills_core::requirements::still_needed;
use skills_write::{Job, Lock, Progress, SourcePaths, metadata};

use super::installer::{Installer, all_names};
use super::record::{Claim, Install};
use super::status::{Conflict, Outcome, Status};
use crate::skill::Skill;

/// What became of each skill, by its name.
pub type Outcomes = Vec<(String, io::Result<Outcome>)>;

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
        self.remove_alone(name, Reason::Asked)
    }

    /// Removes a skill that this version of the tool no longer has. It refuses if a later version
    /// installed it, since the skill is then new and not retired. Force overrides only that.
    ///
    /// # Errors
    ///
    /// As for [`uninstall`](Self::uninstall).
    pub fn retire(&self, name: &str) -> io::Result<Outcome> {
        self.remove_alone(name, Reason::Retired)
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
        self.remove_together(self.lock()?.as_ref(), &skills, names, Reason::Asked, &BTreeSet::new())
    }

    /// [Retires](Self::retire) each of `names`, unless a skill that stays here requires it, or it
    /// was renamed and is not installed under its new name.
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
        self.retire_after(&skills, names, &BTreeSet::new())
    }

    /// As `retire_all`. The skills called `written` count as installed, though a dry run has left
    /// them unwritten.
    #[doc(hidden)]
    pub fn retire_after(
        &self,
        skills: &[&Skill],
        names: &[String],
        written: &BTreeSet<&str>,
    ) -> io::Result<Outcomes> {
        self.remove_together(self.lock()?.as_ref(), skills, names, Reason::Retired, written)
    }

    /// Notes that the skill called `name` is no longer installed for this installer's agents.
    #[doc(hidden)]
    pub fn forget_agents(&self, lock: Option<&Lock>, name: &str) -> io::Result<()> {
        let Some(lock) = lock else { return Ok(()) };
        let Some(mut install) = self.records().ours(name) else { return Ok(()) };
        install.agents.retain(|agent| !self.agents.contains(agent));
        self.records().write(lock, name, install)
    }

    fn remove_alone(&self, name: &str, reason: Reason) -> io::Result<Outcome> {
        let lock = self.lock()?;
        let outcome = self.remove(lock.as_ref(), name, reason, &self.sources(&[]))?;
        self.forget_uninstalls(lock.as_ref())?;
        Ok(outcome)
    }

    pub(super) fn remove_together(
        &self,
        lock: Option<&Lock>,
        skills: &[&Skill],
        names: &[String],
        reason: Reason,
        written: &BTreeSet<&str>,
    ) -> io::Result<Outcomes> {
        let sources = self.sources(skills);
        let kept = self.kept_for_others(skills, names, reason, written, &sources)?;
        let shipped = all_names(skills);
        let mut outcomes = Vec::new();
        for name in names {
            let is_dropped = reason == Reason::Retired && !shipped.contains(name.as_str());
            let outcome = if is_dropped && self.leave_to_other_binaries(lock, name)? {
                Ok(Outcome::Unchanged)
            } else if let Some(conflict) = kept.get(name) {
                Ok(Outcome::Refused(conflict.clone()))
            } else {
                self.remove(lock, name, reason, &sources)
            };
            outcomes.push((name.clone(), outcome));
        }
        self.forget_uninstalls(lock)?;
        Ok(outcomes)
    }

    /// Those of `names` that could go, but wait for their successor or are still required.
    fn kept_for_others(
        &self,
        skills: &[&Skill],
        names: &[String],
        reason: Reason,
        written: &BTreeSet<&str>,
        sources: &SourcePaths,
    ) -> io::Result<BTreeMap<String, Conflict>> {
        let mut kept = BTreeMap::new();
        if names.is_empty() || (self.force && reason == Reason::Asked) {
            return Ok(kept);
        }
        let successors = successors(skills);
        let mut leaving = BTreeSet::new();
        for name in names.iter().filter(|name| self.would_remove(name, reason, sources)) {
            if let Some(successor) = successors.get(name.as_str())
                && reason == Reason::Retired
                && self.has_skill_md(name)
                && !written.contains(successor.name())
                && !self.has_installed(successor)
            {
                kept.insert(name.clone(), Conflict::Renamed(successor.name().into()));
            } else {
                leaving.insert(name.as_str());
            }
        }
        for (name, required_by) in still_needed(&leaving, &self.requirements(skills, written)?) {
            kept.insert(name, Conflict::Required(required_by));
        }
        Ok(kept)
    }

    /// Whether `skill` is here in some version, edited or not, and is not another's skill of that name.
    fn has_installed(&self, skill: &Skill) -> bool {
        let is_foreign =
            matches!(self.status(skill), Ok(Status::Conflict(Conflict::Foreign)) | Err(_));
        self.has_skill_md(skill.name()) && !is_foreign
    }

    /// Each of the tool's skills that is here, with the skills that it requires.
    fn requirements(
        &self,
        skills: &[&Skill],
        written: &BTreeSet<&str>,
    ) -> io::Result<BTreeMap<String, Vec<String>>> {
        let mut all = BTreeMap::new();
        for (name, install) in self.records().all_ours()? {
            if !install.record.is_empty() && self.folder(&name)?.exists() {
                all.insert(name, install.requires);
            }
        }
        for skill in skills {
            let requires: Vec<_> = skill.requires().map(String::from).collect();
            let follows_skill = match all.get(skill.name()) {
                _ if written.contains(skill.name()) => true,
                // An older release recorded no requirements.
                Some(recorded) => recorded.is_empty(),
                // The user's own copy needs them too.
                None => !requires.is_empty() && matches!(self.status(skill), Ok(Status::Current)),
            };
            if follows_skill {
                all.insert(skill.name().into(), requires);
            }
        }
        Ok(all)
    }

    /// If another binary of the package still ships the skill called `name`, takes only this one out
    /// of its record, and returns true.
    fn leave_to_other_binaries(&self, lock: Option<&Lock>, name: &str) -> io::Result<bool> {
        let (Some(binary), Some(mut install)) = (&self.binary, self.records().ours(name)) else {
            return Ok(false);
        };
        install.binaries.remove(binary);
        let is_still_shipped = !install.binaries.is_empty();
        if is_still_shipped && let Some(lock) = lock {
            self.records().write(lock, name, install)?;
        }
        Ok(is_still_shipped)
    }

    pub(super) fn would_remove(&self, name: &str, reason: Reason, sources: &SourcePaths) -> bool {
        let outcome = self.remove(None, name, reason, sources);
        matches!(outcome, Ok(Outcome::Removed | Outcome::RemovedExceptAdditions))
    }

    /// Without a lock, it writes nothing, and returns what would happen.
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
        let install = match records.claim(name)? {
            Claim::Ours(install) if !install.record.is_empty() => *install,
            // An earlier uninstall had to leave the user's files.
            Claim::Ours(install) if found.is_some() && !self.has_skill_md(name) => *install,
            _ if found.is_none() => return Ok(Outcome::Unchanged),
            _ => return Ok(Outcome::Refused(Conflict::Foreign)),
        };
        if reason == Reason::Retired
            && let Some(newer) = self.newer_version(&install)
        {
            return Ok(Outcome::Refused(Conflict::Newer(newer)));
        }
        // Force does not reach the edits of a skill that the user did not ask to remove.
        let installer = if reason == Reason::Asked { self.clone() } else { self.unforced() };

        if found.as_ref().is_some_and(|found| !found.is_dir()) {
            if !installer.force {
                return Ok(Outcome::Refused(Conflict::Foreign));
            }
            // What a link leads to may be anyone's, so force removes only the record.
            if let Some(lock) = lock {
                records.remove(lock, name)?;
            }
            return Ok(Outcome::RemovedExceptAdditions);
        }

        let change =
            match installer.skill_folder(&folder, Some(&install.record), sources).plan_removal()? {
                Ok(change) => change,
                Err(refusal) => return Ok(Outcome::Refused(Conflict::of(refusal))),
            };
        let outcome = Outcome::of_removing(&install.record, &folder)?;
        let Some(lock) = lock else { return Ok(outcome) };

        let was_deleted = found.is_none() && !install.record.is_interrupted();
        let uninstalled = install.uninstalled || reason == Reason::Asked || was_deleted;
        let record_stays = uninstalled || outcome == Outcome::RemovedExceptAdditions;
        Job::new(lock, [&change]).run(|progress| match progress {
            Progress::Starting => {
                let record = change.record_at(progress);
                // If this fails the disk may be full, which is a reason to go on.
                let _ =
                    records.write(lock, name, Install { record, uninstalled, ..install.clone() });
                Ok(())
            }
            Progress::Finished if record_stays => {
                records.write(lock, name, Install { uninstalled, ..Install::default() })
            }
            Progress::Finished => records.remove(lock, name),
        })?;
        Ok(outcome)
    }

    /// Removes the records that say `uninstalled`, once the tool's last skill has gone. They only keep
    /// an update of another skill from installing the skill again.
    fn forget_uninstalls(&self, lock: Option<&Lock>) -> io::Result<()> {
        let Some(lock) = lock else { return Ok(()) };
        let records = self.records();
        let mut uninstalled = Vec::new();
        for name in records.names()? {
            match records.ours(&name) {
                Some(install) if !install.record.is_empty() => return Ok(()),
                Some(_) if !self.folder(&name)?.exists() => uninstalled.push(name),
                _ => {}
            }
        }
        for name in uninstalled {
            records.remove(lock, &name)?;
        }
        Ok(())
    }
}

/// The skill that declares each old name.
pub(super) fn successors<'a>(skills: &[&'a Skill]) -> BTreeMap<&'a str, &'a Skill> {
    let mut successors = BTreeMap::new();
    for &skill in skills {
        for old_name in skill.old_names() {
            successors.insert(old_name, skill);
        }
    }
    successors
}
