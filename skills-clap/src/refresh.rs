//! Keeps installed skills in step with the binary.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use skills_runtime::install::Outcome;
use skills_runtime::{Skill, Skills};
use skills_write::{Lock, real_path};

use crate::instructions::InstructionFiles;
use crate::program::Program;
use crate::scope::Scope;
use crate::terminal::note;

/// Updates each of `skills` that an older version of `program` installed, in this project or for
/// this user, unless it was edited. It installs what an updated skill now requires, and retires or
/// renames the skills that only the older version had. It goes by the version: `install` brings over
/// a change that was made within one.
///
/// Call it at every start: it reads one small file for each skill that is up to date, and never waits or
/// fails. It writes a line to standard error for each skill that it changed or could not update.
pub fn refresh(skills: &Skills, program: Program) {
    let tool = &program.name;
    let skills = match program.offered(skills) {
        Ok(skills) => skills,
        Err(error) => return note(&format!("{tool}: {error}")),
    };
    let dirs: BTreeSet<_> = Scope::BOTH.into_iter().flat_map(Scope::all_dirs).collect();
    let mut changed_dirs = BTreeSet::new();
    for dir in dirs.iter().filter(|dir| dir.is_dir()) {
        if refresh_dir(dir, &skills, &program) {
            changed_dirs.insert(real_path(dir));
        }
    }
    if !changed_dirs.is_empty() {
        refresh_blocks(&changed_dirs, &skills, &program);
    }
}

/// Returns whether it changed a skill in `dir`, or tried to.
fn refresh_dir(dir: &Path, skills: &[&Skill], program: &Program) -> bool {
    let Program { name: tool, version, .. } = program;
    let outcomes = match program.installer(dir).refresh_all(skills.iter().copied()) {
        Ok(outcomes) => outcomes,
        Err(error) => {
            note(&format!("{tool}: could not update the skills in {}: {error}", dir.display()));
            return false;
        }
    };
    for (name, result) in &outcomes {
        let place = format!("the skill `{name}` in {}", dir.display());
        note(&match result {
            Ok(Outcome::Updated) => format!("{tool}: updated {place} to {version}"),
            Ok(Outcome::Installed) => format!("{tool}: installed {place}"),
            Ok(_) => format!("{tool}: removed {place}, which {version} does not have"),
            Err(error) => format!("{tool}: could not update {place}: {error}"),
        });
    }
    !outcomes.is_empty()
}

/// A block of `--agents-md` names the skills, and one may have been renamed.
fn refresh_blocks(changed_dirs: &BTreeSet<PathBuf>, skills: &[&'static Skill], program: &Program) {
    let files = InstructionFiles {
        program,
        skills,
        adding_for: &[],
        changed_dirs,
        is_uninstall: false,
        force: false,
        would_be_there: None,
        lock: Lock::if_free,
    };
    for (path, result) in files.sync() {
        let what = match result {
            Ok(outcome) => outcome.to_string(),
            Err(error) => format!("error: {error}"),
        };
        note(&format!("{}: its block in {}: {what}", program.name, path.display()));
    }
}
