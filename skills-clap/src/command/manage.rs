//! `install`, `update`, `status` and `uninstall`, in one skills directory.

use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;

use skills_core::declared::old_names;
use skills_runtime::__private::{
    agents_of, earlier_installs, for_agents, forget_agents, install_keeping, installed_with,
    remove_earlier_install, retire_after, update_all,
};
use skills_runtime::install::{Conflict, Installer, Outcome, Status};
use skills_runtime::{Client, Skill, Skills};
use skills_write::{Lock, real_path};

use super::folders::AgentFolder;
use super::results::{SkillResult, SkillResults};
use crate::program::{Program, with_required};
use crate::scope::reads;

/// One command, in one skills directory. An error with one skill does not stop the others.
pub(super) struct FolderManager<'a> {
    /// The skills that the user named. No name means all of them.
    pub names: &'a [String],
    /// The agents of `--agent`.
    pub named_agents: &'a [Client],
    pub program: &'a Program,
    pub embedded: &'a Skills,
    /// The embedded skills that the program offers, sorted by name.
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
        // One lock serves all the skills, since each new lock lists the whole folder again.
        let mut lock = None;
        for skill in chosen {
            let result = self.install_one(&mut lock, skill, downgrade.as_ref());
            results.push((skill.name().into(), result));
        }
        drop(lock);
        let written =
            results.iter().filter(|(_, result)| result.as_ref().is_ok_and(SkillResult::is_written));
        let written = written.map(|(name, _)| name.as_str()).collect();
        for (name, outcome) in
            retire_after(&self.forced_if_asked(), self.offered, &retired, &written)?
        {
            let result = outcome.map(|outcome| match outcome {
                Outcome::Refused(conflict) => SkillResult::RetiredButKept(conflict),
                outcome => SkillResult::Outcome(outcome),
            });
            results.push((name, result));
        }
        Ok(results)
    }

    /// `downgrade` is the refusal to give if a newer version of the tool has installed here.
    fn install_one(
        &self,
        lock: &mut Option<Lock>,
        skill: &Skill,
        downgrade: Option<&Outcome>,
    ) -> io::Result<SkillResult> {
        if self.is_linked(skill) {
            return Ok(SkillResult::Linked);
        }
        let name = skill.name();
        // `--force` does not reach a skill that is only required.
        let installer =
            if self.is_named(name) { self.forced_if_asked() } else { self.installer.clone() };
        // `universal` is an agent only if the user named it, and not if it stands in for none.
        let mut agents = self.folder.clients.clone();
        agents.retain(|client| *client != Client::Agents || self.named_agents.contains(client));
        let installer = for_agents(installer, &agents);
        // If the status cannot be read, installing reports why.
        let status = installer.status(skill).ok();
        if status == Some(Status::NotInstalled) {
            if !self.may_install(skill) {
                return Ok(SkillResult::ForUsersOnly(
                    self.folder.agents_exposing(skill, self.program),
                ));
            }
            // The newer version may have retired this skill.
            if let Some(refusal) = downgrade {
                return Ok(SkillResult::Outcome(refusal.clone()));
            }
        }
        let was_unrecorded_copy = status == Some(Status::Current) && !installer.has_record(name);
        let result = SkillResult::Outcome(install_keeping(&installer, lock, skill)?);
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
        let mut names = BTreeSet::from_iter(self.installed_names()?);
        let earlier = self.earlier_copies();
        if !self.folder.is_only_cleared {
            for skill in self.named_skills() {
                // Without a record, only a copy from the tool's old installer can be outdated.
                let is_earlier_copy = !names.contains(skill.name())
                    && matches!(self.installer.status(skill), Ok(Status::Outdated) | Err(_));
                if is_earlier_copy || earlier.iter().any(|name| name == skill.name()) {
                    names.insert(skill.name().into());
                }
            }
        }
        let to_update = Vec::from_iter(names.iter().cloned());
        let may_install = |skill: &Skill| self.may_install(skill);

        let mut results = SkillResults::new();
        for (name, outcome) in
            update_all(&self.forced_if_asked(), self.offered, &to_update, &may_install)?
        {
            names.remove(&name);
            let is_retired = self.find_offered(&name).is_none();
            let result = outcome.map(|outcome| match outcome {
                Outcome::Refused(conflict) if is_retired => SkillResult::RetiredButKept(conflict),
                outcome => SkillResult::Outcome(outcome),
            });
            results.push((name, result));
        }
        for name in names {
            let result = match self.find_offered(&name) {
                Some(skill) => self.status_of(skill),
                None => Ok(SkillResult::Retired),
            };
            results.push((name, result));
        }
        for name in earlier {
            if !is_listed(&results, &name) {
                results.push((name, Ok(SkillResult::EarlierCopy)));
            }
        }
        results.sort_by(|(a, _), (b, _)| a.cmp(b));
        Ok(results)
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

        let installer = for_agents(self.forced_if_asked(), self.named_agents);
        let other_readers = self.other_readers();
        let mut leaving = Vec::new();
        for name in to_remove {
            let mut agents = agents_of(&installer, std::slice::from_ref(&name));
            agents.retain(|agent| other_readers.contains(agent));
            if agents.is_empty() || !self.folder.path.join(&name).exists() {
                leaving.push(name);
            } else {
                let result =
                    forget_agents(&installer, &name).map(|()| SkillResult::KeptFor(agents));
                results.push((name, result));
            }
        }
        for (name, outcome) in installer.uninstall_all(self.offered.iter().copied(), &leaving)? {
            results.push((name, outcome.map(SkillResult::Outcome)));
        }
        Ok(results)
    }

    /// The agents that read this folder, and that `--agent` leaves out.
    fn other_readers(&self) -> Vec<Client> {
        let mut others = Vec::new();
        for (client, places) in self.folder.scope.unwrap_or_default().places() {
            let is_left_out = !self.named_agents.is_empty() && !self.named_agents.contains(&client);
            // Any agent may have been pointed to the folder of `--dir`.
            if is_left_out && (self.folder.scope.is_none() || reads(&places, &self.folder.path)) {
                others.push(client);
            }
        }
        others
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

    /// If the user named no skill, every skill counts as named. A new name stands for the old ones too.
    fn is_named(&self, name: &str) -> bool {
        let was_called = |skill: &Skill| old_names(skill.frontmatter()).contains(&name);
        let means =
            |named: &String| named == name || self.embedded.get(named).is_some_and(was_called);
        self.names.is_empty() || self.names.iter().any(means)
    }

    fn named_skills(&self) -> Vec<&'static Skill> {
        self.offered.iter().copied().filter(|skill| self.is_named(skill.name())).collect()
    }

    fn find_offered(&self, name: &str) -> Option<&'static Skill> {
        let index = self.offered.binary_search_by_key(&name, |skill| skill.name()).ok()?;
        Some(self.offered[index])
    }

    /// The named skills that the tool has a record of here. Those of the package's other binaries
    /// count only if the user gives their names.
    fn installed_names(&self) -> io::Result<Vec<String>> {
        let mut names = if self.names.is_empty() {
            installed_with(&self.installer, self.offered)?
        } else {
            self.installer.installed()?
        };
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

    /// A skill for users only must be named, if an agent here would offer it to its model.
    fn may_install(&self, skill: &Skill) -> bool {
        self.names.iter().any(|name| name == skill.name())
            || self.folder.agents_exposing(skill, self.program).is_empty()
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
