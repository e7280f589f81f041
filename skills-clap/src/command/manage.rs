//! `install`, `update`, `status` and `uninstall`, in one skills directory.

use std::io;
use std::path::PathBuf;

use skills_runtime::__private::{earlier_installs, remove_earlier_install};
use skills_runtime::install::{Conflict, Installer, Outcome, Status};
use skills_runtime::{Skill, Skills};
use skills_write::real_path;

use super::folders::Folder;
use super::results::{Results, Verdict};
use crate::program::with_required;

/// One command, in one skills directory. An error with one skill does not stop the others.
pub(super) struct Manager<'a> {
    pub names: &'a [String],
    pub embedded: &'a Skills,
    /// Those that are offered.
    pub skills: &'a [&'static Skill],
    /// It is not forced.
    pub installer: Installer,
    pub force: bool,
    pub folder: &'a Folder,
    /// The real paths of all the skills directories that the command works in.
    pub folders: &'a [PathBuf],
}

impl Manager<'_> {
    /// The skills that were named, or all if none was.
    fn named(&self) -> Vec<&'static Skill> {
        self.skills.iter().copied().filter(|skill| self.is_named(skill.name())).collect()
    }

    /// The names of the installed skills that this version does not have.
    fn unshipped(&self) -> io::Result<Vec<String>> {
        let mut names = self.installer.installed()?;
        names.retain(|name| !self.is_shipped(name) && self.is_named(name));
        Ok(names)
    }

    fn is_shipped(&self, name: &str) -> bool {
        self.skills.iter().any(|skill| skill.name() == name)
    }

    /// The tool's old installer's copies that the command is about. One under another name may be
    /// of any skill, so it counts only when all are meant.
    fn earlier_copies(&self) -> Vec<String> {
        let means_all = self.named().len() == self.skills.len();
        let mut names = earlier_installs(&self.installer);
        names.retain(|name| means_all || self.is_named(name));
        names
    }

    /// Removes those whose names are not among `kept`.
    pub fn remove_earlier_copies(&self, kept: &[String]) -> Results {
        let mut names = self.earlier_copies();
        names.retain(|name| !kept.contains(name));
        let remove = |name: String| {
            let result = remove_earlier_install(&self.installer, self.skills, &name);
            let verdict = result.map(|outcome| match outcome {
                Outcome::Removed | Outcome::RemovedExceptAdditions if !self.is_shipped(&name) => {
                    Verdict::RemovedAndSaved
                }
                outcome => Verdict::Outcome(outcome),
            });
            (name, verdict)
        };
        names.into_iter().map(remove).collect()
    }

    /// What of the tool's is here, in a folder that the command does not work in.
    pub fn left_alone(&self) -> io::Result<Results> {
        let mut names = self.installer.installed()?;
        names.retain(|name| self.is_named(name));
        names.extend(self.earlier_copies());
        Ok(names.into_iter().map(|name| (name, Ok(Verdict::OutOfReach))).collect())
    }

    /// Updates what is installed, as `refresh` does, and also a skill that changed within one version.
    pub fn update(&self) -> io::Result<Results> {
        let mut results = Results::new();
        if self.names.is_empty() {
            let outcomes = self.installer.refresh_all(self.skills.iter().copied())?;
            results.extend(
                outcomes.into_iter().map(|(name, result)| (name, result.map(Verdict::Outcome))),
            );
        }
        let mut names = self.installer.installed()?;
        names.retain(|name| self.is_named(name) && results.iter().all(|(done, _)| done != name));
        for name in names {
            let result = match self.skills.iter().find(|skill| skill.name() == name) {
                Some(skill) => self.update_one(skill, &mut results),
                None => Ok(Verdict::NotShipped),
            };
            results.push((name, result));
        }
        results
            .extend(self.earlier_copies().into_iter().map(|name| (name, Ok(Verdict::EarlierCopy))));
        results.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(results)
    }

    /// Adds to `results` each skill that it now requires, and that had to be installed.
    fn update_one(&self, skill: &Skill, results: &mut Results) -> io::Result<Verdict> {
        let outcome = self.forced_if_asked().install(skill)?;
        if outcome == Outcome::Updated {
            for required in &self.embedded.with_required(skill.name())[1..] {
                if self.installer.status(required)? == Status::NotInstalled
                    && !self.must_be_asked_for(required)
                {
                    let result = self.installer.install(required).map(Verdict::Outcome);
                    results.push((required.name().into(), result));
                }
            }
        }
        Ok(Verdict::Outcome(outcome))
    }

    pub fn install(&self) -> io::Result<Results> {
        if self.folder.is_only_cleared {
            return Ok(Results::new());
        }
        let unshipped = &self.unshipped()?;
        let chosen = if self.names.is_empty() {
            self.named()
        } else {
            with_required(self.embedded, self.names)
        };
        let downgrade = if self.names.is_empty() && !self.force { self.downgrade() } else { None };
        let mut results = Results::new();
        for skill in chosen {
            let installer = self.installer_for(skill.name());
            let result = match (&downgrade, installer.status(skill)) {
                _ if self.is_linked(skill) => Ok(Verdict::Linked),
                (_, Ok(Status::NotInstalled)) if self.must_be_asked_for(skill) => {
                    Ok(Verdict::ForUsersOnly(self.folder.exposing(skill)))
                }
                (_, Ok(Status::Current)) if !installer.has_record(skill.name()) => installer
                    .install(skill)
                    .map(|outcome| self.or_own_copy(skill, Verdict::Outcome(outcome))),
                // The newer version may have retired it.
                (Some(refusal), Ok(Status::NotInstalled)) => Ok(Verdict::Outcome(refusal.clone())),
                _ => installer.install(skill).map(Verdict::Outcome),
            };
            results.push((skill.name().into(), result));
        }
        for (name, result) in
            self.forced_if_asked().retire_all(self.skills.iter().copied(), unshipped)?
        {
            let verdict = result.map(|outcome| match outcome {
                Outcome::Refused(conflict) => Verdict::Kept(conflict),
                outcome => Verdict::Outcome(outcome),
            });
            results.push((name, verdict));
        }
        Ok(results)
    }

    pub fn status(&self) -> io::Result<Results> {
        let mut results = Results::new();
        let chosen = if self.folder.is_only_cleared { Vec::new() } else { self.named() };
        for skill in chosen {
            let result = match self.installer.status(skill) {
                _ if self.is_linked(skill) => Ok(Verdict::Linked),
                Ok(Status::Current) => {
                    Ok(self.or_own_copy(skill, Verdict::Status(Status::Current)))
                }
                status => status.map(Verdict::Status),
            };
            results.push((skill.name().into(), result));
        }
        results.extend(self.unshipped()?.into_iter().map(|name| (name, Ok(Verdict::NotShipped))));
        for name in self.earlier_copies() {
            if results.iter().all(|(listed, _)| *listed != name) {
                results.push((name, Ok(Verdict::EarlierCopy)));
            }
        }
        Ok(results)
    }

    pub fn uninstall(&self) -> io::Result<Results> {
        let mut results = self.remove_earlier_copies(&[]);
        let mut names = Vec::new();
        for skill in self.named() {
            if results.iter().any(|(removed, _)| removed == skill.name()) {
                continue;
            } else if self.is_linked(skill) {
                results.push((skill.name().into(), Ok(Verdict::Linked)));
            } else if !self.names.is_empty() || self.installer.has_record(skill.name()) {
                names.push(skill.name().to_owned());
            }
        }
        names.extend(self.unshipped()?);
        for (name, result) in
            self.forced_if_asked().uninstall_all(self.skills.iter().copied(), &names)?
        {
            results.push((name, result.map(Verdict::Outcome)));
        }
        Ok(results)
    }

    fn is_named(&self, name: &str) -> bool {
        self.names.is_empty() || self.names.iter().any(|named| named == name)
    }

    /// Whether an agent here would offer `skill` to its model, and the user has not named it.
    fn must_be_asked_for(&self, skill: &Skill) -> bool {
        !self.folder.exposing(skill).is_empty()
            && !self.names.iter().any(|name| name == skill.name())
    }

    /// `--force` does not reach a skill that is only required.
    fn installer_for(&self, name: &str) -> Installer {
        if self.is_named(name) { self.forced_if_asked() } else { self.installer.clone() }
    }

    fn forced_if_asked(&self) -> Installer {
        let installer = self.installer.clone();
        if self.force { installer.force() } else { installer }
    }

    fn is_linked(&self, skill: &Skill) -> bool {
        let place = self.installer.dir().join(skill.name());
        place.is_symlink()
            && self.folders.iter().any(|folder| real_path(&place) == folder.join(skill.name()))
    }

    /// `verdict`, which is about a skill that is up to date, unless that is a copy of the user's.
    fn or_own_copy(&self, skill: &Skill, verdict: Verdict) -> Verdict {
        if self.installer.has_record(skill.name()) {
            verdict
        } else {
            Verdict::OwnCopy(Box::new(verdict))
        }
    }

    /// The refusal that installing meets, if a newer version has installed here.
    fn downgrade(&self) -> Option<Outcome> {
        let trial = self.installer.clone().dry_run();
        let own = self.skills.iter().map(|skill| trial.install(skill));
        let installed = self.installer.installed().into_iter().flatten();
        let others = installed.map(|name| trial.retire(&name));
        own.chain(others)
            .flatten()
            .find(|outcome| matches!(outcome, Outcome::Refused(Conflict::Newer(_))))
    }
}
