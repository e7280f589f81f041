//! `install`, `update`, `status` and `uninstall`, in one skills directory.

use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;

use skills_core::declared::old_names;
use skills_runtime::install::{Conflict, Installer, Outcome, Status};
use skills_runtime::{Client, Skill, Skills};
use skills_write::{Lock, real_path};

use super::arguments::{Options, Task};
use super::folders::Folder;
use super::results::{SkillResult, SkillResults, names_where};
use crate::program::{Program, with_required};
use crate::scope::{Scope, reads};

/// What the user asked for, and the program that they asked.
#[derive(Clone)]
pub(super) struct Request<'a> {
    pub task: Task,
    /// The skills that the user named. No name means all of them.
    pub names: &'a [String],
    pub options: Options,
    pub program: &'a Program,
    pub embedded: &'a Skills,
    /// The embedded skills that the program offers, sorted by name.
    pub offered: &'a [&'static Skill],
}

impl Request<'_> {
    pub fn scope(&self) -> Scope {
        self.options.scope.unwrap_or(self.program.default_scope)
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

    pub fn find_offered(&self, name: &str) -> Option<&'static Skill> {
        let index = self.offered.binary_search_by_key(&name, |skill| skill.name()).ok()?;
        Some(self.offered[index])
    }
}

/// One request, in one skills directory. An error with one skill does not stop the others.
pub(super) struct FolderManager<'a> {
    request: &'a Request<'a>,
    folder: &'a Folder,
    /// This installer is never forced, since `--force` does not reach every skill.
    installer: Installer,
    /// The real paths of all the skills directories that the command works in.
    all_dirs: &'a [PathBuf],
}

impl<'a> FolderManager<'a> {
    pub fn new(request: &'a Request, folder: &'a Folder, all_dirs: &'a [PathBuf]) -> Self {
        let mut installer = request.program.installer(&folder.path);
        if request.options.dry_run {
            installer = installer.dry_run();
        }
        Self { request, folder, installer, all_dirs }
    }

    pub fn run(&self) -> io::Result<SkillResults> {
        match self.request.task {
            Task::Install => self.install(),
            Task::Update => self.update(),
            Task::Status => self.status(),
            Task::Uninstall => self.uninstall(),
        }
    }

    fn install(&self) -> io::Result<SkillResults> {
        if self.folder.is_only_cleared {
            return Ok(SkillResults::new());
        }
        let Request { names, options, embedded, offered, .. } = self.request;
        let retired = self.retired_names()?;
        let means_all = names.is_empty();
        let chosen = if means_all { offered.to_vec() } else { with_required(embedded, names) };
        let downgrade = if means_all && !options.force { self.downgrade_refusal() } else { None };

        let mut results = SkillResults::new();
        // One lock serves all the skills, since each new lock lists the whole folder again.
        let mut lock = None;
        for skill in chosen {
            let result = self.install_one(&mut lock, skill, downgrade.as_ref());
            results.push((skill.name().into(), result));
        }
        drop(lock);
        let written = names_where(&results, SkillResult::is_written);
        for (name, outcome) in self.forced_if_asked().retire_after(offered, &retired, &written)? {
            results.push(self.result_of(name, outcome));
        }
        Ok(results)
    }

    fn result_of(
        &self,
        name: String,
        outcome: io::Result<Outcome>,
    ) -> (String, io::Result<SkillResult>) {
        let is_retired = self.request.find_offered(&name).is_none();
        let result = outcome.map(|outcome| match outcome {
            Outcome::Refused(conflict) if is_retired => SkillResult::RetiredButKept(conflict),
            outcome => SkillResult::Outcome(outcome),
        });
        (name, result)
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
        let installer = if self.request.is_named(name) {
            self.forced_if_asked()
        } else {
            self.installer.clone()
        };
        // `universal` is an agent only if the user named it, and not if it stands in for none.
        let mut agents = self.folder.clients.clone();
        if !self.request.options.agents.contains(&Client::Agents) {
            agents.retain(|client| *client != Client::Agents);
        }
        let installer = installer.with_agents(&agents);
        // If the status cannot be read, installing reports why.
        let status = installer.status(skill).ok();
        if status == Some(Status::NotInstalled) {
            if !self.may_install(skill) {
                let agents = self.folder.agents_exposing(skill, self.request.program);
                return Ok(SkillResult::ForUsersOnly(agents));
            }
            // It may be absent because the newer version retired it, and must then not come back.
            if let Some(refusal) = downgrade {
                return Ok(SkillResult::Outcome(refusal.clone()));
            }
        }
        let was_unrecorded_copy = status == Some(Status::Current) && !installer.has_record(name);
        let result = SkillResult::Outcome(installer.install_reusing_lock(lock, skill)?);
        // Installing adopts an identical copy only if the tool's old installer wrote it.
        if was_unrecorded_copy && !installer.has_record(name) {
            return Ok(SkillResult::OwnCopy(Box::new(result)));
        }
        Ok(result)
    }

