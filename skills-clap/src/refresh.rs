//! Keeps installed skills in step with the binary.

use std::collections::BTreeSet;

use skills_runtime::install::Outcome;
use skills_runtime::{Client, Skills, project_root};

use crate::program::Program;
use crate::terminal::note;

/// Updates each of `skills` that an older version of `program` installed, in this project or for
/// this user, unless it was edited. It installs and removes nothing, and
/// goes by the version: `install` brings over a change that was made within one.
///
/// Call it at every start: it reads one small file for each skill that is up to date, and never waits or
/// fails. It writes a line to standard error for each skill that it updated or could not update.
pub fn refresh(skills: &Skills, program: Program) {
    let root = project_root(".");
    let dirs =
        Client::all().flat_map(|client| [Some(client.project_dir(&root)), client.user_dir()]);
    let Program { name: tool, version, .. } = &program;
    for dir in dirs.flatten().collect::<BTreeSet<_>>().iter().filter(|dir| dir.is_dir()) {
        let installer = program.installer(dir);
        for skill in skills {
            let place = || format!("the skill `{}` in {}", skill.name(), dir.display());
            match installer.refresh(skill) {
                Ok(Outcome::Unchanged) => {}
                Ok(_) => note(&format!("{tool}: updated {} to {version}", place())),
                Err(error) => note(&format!("{tool}: could not update {}: {error}", place())),
            }
        }
    }
}
