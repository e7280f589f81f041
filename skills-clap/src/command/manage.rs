//! `install`, `update`, `status` and `uninstall`, in one skills directory.

use std::io;
use std::path::PathBuf;

use skills_runtime::__private::{earlier_installs, remove_earlier_install};
use skills_runtime::install::{Conflict, Installer, Outcome, Status};
use skills_runtime::{Skill, Skills};
use skills_write::real_path;

use super::folders::AgentFolder;
use super::results::{SkillResult, SkillResults};
use crate::program::with_required;

/// One command, in one skills directory. An error with one skill does not stop the others.
pub(super) struct FolderManager<'a> {
    /// The skills that the user named. No name means all of them.
    pub names: &'a [String],
    pub embedded: &'a Skills,
    /// The embedded skills that the program offers.
    pub offered: &'a [&'static Skill],
    /// This installer is never forced, since `force` does not reach every skill.
    pub installer: Installer,
    pub force: bool,
    pub folder: &'a AgentFolder,
    /// The real paths of all the skills directories that the command works in.
    pub all_dirs: &'a [PathBuf],
}

impl FolderManager<'_> {
    pub fn install(&self) -> io::Result<SkillResults> {
        if self.folder.is_only_cleared {
            return Ok(SkillResults::new());
        }
        let retired = self.retired_names()?;
        let means_all = self.names.is_empty();
        let chosen =
            if means_all { self.offered.into() } else { with_required(self.embedded, self.names) };
        let downgrade = if means_all && !self.force { self.downgrade_refusal() } else { None };

        let mut results = SkillResults::new();
        for skill in chosen {
            results.push((skill.name().into(), self.install_one(skill, downgrade.as_ref())));
        }
        let installer = self.forced_if_asked();
        for (name, outcome) in installer.retire_all(self.offered.iter().copied(), &retired)? {
            let result = outcome.map(|outcome| match outcome {
                Outcome::Refused(conflict) => SkillResult::RetiredButKept(conflict),
                outcome => SkillResult::Outcome(outcome),
            });
            results.push((name, result));
        }
        Ok(results)
    }

    /// `downgrade` is the refusal to give if a newer version of the tool has installed here.
    fn install_one(&self, skill: &Skill, downgrade: Option<&Outcome>) -> io::Result<SkillResult> {
        if self.is_linked(skill) {
            return Ok(SkillResult::Linked);
        }
        let name = skill.name();
        // `--force` does not reach a skill that is only required.
        let installer =
            if self.is_named(name) { self.forced_if_asked() } else { self.installer.clone() };
        // If the status cannot be read, installing reports why.
        let status = installer.status(skill).ok();
        if status == Some(Status::NotInstalled) {
            if self.must_be_asked_for(skill) {
                return Ok(SkillResult::ForUsersOnly(self.folder.agents_exposing(skill)));
            }
            // The newer version may have retired this skill.
            if let Some(refusal) = downgrade {
                return Ok(SkillResult::Outcome(refusal.clone()));
            }
        }
        let was_unrecorded_copy = status == Some(Status::Current) && !installer.has_record(name);
        let result = SkillResult::Outcome(installer.install(skill)?);
        // Installing adopts an identical copy only if the tool's old installer wrote it.
        if was_unrecorded_copy {
            return Ok(self.marked_if_own_copy(skill, result));
        }
        Ok(result)
    }

    /// The refusal that installing meets, if a newer version has installed here.
    fn downgrade_refusal(&self) -> Option<Outcome> {
        let trial = self.installer.clone().dry_run();
        let installed = self.installer.installed().unwrap_or_default();
        let installing = self.offered.iter().map(|skill| trial.install(skill));
        let retiring = installed.iter().map(|name| trial.retire(name));
        let mut outcomes = installing.chain(retiring).filter_map(Result::ok);
        outcomes.find(|outcome| matches!(outcome, Outcome::Refused(Conflict::Newer(_))))
    }

    /// Updates what is installed, as `refresh` does, and also a skill that changed within one version.
    pub fn update(&self) -> io::Result<SkillResults> {
        let mut results = SkillResults::new();
        if self.names.is_empty() {
            for (name, outcome) in self.installer.refresh_all(self.offered.iter().copied())? {
                results.push((name, outcome.map(SkillResult::Outcome)));
            }
        }
        let mut remaining = self.installed_names()?;
        remaining.retain(|name| !is_listed(&results, name));
        for name in remaining {
            let result = match self.find_offered(&name) {
                Some(skill) => self.update_one(skill, &mut results),
                None => Ok(SkillResult::Retired),
            };
            results.push((name, result));
        }
        for name in self.earlier_copies() {
            results.push((name, Ok(SkillResult::EarlierCopy)));
        }
        results.sort_by(|(a, _), (b, _)| a.cmp(b));
        Ok(results)
    }

    /// Updates `skill`. It also installs what the skill now requires, and adds that to `results`.
    fn update_one(&self, skill: &Skill, results: &mut SkillResults) -> io::Result<SkillResult> {
        let outcome = self.forced_if_asked().install(skill)?;
        if outcome == Outcome::Updated {
            // The first is the skill itself.
            for required in &self.embedded.with_required(skill.name())[1..] {
                // In a dry run, one that is listed as installed already is still not there.
                let is_missing = self.installer.status(required)? == Status::NotInstalled
                    && !is_listed(results, required.name());
                if is_missing && !self.must_be_asked_for(required) {
                    let result = self.installer.install(required).map(SkillResult::Outcome);
                    results.push((required.name().into(), result));
                }
            }
        }
        Ok(SkillResult::Outcome(outcome))
    }

    pub fn status(&self) -> io::Result<SkillResults> {
        let mut results = SkillResults::new();
        if !self.folder.is_only_cleared {
            for skill in self.named_skills() {
                results.push((skill.name().into(), self.status_of(skill)));
            }
        }
        for name in self.retired_names()? {
            results.push((name, Ok(SkillResult::Retired)));
        }
        for name in self.earlier_copies() {
            if !is_listed(&results, &name) {
                results.push((name, Ok(SkillResult::EarlierCopy)));
            }
        }
        Ok(results)
    }

    fn status_of(&self, skill: &Skill) -> io::Result<SkillResult> {
        if self.is_linked(skill) {
            return Ok(SkillResult::Linked);
        }
        match self.installer.status(skill)? {
            Status::Current => {
                Ok(self.marked_if_own_copy(skill, SkillResult::Status(Status::Current)))
            }
            status => Ok(SkillResult::Status(status)),
        }
    }

    pub fn uninstall(&self) -> io::Result<SkillResults> {
        let mut results = self.remove_earlier_copies(&[]);
        let mut to_remove = Vec::new();
        for skill in self.named_skills() {
            let name = skill.name();
            if is_listed(&results, name) {
                continue;
            }
            if self.is_linked(skill) {
                results.push((name.into(), Ok(SkillResult::Linked)));
            } else if !self.names.is_empty() || self.installer.has_record(name) {
                to_remove.push(name.to_owned());
            }
        }
        to_remove.extend(self.retired_names()?);
        let installer = self.forced_if_asked();
        for (name, outcome) in installer.uninstall_all(self.offered.iter().copied(), &to_remove)? {
            results.push((name, outcome.map(SkillResult::Outcome)));
        }
        Ok(results)
    }

    /// Removes the copies of the tool's old installer, except those whose names are in `kept`.
    pub fn remove_earlier_copies(&self, kept: &[&str]) -> SkillResults {
        let mut results = SkillResults::new();
        for name in self.earlier_copies() {
            if !kept.contains(&name.as_str()) {
                let result = self.remove_earlier_copy(&name);
                results.push((name, result));
            }
        }
        results
    }

    fn remove_earlier_copy(&self, name: &str) -> io::Result<SkillResult> {
        let outcome = remove_earlier_install(&self.installer, self.offered, name)?;
        let is_removed = matches!(outcome, Outcome::Removed | Outcome::RemovedExceptAdditions);
        if is_removed {
            return Ok(SkillResult::RemovedAndSaved);
        }
        Ok(SkillResult::Outcome(outcome))
    }

    /// Lists what the tool has put here, for a folder that the command does not work in.
    pub fn left_alone(&self) -> io::Result<SkillResults> {
        let mut names = self.installed_names()?;
        names.extend(self.earlier_copies());
        Ok(names.into_iter().map(|name| (name, Ok(SkillResult::Elsewhere))).collect())
    }

    /// If the user named no skill, every skill counts as named.
    fn is_named(&self, name: &str) -> bool {
        self.names.is_empty() || self.names.iter().any(|named| named == name)
    }

    fn named_skills(&self) -> Vec<&'static Skill> {
        self.offered.iter().copied().filter(|skill| self.is_named(skill.name())).collect()
    }

    fn find_offered(&self, name: &str) -> Option<&'static Skill> {
        self.offered.iter().copied().find(|skill| skill.name() == name)
    }

    /// The named skills that the tool has a record of here.
    fn installed_names(&self) -> io::Result<Vec<String>> {
        let mut names = self.installer.installed()?;
        names.retain(|name| self.is_named(name));
        Ok(names)
    }

    /// The named skills that are installed, and that this version no longer has.
    fn retired_names(&self) -> io::Result<Vec<String>> {
        let mut names = self.installed_names()?;
        names.retain(|name| self.find_offered(name).is_none());
        Ok(names)
    }

    /// The named copies that the tool's old installer made. A copy under another name may be of any
    /// skill, so it counts only when all the skills are meant.
    fn earlier_copies(&self) -> Vec<String> {
        let means_all = self.named_skills().len() == self.offered.len();
        let mut names = earlier_installs(&self.installer);
        names.retain(|name| means_all || self.is_named(name));
        names
    }

    /// Whether an agent here would offer `skill` to its model, and the user has not named it.
    fn must_be_asked_for(&self, skill: &Skill) -> bool {
        let is_exposed = !self.folder.agents_exposing(skill).is_empty();
        is_exposed && !self.names.iter().any(|name| name == skill.name())
    }

    fn forced_if_asked(&self) -> Installer {
        let installer = self.installer.clone();
        if self.force { installer.force() } else { installer }
    }

    /// Whether `skill` here is a link to its copy in another folder that the command works in.
    fn is_linked(&self, skill: &Skill) -> bool {
        let path = self.installer.dir().join(skill.name());
        path.is_symlink()
            && self.all_dirs.iter().any(|dir| real_path(&path) == dir.join(skill.name()))
    }

    /// `result` is about a skill that is up to date. Without a record, that is the user's own copy.
    fn marked_if_own_copy(&self, skill: &Skill, result: SkillResult) -> SkillResult {
        if self.installer.has_record(skill.name()) {
            result
        } else {
            SkillResult::OwnCopy(Box::new(result))
        }
    }
}

fn is_listed(results: &SkillResults, name: &str) -> bool {
    results.iter().any(|(listed, _)| listed == name)
}
