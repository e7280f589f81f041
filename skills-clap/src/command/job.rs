//! Carries out `install`, `update`, `status` or `uninstall`, in all the folders that it concerns.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::PathBuf;

use skills_runtime::__private::earlier_installs;
use skills_runtime::{Skill, Skills};
use skills_write::{Lock, real_path};

use super::arguments::{Options, Task};
use super::folders::{self, Folder};
use super::manage::Manager;
use super::results::{FolderResults, Report, Results};
use super::show;
use crate::instructions::{FileResult, InstructionFiles};
use crate::program::Program;
use crate::scope::Scope;

pub(super) struct Job<'a> {
    pub task: Task,
    pub names: &'a [String],
    pub embedded: &'a Skills,
    /// Those that are offered.
    pub skills: &'a [&'static Skill],
    pub program: &'a Program,
    pub options: &'a Options,
}

impl Job<'_> {
    pub fn scope(&self) -> Scope {
        self.options.scope.unwrap_or(self.program.default_scope)
    }

    /// Looking and updating do no harm, so they cover both scopes unless the user chose one.
    fn covers_both_scopes(&self) -> bool {
        matches!(self.task, Task::Status | Task::Update) && self.options.scope.is_none()
    }

    pub fn run(&self) -> io::Result<Report> {
        let (mut folders, mut elsewhere) = self.folders()?;
        self.check_names(folders.iter().chain(&elsewhere))?;
        if self.covers_both_scopes() {
            folders.append(&mut elsewhere);
        }
        let real: Vec<_> = folders.iter().map(|folder| real_path(&folder.path)).collect();
        let mut all = Vec::new();
        for folder in folders {
            let manager = self.manager(&folder, &real);
            let skills = match self.task {
                Task::Install => manager.install(),
                Task::Update => manager.update(),
                Task::Status => manager.status(),
                Task::Uninstall => manager.uninstall(),
            };
            all.push(FolderResults { skills: skills?, folder });
        }

        if self.task == Task::Install {
            self.remove_earlier_copies(&mut all);
        }
        let instruction_files = self.sync_blocks(&all);

        let mut left = Vec::new();
        for folder in elsewhere {
            let skills = self.left_in(&folder)?;
            left.extend((!skills.is_empty()).then_some(FolderResults { folder, skills }));
        }
        if self.task == Task::Update || !left.is_empty() {
            all.retain(|own| !own.skills.is_empty());
        }
        all.retain(|own| !(own.folder.is_only_cleared && own.skills.is_empty()));
        Ok(Report { folders: all, instruction_files, left_elsewhere: left })
    }

    /// An old copy goes only once the new ones are in place.
    fn remove_earlier_copies(&self, all: &mut [FolderResults]) {
        if all.iter().any(|own| own.has_error() || own.conflicts().next().is_some()) {
            return;
        }
        let names = self.skills.iter().map(|skill| skill.name().to_owned());
        let skipped: Vec<_> =
            names.filter(|name| all.iter().any(|own| own.has(name, "skipped"))).collect();
        for FolderResults { folder, skills } in all {
            let mut kept = skipped.clone();
            kept.extend(skills.iter().map(|(name, _)| name.clone()));
            skills.extend(self.manager(folder, &[]).remove_earlier_copies(&kept));
        }
    }

    /// The folders to work in, and the others in which the same agents find something of the tool's.
    fn folders(&self) -> io::Result<(Vec<Folder>, Vec<Folder>)> {
        let agents = &self.options.agents;
        if let Some(dir) = &self.options.dir {
            return Ok((vec![Folder::named(dir, agents)], Vec::new()));
        }
        let own = folders::choose(self.scope(), agents, self.program)?;
        // With no home directory, nothing is installed there.
        let mut other =
            folders::choose(self.scope().other(), agents, self.program).unwrap_or_default();
        other.extend(folders::also_read_by(agents));
        let mut seen: BTreeSet<_> = own.iter().map(|folder| real_path(&folder.path)).collect();
        other.retain(|folder| {
            seen.insert(real_path(&folder.path)) && !self.names_in(folder).is_empty()
        });
        Ok((own, other))
    }

    /// What any version of the tool has put in `folder`.
    fn names_in(&self, folder: &Folder) -> Vec<String> {
        let installer = self.program.installer(&folder.path);
        [installer.installed().unwrap_or_default(), earlier_installs(&installer)].concat()
    }

    /// A skill that this version lacks can be named if it is installed, except to install it.
    fn check_names<'f>(&self, folders: impl Iterator<Item = &'f Folder>) -> io::Result<()> {
        let installed: Vec<_> = folders.flat_map(|folder| self.names_in(folder)).collect();
        for name in self.names {
            if self.task == Task::Install || !installed.contains(name) {
                show::find(self.skills, name)?;
            }
        }
        Ok(())
    }

    /// What the user should know is still in `folder`, where the command did not work.
    fn left_in(&self, folder: &Folder) -> io::Result<Results> {
        let mut left = self.manager(folder, &[]).left_alone()?;
        if self.task == Task::Install {
            // A recorded copy is kept fresh, and one from the old installer is not.
            let earlier = earlier_installs(&self.program.installer(&folder.path));
            left.retain(|(name, _)| earlier.contains(name));
        }
        Ok(left)
    }

    fn manager<'m>(&'m self, folder: &'m Folder, folders: &'m [PathBuf]) -> Manager<'m> {
        let installer = self.program.installer(&folder.path);
        Manager {
            names: self.names,
            embedded: self.embedded,
            skills: self.skills,
            installer: if self.options.dry_run { installer.dry_run() } else { installer },
            force: self.options.force,
            folder,
            folders,
        }
    }

    fn sync_blocks(&self, all: &[FolderResults]) -> Vec<FileResult> {
        if self.task == Task::Status || self.options.dir.is_some() {
            return Vec::new();
        }
        let mut adding_for = Vec::new();
        let mut changed_dirs = BTreeSet::new();
        let mut would_be_there = BTreeMap::new();
        for results @ FolderResults { folder, skills } in all {
            let dir = real_path(&folder.path);
            if self.task == Task::Uninstall {
                changed_dirs.insert(dir.clone());
            } else if self.options.agents_md {
                let scope = folder.scope.unwrap_or_default();
                adding_for.extend(folder.clients.iter().map(|&client| (scope, client)));
            }
            for (name, _) in skills {
                let is_written = results.has(name, "installed") || results.has(name, "updated");
                if is_written || results.has(name, "removed") {
                    would_be_there.insert(dir.join(name), is_written);
                    changed_dirs.insert(dir.clone());
                }
            }
        }
        let files = InstructionFiles {
            program: self.program,
            skills: self.skills,
            adding_for: &adding_for,
            changed_dirs: &changed_dirs,
            is_uninstall: self.task == Task::Uninstall,
            force: self.options.force,
            would_be_there: self.options.dry_run.then_some(&would_be_there),
            lock: |dir| Lock::wait(dir).map(Some),
        };
        files.sync()
    }
}
