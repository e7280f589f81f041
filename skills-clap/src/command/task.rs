//! Carries out `install`, `update`, `status` or `uninstall`, in all the folders that it concerns.

use std::collections::BTreeSet;
use std::io;

use skills_runtime::install::Outcome;
use skills_write::{Lock, real_path};

use super::arguments::Task;
use super::folders::{self, Folder};
use super::manage::{FolderManager, Request};
use super::results::{FolderResults, Report, SkillResult, names_where};
use super::show;
use crate::instructions::{FileResults, InstructionFiles};

impl Request<'_> {
    pub fn run(&self) -> io::Result<Report> {
        let mut chosen = match &self.options.dir {
            Some(dir) => vec![Folder::named(dir, &self.options.agents)],
            None => folders::choose(self.scope(), &self.options.agents, self.program)?,
        };
        let mut elsewhere = self.folders_elsewhere(&chosen);
        self.check_names(chosen.iter().chain(&elsewhere))?;
        // Looking and updating do no harm, so they cover both scopes unless the user chose one.
        if matches!(self.task, Task::Status | Task::Update) && self.options.scope.is_none() {
            chosen.append(&mut elsewhere);
        }

        let mut instruction_files = self.sync_blocks_ahead(&chosen)?;
        let mut folders = self.run_in(chosen)?;
        if self.task == Task::Install {
            self.remove_earlier_copies(&mut folders);
        }
        for (path, result) in self.sync_blocks(&folders) {
            let is_news = !matches!(result, Ok(Outcome::Unchanged));
            if is_news || !instruction_files.contains_key(&path) {
                instruction_files.insert(path, result);
            }
        }
        let mut left_elsewhere = Vec::new();
        for folder in elsewhere {
            let skills = FolderManager::new(self, &folder, &[]).left_alone()?;
            if !skills.is_empty() {
                left_elsewhere.push(FolderResults { folder, skills });
            }
        }

        // "Nothing is installed" would mislead while the other scope still has a copy.
        let shows_empty_folders = self.task != Task::Update && left_elsewhere.is_empty();
        folders.retain(|results| {
            let has_skills = !results.skills.is_empty();
            has_skills || (shows_empty_folders && !results.folder.is_only_cleared)
        });
        Ok(Report { folders, instruction_files, left_elsewhere })
    }

    /// The folders besides the `chosen` ones in which the same agents find something of the tool's.
    fn folders_elsewhere(&self, chosen: &[Folder]) -> Vec<Folder> {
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
            is_new && self.has_skills_in(folder)
        });
        others
    }

    /// Whether any version of the tool has put a skill in `folder`.
    fn has_skills_in(&self, folder: &Folder) -> bool {
        let installer = self.program.installer(&folder.path);
        installer.installed_with(self.offered).is_ok_and(|names| !names.is_empty())
            || !installer.earlier_installs().is_empty()
    }

    /// A skill that this version lacks can be named if it is installed, except to install it.
    fn check_names<'f>(&self, folders: impl Iterator<Item = &'f Folder>) -> io::Result<()> {
        let mut installed = BTreeSet::new();
        for folder in folders {
            let installer = self.program.installer(&folder.path);
            installed.extend(installer.installed().unwrap_or_default());
            installed.extend(installer.earlier_installs());
        }
        for name in self.names {
            if self.task == Task::Install || !installed.contains(name) {
                show::find(self.offered, name)?;
            }
        }
        Ok(())
    }

    fn run_in(&self, folders: Vec<Folder>) -> io::Result<Vec<FolderResults>> {
        let all_dirs: Vec<_> = folders.iter().map(|folder| real_path(&folder.path)).collect();
        let mut all_results = Vec::new();
        for folder in folders {
            let skills = FolderManager::new(self, &folder, &all_dirs).run()?;
            all_results.push(FolderResults { folder, skills });
        }
        Ok(all_results)
    }

    /// Removes the copies of the tool's old installer, but only once the new ones are in place.
    fn remove_earlier_copies(&self, folders: &mut [FolderResults]) {
        let mut skipped = BTreeSet::new();
        for results in folders.iter() {
            if results.has_error() || results.conflicts().next().is_some() {
                return;
            }
            let names = names_where(&results.skills, SkillResult::is_skipped);
            skipped.extend(names.into_iter().map(String::from));
        }
        for results in folders {
            let kept = results.names().chain(skipped.iter().map(String::as_str)).collect();
            let removed =
                FolderManager::new(self, &results.folder, &[]).remove_earlier_copies(&kept);
            results.skills.extend(removed);
        }
    }

    /// These tasks may remove the last skill. If one were killed before the block followed, no record
    /// would be left to tell the next run, so the block goes first.
    fn sync_blocks_ahead(&self, folders: &[Folder]) -> io::Result<FileResults> {
        if !matches!(self.task, Task::Update | Task::Uninstall) || self.options.dry_run {
            return Ok(FileResults::new());
        }
        let mut dry_run = self.clone();
        dry_run.options.dry_run = true;
        Ok(self.sync_blocks(&dry_run.run_in(folders.into())?))
    }

    /// Brings the blocks of `--agents-md` in step with what has happened in `folders`.
    fn sync_blocks(&self, folders: &[FolderResults]) -> FileResults {
        if self.task == Task::Status || self.options.dir.is_some() {
            return FileResults::new();
        }
        let mut files = InstructionFiles::new(self.program, self.offered);
        files.is_uninstall = self.task == Task::Uninstall;
        files.force = self.options.force;
        files.is_dry_run = self.options.dry_run;
        files.lock = |dir| Lock::wait(dir).map(Some);
        for FolderResults { folder, skills } in folders {
            let changed = names_where(skills, |result| result.is_written() || result.is_removed());
            if files.is_uninstall || !changed.is_empty() || self.has_skills_in(folder) {
                files.add_folder(&folder.path, skills, SkillResult::outcome);
            }
            if self.options.agents_md && !files.is_uninstall {
                let scope = folder.scope.unwrap_or_default();
                files.adding_for.extend(folder.clients.iter().map(|&client| (scope, client)));
            }
        }
        files.sync()
    }
}
