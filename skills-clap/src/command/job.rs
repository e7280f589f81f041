//! Carries out `install`, `update`, `status` or `uninstall`, in all the folders that it concerns.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use skills_runtime::__private::earlier_installs;
use skills_runtime::{Client, Skill, Skills};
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

        // An old copy goes only once the new ones are in place.
        let is_clean = all.iter().all(|own| !own.has_error() && own.conflicts().next().is_none());
        if self.task == Task::Install && is_clean {
            for FolderResults { folder, skills } in &mut all {
                let mut removed = self.manager(folder, &real).remove_earlier_copies(skills);
                skills.append(&mut removed);
            }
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
        Ok(Report { folders: all, instruction_files, left_in_other_scope: left })
    }

    /// The folders to work in, and those of the other scope that have something of the tool's.
    fn folders(&self) -> io::Result<(Vec<Folder>, Vec<Folder>)> {
        let agents = &self.options.agents;
        if let Some(dir) = &self.options.dir {
            return Ok((vec![Folder::named(dir, agents)], Vec::new()));
        }
        let own = folders::choose(self.scope(), agents, self.program)?;
        // With no home directory, nothing is installed there.
        let mut other =
            folders::choose(self.scope().other(), agents, self.program).unwrap_or_default();
        other.retain(|folder| {
            let is_own = own.iter().any(|own| real_path(&own.path) == real_path(&folder.path));
            !is_own && !self.names_in(folder).is_empty()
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

    /// What the user should know is still in `folder`, which is in the other scope.
    fn left_in(&self, folder: &Folder) -> io::Result<Results> {
        let mut left = self.manager(folder, &[]).left_in_other_scope(self.scope().other())?;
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
        let mut adding_for = Vec::<Client>::new();
        let mut would_be_there = BTreeMap::new();
        for results in all {
            if self.options.agents_md && self.task == Task::Install {
                adding_for.extend(&results.folder.clients);
            }
            for (name, _) in &results.skills {
                let place = real_path(&results.folder.path).join(name);
                if results.has(name, "installed") || results.has(name, "updated") {
                    would_be_there.insert(place, true);
                } else if results.has(name, "removed") {
                    would_be_there.insert(place, false);
                }
            }
        }
        let sync = |scope| {
            let files = InstructionFiles {
                program: self.program,
                skills: self.skills,
                scope,
                adding_for: &adding_for,
                counts_own_copies: self.task != Task::Uninstall,
                force: self.options.force,
                would_be_there: self.options.dry_run.then_some(&would_be_there),
                lock: |dir| Lock::wait(dir).map(Some),
            };
            files.sync()
        };
        let scopes =
            if self.covers_both_scopes() { Scope::BOTH.into() } else { vec![self.scope()] };
        scopes.into_iter().flat_map(sync).collect()
    }
}