    /// The refusal that installing meets, if a newer version has installed here.
    fn downgrade_refusal(&self) -> Option<Outcome> {
        let trial = self.installer.clone().dry_run();
        let installed = self.installer.installed().unwrap_or_default();
        let installing = self.request.offered.iter().map(|skill| trial.install(skill));
        let retiring = installed.iter().map(|name| trial.retire(name));
        let mut outcomes = installing.chain(retiring).filter_map(Result::ok);
        outcomes.find(|outcome| matches!(outcome, Outcome::Refused(Conflict::Newer(_))))
    }

    /// Updates what is installed, as `refresh` does, and also a skill that changed within one version.
    fn update(&self) -> io::Result<SkillResults> {
        let mut names = BTreeSet::from_iter(self.installed_names()?);
        let earlier = self.earlier_copies();
        if !self.folder.is_only_cleared {
            for skill in self.request.named_skills() {
                // Without a record, only a copy from the tool's old installer can be outdated.
                let is_earlier_copy = !names.contains(skill.name())
                    && matches!(self.installer.status(skill), Ok(Status::Outdated) | Err(_));
                if is_earlier_copy || earlier.contains(skill.name()) {
                    names.insert(skill.name().into());
                }
            }
        }
        let to_update = Vec::from_iter(names.iter().cloned());
        let may_install = |skill: &Skill| self.may_install(skill);

        let mut results = SkillResults::new();
        let installer = self.forced_if_asked();
        for (name, outcome) in
            installer.update_all(self.request.offered, &to_update, &may_install)?
        {
            names.remove(&name);
            results.push(self.result_of(name, outcome));
        }
        for name in names {
            let result = match self.request.find_offered(&name) {
                Some(skill) => self.status_of(skill),
                None => Ok(SkillResult::Retired),
            };
            results.push((name, result));
        }
        add_earlier_copies(&mut results, earlier);
        results.sort_by(|(a, _), (b, _)| a.cmp(b));
        Ok(results)
    }

    fn status(&self) -> io::Result<SkillResults> {
        let mut results = SkillResults::new();
        if !self.folder.is_only_cleared {
            for skill in self.request.named_skills() {
                results.push((skill.name().into(), self.status_of(skill)));
            }
        }
        for name in self.retired_names()? {
            results.push((name, Ok(SkillResult::Retired)));
        }
        add_earlier_copies(&mut results, self.earlier_copies());
        Ok(results)
    }

    fn status_of(&self, skill: &Skill) -> io::Result<SkillResult> {
        if self.is_linked(skill) {
            return Ok(SkillResult::Linked);
        }
        let status = self.installer.status(skill)?;
        let is_own_copy = status == Status::Current && !self.installer.has_record(skill.name());
        let result = SkillResult::Status(status);
        Ok(if is_own_copy { SkillResult::OwnCopy(Box::new(result)) } else { result })
    }

    fn uninstall(&self) -> io::Result<SkillResults> {
        let Request { names, options, offered, .. } = self.request;
        let earlier = self.earlier_copies();
        let mut results = self.remove_earlier_copies(&BTreeSet::new());
        let mut to_remove = Vec::new();
        for skill in self.request.named_skills() {
            let name = skill.name();
            if earlier.contains(name) {
                continue;
            }
            if self.is_linked(skill) {
                results.push((name.into(), Ok(SkillResult::Linked)));
            } else if !names.is_empty() || self.installer.has_record(name) {
                to_remove.push(name.to_owned());
            }
        }
        to_remove.extend(self.retired_names()?);

        let installer = self.forced_if_asked().with_agents(&options.agents);
        let other_readers = self.other_readers();
        let mut leaving = Vec::new();
        let lock = installer.lock()?;
        for name in to_remove {
            let installed_for = installer.agents_of(&name);
            let mut agents = other_readers.clone();
            agents.retain(|agent| installed_for.contains(agent.name()));
            if agents.is_empty() || !self.folder.path.join(&name).exists() {
                leaving.push(name);
            } else {
                let forgotten = installer.forget_agents(lock.as_ref(), &name);
                results.push((name, forgotten.map(|()| SkillResult::KeptFor(agents))));
            }
        }
        drop(lock);
        for (name, outcome) in installer.uninstall_all(offered.iter().copied(), &leaving)? {
            results.push((name, outcome.map(SkillResult::Outcome)));
        }
        Ok(results)
    }

