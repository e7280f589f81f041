//! Keeps installed skills in step with the binary.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use skills_runtime::__private::Outcomes;
use skills_runtime::install::{Installer, Outcome};
use skills_runtime::{Skill, Skills};

use crate::command::Folder;
use crate::instructions::{FileResults, InstructionFiles};
use crate::program::Program;
use crate::scope::{Scope, dirs_read};
use crate::terminal::{message, note};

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

    let mut planned = Vec::new();
    for folder in existing_folders() {
        let installer = program.installer(&folder.path).dry_run();
        let outcomes = refresh_folder(&program, &skills, &folder, &installer);
        if outcomes.iter().any(|(_, result)| !matches!(result, Ok(Outcome::Refused(_)))) {
            planned.push((folder, outcomes));
        }
    }
    if planned.is_empty() {
        return;
    }
    // The blocks go first. Once the skills are up to date, nothing would tell the next run of them.
    let mut blocks = sync_blocks(&program, &skills, &planned);
    let is_busy = |error: &io::Error| error.kind() == io::ErrorKind::WouldBlock;
    if blocks.values().any(|result| result.as_ref().is_err_and(is_busy)) {
        return;
    }

    let mut done = Vec::new();
    for (folder, _) in planned {
        let outcomes = refresh_folder(&program, &skills, &folder, &program.installer(&folder.path));
        print_changes(&program, &folder, &outcomes);
        done.push((folder, outcomes));
    }
    blocks.extend(sync_blocks(&program, &skills, &done));
    for (path, result) in blocks {
        note(&format!("{tool}: its block in {}: {}", path.display(), message(&result)));
    }
}

/// Every skills directory that exists and that some agent reads.
fn existing_folders() -> impl Iterator<Item = Folder> {
    let mut folders = BTreeMap::new();
    for scope in Scope::BOTH {
        let places = scope.places();
        let dirs: BTreeSet<_> = places.iter().flat_map(|(_, places)| dirs_read(places)).collect();
        for dir in dirs.into_iter().filter(|dir| dir.is_dir()) {
            folders.entry(dir.to_owned()).or_insert(Folder::new(dir.into(), Some(scope)));
        }
    }
    folders.into_values()
}

fn refresh_folder(
    program: &Program,
    skills: &[&Skill],
    folder: &Folder,
    installer: &Installer,
) -> Outcomes {
    let may_install = |skill: &Skill| folder.agents_exposing(skill, program).is_empty();
    installer.refresh_older(skills, &may_install).unwrap_or_else(|error| {
        let dir = folder.path.display();
        note(&format!("{}: could not update the skills in {dir}: {error}", program.name));
        Outcomes::new()
    })
}

fn print_changes(program: &Program, folder: &Folder, outcomes: &Outcomes) {
    let Program { name: tool, version, .. } = program;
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

fn sync_blocks(
    program: &Program,
    skills: &[&Skill],
    folders: &[(Folder, Outcomes)],
) -> FileResults {
    let mut files = InstructionFiles::new(program, skills);
    for (folder, outcomes) in folders {
        files.add_folder(&folder.path, outcomes, |outcome| Some(outcome));
    }
    files.sync()
}
