//! Carries out `install`, `update`, `status` or `uninstall`, in all the folders that it concerns.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use skills_runtime::__private::{earlier_installs, installed_with};
use skills_runtime::install::Outcome;
use skills_runtime::{Client, Skill, Skills};
use skills_write::{Lock, real_path};

use super::arguments::{SkillsOptions, Task};
use super::folders::{self, AgentFolder};
use super::manage::FolderManager;
use super::results::{FolderResults, SkillResult, TaskReport};
use super::show;
use crate::instructions::{FileResults, InstructionFiles};
use crate::program::Program;
use crate::scope::Scope;

pub(super) struct TaskRunner<'a> {
    pub task: Task,
    /// The skills that the user named. No name means all of them.
    pub names: &'a [String],
    pub embedded: &'a Skills,
    /// The embedded skills that the program offers.
    pub offered: &'a [&'static Skill],
    pub program: &'a Program,
    pub options: &'a SkillsOptions,
}

impl TaskRunner<'_> {
    pub fn scope(&self) -> Scope {
        self.options.scope.unwrap_or(self.program.default_scope)
    }

    pub fn run(&self) -> io::Result<TaskReport> {
        let chosen = self.chosen_folders()?;
        let elsewhere = self.folders_elsewhere(&chosen);
        self.check_names(chosen.iter().chain(&elsewhere))?;
        let (to_work_in, to_mention) = if self.covers_both_scopes() {
            (chosen.into_iter().chain(elsewhere).collect(), Vec::new())
        } else {
            (chosen, elsewhere)
        };

        let mut instruction_files = self.sync_blocks_ahead(&to_work_in)?;
        let mut folders = self.run_in(to_work_in)?;
        if self.task == Task::Install {
            self.remove_earlier_copies(&mut folders);
        }
        for (path, result) in self.sync_blocks(&folders) {
            let is_news = !matches!(result, Ok(Outcome::Unchanged));
            if is_news || !instruction_files.contains_key(&path) {
                instruction_files.insert(path, result);
            }
        }
        let left_elsewhere = self.left_in(to_mention)?;

        // To say that a folder has nothing would mislead while a copy stays elsewhere.
        let shows_empty_folders = self.task != Task::Update && left_elsewhere.is_empty();
        folders.retain(|results| {
            let has_skills = !results.skills.is_empty();
            has_skills || (shows_empty_folders && !results.folder.is_only_cleared)
        });
        Ok(TaskReport { folders, instruction_files, left_elsewhere })
    }

    fn chosen_folders(&self) -> io::Result<Vec<AgentFolder>> {
        let agents = &self.options.agents;
        match &self.options.dir {
            Some(dir) => Ok(vec![AgentFolder::named(dir, agents)]),
            None => folders::choose(self.scope(), agents, self.program),
        }
    }

    /// The folders besides the `chosen` ones in which the same agents find something of the tool's.
    fn folders_elsewhere(&self, chosen: &[AgentFolder]) -> Vec<AgentFolder> {
        if self.options.dir.is_some() {
            return Vec::new();
        }
        let agents = &self.options.agents;
        // With no home directory, nothing is installed there.
        let mut others =
            folders::choose(self.scope().other(), agents, self.program).unwrap_or_default();
        others.extend(folders::also_read_by(agents));
        let mut seen: BTreeSet<_> = chosen.iter().map(|folder| real_path(&folder.path)).collect();
        others.retain(|folder| {
            let is_new = seen.insert(real_path(&folder.path));
            is_new && !self.names_in(folder).is_empty()
        });
        others
    }

    /// The skills that any version of the tool has put in `folder`.
    fn names_in(&self, folder: &AgentFolder) -> Vec<String> {
        let installer = self.program.installer(&folder.path);
        let mut names = installed_with(&installer, self.offered).unwrap_or_default();
        names.extend(earlier_installs(&installer));
        names
    }

    /// A skill that this version lacks can be named if it is installed, except to install it.
    fn check_names<'f>(&self, folders: impl Iterator<Item = &'f AgentFolder>) -> io::Result<()> {
        let mut installed = Vec::new();
        for folder in folders {
            let installer = self.program.installer(&folder.path);
            installed.extend(installer.installed().unwrap_or_default());
            installed.extend(earlier_installs(&installer));
        }
        for name in self.names {
            if self.task == Task::Install || !installed.contains(name) {
                show::find(self.offered, name)?;
            }
        }
        Ok(())
    }

    /// Looking and updating do no harm, so they cover both scopes unless the user chose one.
    fn covers_both_scopes(&self) -> bool {
        matches!(self.task, Task::Status | Task::Update) && self.options.scope.is_none()
    }

    fn run_in(&self, folders: Vec<AgentFolder>) -> io::Result<Vec<FolderResults>> {
        let all_dirs: Vec<_> = folders.iter().map(|folder| real_path(&folder.path)).collect();
        let mut all_results = Vec::new();
        for folder in folders {
            let manager = FolderManager { all_dirs: &all_dirs, ..self.manager(&folder) };
            let skills = match self.task {
                Task::Install => manager.install()?,
                Task::Update => manager.update()?,
                Task::Status => manager.status()?,
                Task::Uninstall => manager.uninstall()?,
            };
            all_results.push(FolderResults { folder, skills });
        }
        Ok(all_results)
    }

    /// Removes the copies of the tool's old installer, but only once the new ones are in place.
    fn remove_earlier_copies(&self, folders: &mut [FolderResults]) {
        if folders.iter().any(|results| results.has_error() || results.has_conflict()) {
            return;
        }
        let mut skipped = Vec::new();
        for skill in self.offered {
            if folders.iter().any(|results| results.has(skill.name(), SkillResult::is_skipped)) {
                skipped.push(skill.name());
            }
        }
        for results in folders {
            let mut kept = skipped.clone();
            kept.extend(results.names());
            let removed = self.manager(&results.folder).remove_earlier_copies(&kept);
            results.skills.extend(removed);
        }
    }

    /// What the user should know is still in `folders`, where the command did not work.
    fn left_in(&self, folders: Vec<AgentFolder>) -> io::Result<Vec<FolderResults>> {
        let mut left = Vec::new();
        for folder in folders {
            let mut skills = self.manager(&folder).left_alone()?;
            if self.task == Task::Install {
                // A recorded copy is kept fresh, and one from the old installer is not.
                let earlier = earlier_installs(&self.program.installer(&folder.path));
                skills.retain(|(name, _)| earlier.contains(name));
            }
            if !skills.is_empty() {
                left.push(FolderResults { folder, skills });
            }
        }
        Ok(left)
    }

    fn manager<'m>(&'m self, folder: &'m AgentFolder) -> FolderManager<'m> {
        let installer = self.program.installer(&folder.path);
        FolderManager {
            names: self.names,
            named_agents: &self.options.agents,
            program: self.program,
            embedded: self.embedded,
            offered: self.offered,
            installer: if self.options.dry_run { installer.dry_run() } else { installer },
            force: self.options.force,
            folder,
            all_dirs: &[],
        }
    }

    /// These tasks may remove the last skill. If one were killed before the block followed, no record
    /// would be left to tell the next run, so the block goes first.
    fn sync_blocks_ahead(&self, folders: &[AgentFolder]) -> io::Result<FileResults> {
        if !matches!(self.task, Task::Update | Task::Uninstall) || self.options.dry_run {
            return Ok(FileResults::new());
        }
        let options = &SkillsOptions { dry_run: true, ..self.options.clone() };
        Ok(self.sync_blocks(&TaskRunner { options, ..*self }.run_in(folders.into())?))
    }

    /// Brings the blocks of `--agents-md` in step with what has happened in `folders`.
    fn sync_blocks(&self, folders: &[FolderResults]) -> FileResults {
        if self.task == Task::Status || self.options.dir.is_some() {
            return FileResults::new();
        }
        let mut dirs = BTreeSet::new();
        let mut changes = BTreeMap::new();
        for results in folders {
            let dir = real_path(&results.folder.path);
            for (name, result) in &results.skills {
                let Ok(result) = result else { continue };
                if result.is_written() || result.is_removed() {
                    changes.insert(dir.join(name), result.is_written());
                }
            }
            let has_skills = !self.names_in(&results.folder).is_empty();
            let has_changed = changes.keys().any(|skill| skill.starts_with(&dir));
            if self.task == Task::Uninstall || has_skills || has_changed {
                dirs.insert(dir);
            }
        }
        let files = InstructionFiles {
            program: self.program,
            skills: self.offered,
            adding_for: &self.agents_getting_blocks(folders),
            dirs: &dirs,
            changes: &changes,
            is_uninstall: self.task == Task::Uninstall,
            force: self.options.force,
            is_dry_run: self.options.dry_run,
            lock: |dir| Lock::wait(dir).map(Some),
        };
        files.sync()
    }

    fn agents_getting_blocks(&self, folders: &[FolderResults]) -> Vec<(Scope, Client)> {
        if !self.options.agents_md || self.task == Task::Uninstall {
            return Vec::new();
        }
        let mut agents = Vec::new();
        for FolderResults { folder, .. } in folders {
            for &client in &folder.clients {
                agents.push((folder.scope.unwrap_or_default(), client));
            }
        }
        agents
    }
}
