//! Keeps installed skills in step with the binary.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;

use skills_runtime::__private::{Outcomes, refresh_older};
use skills_runtime::install::{Installer, Outcome};
use skills_runtime::{Skill, Skills};
use skills_write::{Lock, real_path};

use crate::command::AgentFolder;
use crate::instructions::{FileResults, InstructionFiles};
use crate::program::Program;
use crate::scope::Scope;
use crate::terminal::note;

/// Updates each of `skills` that an older version of `program` installed, in this project or for
/// this user, unless it was edited. It installs what an updated skill now requires, removes the
/// skills that only the older version had, and follows `renamed-from`. It installs nothing that the
/// user has removed, or that `install` would skip. It goes by the version: `install` brings over a
/// change that was made within one.
///
/// Call it at every start: it reads one small file for each skill that is up to date, and never waits or
/// fails. It writes a line to standard error for each skill that it changed or could not update.
pub fn refresh(skills: &Skills, program: Program) {
    let tool = &program.name;
    let skills = match program.offered(skills) {
        Ok(skills) => skills,
        Err(error) => return note(&format!("{tool}: {error}")),
    };
    let refresh = Refresh { skills: &skills, program: &program };

    let mut foreseen = Vec::new();
    for folder in existing_folders() {
        let outcomes = refresh.run(&folder, &program.installer(&folder.path).dry_run());
        if outcomes.iter().any(|(_, result)| !matches!(result, Ok(Outcome::Refused(_)))) {
            foreseen.push((folder, outcomes));
        }
    }
    if foreseen.is_empty() {
        return;
    }
    // The blocks go first. Once the skills are up to date, nothing would tell the next run of them.
    let mut blocks = refresh.sync_blocks(&foreseen);
    let is_busy = |error: &std::io::Error| error.kind() == ErrorKind::WouldBlock;
    if blocks.values().any(|result| result.as_ref().is_err_and(is_busy)) {
        return;
    }

    let mut done = Vec::new();
    for (folder, _) in foreseen {
        let outcomes = refresh.run(&folder, &program.installer(&folder.path));
        refresh.tell(&folder, &outcomes);
        done.push((folder, outcomes));
    }
    blocks.extend(refresh.sync_blocks(&done));
    for (path, result) in blocks {
        let what = match result {
            Ok(outcome) => outcome.to_string(),
            Err(error) => format!("error: {error}"),
        };
        note(&format!("{tool}: its block in {}: {what}", path.display()));
    }
}

fn existing_folders() -> impl Iterator<Item = AgentFolder> {
    let mut folders = BTreeMap::new();
    for scope in Scope::BOTH {
        for dir in scope.all_dirs().into_iter().filter(|dir| dir.is_dir()) {
            folders.entry(dir.clone()).or_insert(AgentFolder::new(dir, Some(scope)));
        }
    }
    folders.into_values()
}

struct Refresh<'a> {
    skills: &'a [&'static Skill],
    program: &'a Program,
}

impl Refresh<'_> {
    fn run(&self, folder: &AgentFolder, installer: &Installer) -> Outcomes {
        let may_install = |skill: &Skill| folder.agents_exposing(skill, self.program).is_empty();
        refresh_older(installer, self.skills, &may_install).unwrap_or_else(|error| {
            let tool = &self.program.name;
            note(&format!(
                "{tool}: could not update the skills in {}: {error}",
                folder.path.display()
            ));
            Outcomes::new()
        })
    }

    fn tell(&self, folder: &AgentFolder, outcomes: &Outcomes) {
        let Program { name: tool, version, .. } = self.program;
        for (name, result) in outcomes {
            let place = format!("the skill `{name}` in {}", folder.path.display());
            note(&match result {
                Ok(Outcome::Unchanged | Outcome::Refused(_)) => continue,
                Ok(Outcome::Updated) => format!("{tool}: updated {place} to {version}"),
                Ok(Outcome::Installed) => format!("{tool}: installed {place}"),
                Ok(_) => format!("{tool}: removed {place}, which {version} does not have"),
                Err(error) => format!("{tool}: could not update {place}: {error}"),
            });
        }
    }

    fn sync_blocks(&self, folders: &[(AgentFolder, Outcomes)]) -> FileResults {
        let mut dirs = BTreeSet::new();
        let mut changes = BTreeMap::new();
        for (folder, outcomes) in folders {
            let dir = real_path(&folder.path);
            for (name, result) in outcomes {
                let is_there = match result {
                    Ok(Outcome::Installed) => true,
                    Ok(Outcome::Removed | Outcome::RemovedExceptAdditions) => false,
                    _ => continue,
                };
                changes.insert(dir.join(name), is_there);
            }
            dirs.insert(dir);
        }
        let files = InstructionFiles {
            program: self.program,
            skills: self.skills,
            adding_for: &[],
            dirs: &dirs,
            changes: &changes,
            is_uninstall: false,
            force: false,
            is_dry_run: false,
            lock: Lock::if_free,
        };
        files.sync()
    }
}
