//! Brings installed skills up to date, with what they now require and under their new names.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use skills_write::{Deleted, Lock};

use super::installer::{Installer, all_names};
use super::record::{Claim, Install};
use super::removal::{Outcomes, Reason, successors};
use super::status::Outcome;
use crate::skill::Skill;

/// Whether a skill may be installed though the user has not named it.
type MayInstall<'a> = &'a dyn Fn(&Skill) -> bool;

impl Installer {
    /// Updates `skill` only if an older version of the tool installed it, and it is unedited and
    /// whole. Usually it reads one small file. It does not wait for another installer. It looks at no
    /// other skill; [`refresh_all`](Self::refresh_all) does.
    ///
    /// # Errors
    ///
    /// As for [`install`](Self::install).
    pub fn refresh(&self, skill: &Skill) -> io::Result<Outcome> {
        let Claim::Ours(install) = self.records().claim(skill.name())? else {
            return Ok(Outcome::Unchanged);
        };
        if !self.is_from_older_version(&install) {
            return Ok(Outcome::Unchanged);
        }
        let Some(lock) = Lock::if_free(&self.dir)? else { return Ok(Outcome::Unchanged) };
        let lock = if self.dry_run { None } else { Some(&lock) };
        let installer = self.for_refresh();
        match installer.install_with_lock(None, skill)? {
            planned @ (Outcome::Updated | Outcome::Unchanged) => {
                installer.update(lock, skill, &planned)
            }
            _ => Ok(Outcome::Unchanged),
        }
    }

    /// [Refreshes](Self::refresh) each of `skills`, which are all that the program has, and returns
    /// what changed or failed.
    ///
    /// It also installs what an updated skill now requires, and retires the unedited skills that only
    /// an older version had. If a skill names one of those in `renamed-from`, it takes its place. No
    /// skill is installed that is for users only, or that the user has removed.
    ///
    /// # Errors
    ///
    /// If the records cannot be listed. An error with one skill is in its own result.
    pub fn refresh_all<'a>(
        &self,
        skills: impl IntoIterator<Item = &'a Skill>,
    ) -> io::Result<Vec<(String, io::Result<Outcome>)>> {
        let skills: Vec<_> = skills.into_iter().collect();
        let mut outcomes = self.refresh_older(&skills, &Skill::is_model_invocable)?;
        outcomes
            .retain(|(_, result)| !matches!(result, Ok(Outcome::Unchanged | Outcome::Refused(_))));
        Ok(outcomes)
    }

    /// As [`refresh_all`](Self::refresh_all), with the skills that were left as they are too.
    #[doc(hidden)]
    pub fn refresh_older(
        &self,
        skills: &[&Skill],
        may_install: MayInstall,
    ) -> io::Result<Outcomes> {
        let shipped = all_names(skills);
        let records = self.records();
        let mut names = records.names()?;
        names.retain(|name| match records.claim(name) {
            Ok(Claim::Ours(install)) => {
                self.is_from_older_version(&install)
                    && (shipped.contains(name.as_str()) || !self.is_of_other_binary(&install))
            }
            Ok(_) => false,
            // A damaged record is reported, unless it may be any tool's.
            Err(_) => shipped.contains(name.as_str()),
        });
        if names.is_empty() {
            return Ok(Outcomes::new());
        }
        names.sort();
        let Some(lock) = Lock::if_free(&self.dir)? else { return Ok(Outcomes::new()) };
        let lock = if self.dry_run { None } else { Some(&lock) };
        Update::new(self.for_refresh(), lock, skills, may_install)?.run(&names)
    }

    /// The same for the installed skills called `names`, when the user asks. That also brings over a
    /// change within one version.
    #[doc(hidden)]
    pub fn update_all(
        &self,
        skills: &[&Skill],
        names: &[String],
        may_install: MayInstall,
    ) -> io::Result<Outcomes> {
        Update::new(self.clone(), self.lock()?.as_ref(), skills, may_install)?.run(names)
    }

    /// For work that the user did not ask for, which must not undo a deletion.
    fn for_refresh(&self) -> Self {
        Self { deleted: Deleted::IsEdit, ..self.unforced() }
    }

    /// Whether an older version made `install`, or may have.
    fn is_from_older_version(&self, install: &Install) -> bool {
        let is_older = match (&install.tool_version, &self.version) {
            (Some(installed), Some(own)) => installed.cmp_precedence(own).is_lt(),
            _ => true,
        };
        is_older && !install.record.is_empty() && !install.uninstalled
    }

    fn update(&self, lock: Option<&Lock>, skill: &Skill, planned: &Outcome) -> io::Result<Outcome> {
        match self.install_with_lock(lock, skill) {
            // Only the new version could not be recorded, so the next run just compares again.
            Err(_) if *planned == Outcome::Unchanged => Ok(Outcome::Unchanged),
            result => result,
        }
    }
}

/// One run over a skills directory. If `a` now requires `b`, then `b` is installed before `a` is
/// updated. After a kill between the two, the old record of `a` tells the next run that work is left.
struct Update<'a> {
    installer: Installer,
    lock: Option<&'a Lock>,
    skills: BTreeMap<&'a str, &'a Skill>,
    may_install: MayInstall<'a>,
    /// The records as they were at the start.
    installs: BTreeMap<String, Install>,
    removed_by_user: BTreeSet<String>,
    visited: BTreeSet<&'a str>,
    /// The skills that are as this version has them, or would be after a dry run.
    written: BTreeSet<&'a str>,
    failed: BTreeSet<&'a str>,
    outcomes: Outcomes,
}

