//! `install`, `status` and `uninstall`, in one skills directory.

use std::io;
use std::path::PathBuf;

use skills_runtime::install::{Conflict, Installer, Outcome, Status};
use skills_runtime::{Skill, Skills};
use skills_write::real_path;

use super::arguments::Task;
use super::folders::Folder;
use super::results::Verdict;

/// The skills that `names` stands for: all of them if it is empty.
pub(super) fn chosen(task: Task, names: &[String], skills: &Skills) -> Vec<&'static Skill> {
    let required =
        names.iter().filter(|_| task == Task::Install).flat_map(|name| skills.with_required(name));
    let wanted: Vec<_> =
        required.map(Skill::name).chain(names.iter().map(String::as_str)).collect();
    skills.iter().filter(|skill| names.is_empty() || wanted.contains(&skill.name())).collect()
}

type Results = Vec<(String, io::Result<Verdict>)>;

/// One command, in one skills directory. An error with one skill does not stop the others.
pub(super) struct Manager<'a> {
    pub names: &'a [String],
    pub skills: &'a Skills,
    /// It is not forced.
    pub installer: &'a Installer,
    pub force: bool,
    pub folder: &'a Folder,
    /// The real paths of all the skills directories that the command works in.
    pub folders: &'a [PathBuf],
}

impl Manager<'_> {
    pub fn perform(&self, task: Task) -> io::Result<Results> {
        let mut unshipped = self.installer.installed()?;
        unshipped.retain(|name| self.skills.get(name).is_none() && self.is_named(name));
        let chosen = chosen(task, self.names, self.skills);
        match task {
            Task::Install => self.install(&chosen, &unshipped),
            Task::Status => Ok(self.status(&chosen, unshipped)),
            Task::Uninstall => self.uninstall(&chosen, unshipped),
        }
    }

    fn install(&self, chosen: &[&Skill], unshipped: &[String]) -> io::Result<Results> {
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
        for (name, result) in self.forced_if_asked().retire_all(self.skills, unshipped)? {
            let verdict = result.map(|outcome| match outcome {
                Outcome::Refused(conflict) => Verdict::Kept(conflict),
                outcome => Verdict::Outcome(outcome),
            });
            results.push((name, verdict));
        }
        Ok(results)
    }

    fn status(&self, chosen: &[&Skill], unshipped: Vec<String>) -> Results {
        let mut results = Results::new();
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
        results.extend(unshipped.into_iter().map(|name| (name, Ok(Verdict::NotShipped))));
        results
    }

    fn uninstall(&self, chosen: &[&Skill], unshipped: Vec<String>) -> io::Result<Results> {
        let (mut results, mut names) = (Results::new(), Vec::new());
        for skill in chosen {
            if self.is_linked(skill) {
                results.push((skill.name().into(), Ok(Verdict::Linked)));
            } else if !self.names.is_empty() || self.installer.has_record(skill.name()) {
                names.push(skill.name().to_owned());
            }
        }
        names.extend(unshipped);
        for (name, result) in self.forced_if_asked().uninstall_all(self.skills, &names)? {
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