    /// The agents that read this folder, and that `--agent` leaves out.
    fn other_readers(&self) -> Vec<Client> {
        let named = &self.request.options.agents;
        let mut others = Vec::new();
        for (client, places) in self.folder.scope.unwrap_or_default().places() {
            let is_left_out = !named.is_empty() && !named.contains(&client);
            // Any agent may have been pointed to the folder of `--dir`.
            if is_left_out && (self.folder.scope.is_none() || reads(&places, &self.folder.path)) {
                others.push(client);
            }
        }
        others
    }

    /// Removes the copies of the tool's old installer, except those whose names are in `kept`.
    pub fn remove_earlier_copies(&self, kept: &BTreeSet<&str>) -> SkillResults {
        let mut results = SkillResults::new();
        for name in self.earlier_copies() {
            if !kept.contains(name.as_str()) {
                let outcome = self.installer.remove_earlier_install(self.request.offered, &name);
                let result = outcome.map(|outcome| match outcome {
                    Outcome::Removed | Outcome::RemovedExceptAdditions => {
                        SkillResult::RemovedAndSaved
                    }
                    outcome => SkillResult::Outcome(outcome),
                });
                results.push((name, result));
            }
        }
        results
    }

    /// What the user should know is still here, if the command does not work in this folder.
    pub fn left_alone(&self) -> io::Result<SkillResults> {
        // `install` need not name a recorded copy, which is kept fresh. One from the old installer is not.
        let is_install = self.request.task == Task::Install;
        let mut names = if is_install { Vec::new() } else { self.installed_names()? };
        names.extend(self.earlier_copies());
        Ok(names.into_iter().map(|name| (name, Ok(SkillResult::Elsewhere))).collect())
    }

    /// The named skills that the tool has a record of here. Those of the package's other binaries
    /// count only if the user gives their names.
    fn installed_names(&self) -> io::Result<Vec<String>> {
        let mut names = if self.request.names.is_empty() {
            self.installer.installed_with(self.request.offered)?
        } else {
            self.installer.installed()?
        };
        names.retain(|name| self.request.is_named(name));
        Ok(names)
    }

    /// The named skills that are installed, and that this version no longer has.
    fn retired_names(&self) -> io::Result<Vec<String>> {
        let mut names = self.installed_names()?;
        names.retain(|name| self.request.find_offered(name).is_none());
        Ok(names)
    }

    /// The named copies that the tool's old installer made. A copy under another name may be of any
    /// skill, so it counts only when all the skills are meant.
    fn earlier_copies(&self) -> BTreeSet<String> {
        let means_all = self.request.named_skills().len() == self.request.offered.len();
        let mut names = BTreeSet::from_iter(self.installer.earlier_installs());
        names.retain(|name| means_all || self.request.is_named(name));
        names
    }

    /// A skill for users only must be named, if an agent here would offer it to its model.
    fn may_install(&self, skill: &Skill) -> bool {
        self.request.names.iter().any(|name| name == skill.name())
            || self.folder.agents_exposing(skill, self.request.program).is_empty()
    }

    fn forced_if_asked(&self) -> Installer {
        let installer = self.installer.clone();
        if self.request.options.force { installer.force() } else { installer }
    }

    /// Whether `skill` here is a link to its copy in another folder that the command works in.
    fn is_linked(&self, skill: &Skill) -> bool {
        let path = self.folder.path.join(skill.name());
        path.is_symlink()
            && self.all_dirs.iter().any(|dir| real_path(&path) == dir.join(skill.name()))
    }
}

/// Adds those of the `earlier` copies that have no result yet.
fn add_earlier_copies(results: &mut SkillResults, mut earlier: BTreeSet<String>) {
    for (name, _) in results.iter() {
        earlier.remove(name);
    }
    results.extend(earlier.into_iter().map(|name| (name, Ok(SkillResult::EarlierCopy))));
}