impl<'a> Update<'a> {
    fn new(
        installer: Installer,
        lock: Option<&'a Lock>,
        skills: &[&'a Skill],
        may_install: MayInstall<'a>,
    ) -> io::Result<Self> {
        let installs = installer.records().all_ours()?;
        Ok(Self {
            removed_by_user: removed_by_user(&installer, &installs),
            installer,
            lock,
            skills: skills.iter().map(|&skill| (skill.name(), skill)).collect(),
            may_install,
            installs,
            visited: BTreeSet::new(),
            written: BTreeSet::new(),
            failed: BTreeSet::new(),
            outcomes: Outcomes::new(),
        })
    }

    fn run(mut self, names: &[String]) -> io::Result<Outcomes> {
        let mut retired = Vec::new();
        for name in names {
            match self.skills.get(name.as_str()) {
                Some(skill) => self.update(skill),
                None if self.is_from_older_version(name) => retired.push(name.clone()),
                None => {}
            }
        }
        self.retire(retired)?;
        Ok(self.outcomes)
    }

    fn update(&mut self, skill: &'a Skill) {
        let name = skill.name();
        if self.written.contains(name) {
            return;
        }
        let planned = match self.installer.install_with_lock(None, skill) {
            // It is not there, so the user has deleted it.
            Ok(Outcome::Installed) => return,
            Ok(planned @ (Outcome::Updated | Outcome::Unchanged)) => planned,
            other => return self.outcomes.push((name.into(), other)),
        };
        let is_new_version = planned == Outcome::Updated || self.is_from_older_version(name);
        // If that fails, the old version stays, since it still works.
        if is_new_version && !self.install_with_required(skill, name) {
            return;
        }
        let result = self.installer.update(self.lock, skill, &planned);
        if result.is_ok() {
            self.written.insert(name);
        }
        self.outcomes.push((name.into(), result));
    }

    fn retire(&mut self, mut names: Vec<String>) -> io::Result<()> {
        let all: Vec<_> = self.skills.values().copied().collect();
        let successors = successors(&all);
        let installer = self.installer.unforced();
        let sources = installer.sources(&all);
        names.retain(|name| match successors.get(name.as_str()) {
            Some(successor) if installer.would_remove(name, Reason::Retired, &sources) => {
                self.install_with_required(successor, name)
            }
            _ => true,
        });
        let outcomes =
            installer.remove_together(self.lock, &all, &names, Reason::Retired, &self.written)?;
        self.outcomes.extend(outcomes);
        Ok(())
    }

    /// Installs `skill` and all that it requires, as far as they are absent and may be installed.
    /// They are for the agents of the installed skill called `cause`. Returns whether none failed.
    fn install_with_required(&mut self, skill: &'a Skill, cause: &str) -> bool {
        let mut installer = self.installer.unforced();
        installer.agents =
            self.installs.get(cause).map(|install| install.agents.clone()).unwrap_or_default();
        let mut pending = vec![skill];
        while let Some(next) = pending.pop() {
            if self.visited.insert(next.name()) && self.install_if_absent(&installer, next) {
                pending.extend(next.requires().filter_map(|name| self.skills.get(name)));
            }
        }
        if self.failed.is_empty() {
            return true;
        }
        let needed = skill.with_required(|name| self.skills.get(name).copied());
        !needed.iter().any(|other| self.failed.contains(other.name()))
    }

    /// Returns whether `skill` is there afterwards.
    fn install_if_absent(&mut self, installer: &Installer, skill: &'a Skill) -> bool {
        let name = skill.name();
        let is_finished =
            self.installs.get(name).is_none_or(|install| !install.record.is_interrupted());
        if is_finished && installer.has_skill_md(name) {
            return true;
        }
        let mut names = skill.old_names().into_iter().chain([name]);
        if names.any(|name| self.removed_by_user.contains(name)) || !(self.may_install)(skill) {
            return false;
        }
        let result = installer.install_with_lock(self.lock, skill);
        match &result {
            // The user has a folder of that name.
            Ok(Outcome::Refused(_)) => return false,
            Ok(_) => self.written.insert(name),
            Err(_) => self.failed.insert(name),
        };
        self.outcomes.push((name.into(), result));
        self.written.contains(name)
    }

    fn is_from_older_version(&self, name: &str) -> bool {
        self.installs.get(name).is_some_and(|install| self.installer.is_from_older_version(install))
    }
}

/// The skills that the records show to have been here, and that the user has since taken away.
fn removed_by_user(
    installer: &Installer,
    installs: &BTreeMap<String, Install>,
) -> BTreeSet<String> {
    let mut removed = BTreeSet::new();
    for (name, install) in installs {
        let was_whole = !install.record.is_empty() && !install.record.is_interrupted();
        if install.uninstalled || (was_whole && !installer.has_skill_md(name)) {
            removed.insert(name.clone());
        }
        // An older version may have kept no record of an uninstall, but it installed what was required.
        if was_whole && installer.is_from_older_version(install) {
            let gone =
                |other: &&String| !installs.contains_key(*other) && !installer.has_skill_md(other);
            removed.extend(install.requires.iter().filter(gone).cloned());
        }
    }
    removed
}
