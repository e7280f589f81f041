//! Keeps installed skills in step with the binary.

use std::collections::BTreeSet;

use skills_runtime::install::Outcome;
use skills_runtime::{Client, Skills, project_root};

use crate::program::Program;
use crate::terminal::note;

/// Updates each of `skills` that an older version of `program` installed, in this project or for
/// this user, unless it was edited. It installs what an updated skill now requires, and retires or
/// renames the skills that only the older version had. It goes by the version: `install` brings over
/// a change that was made within one.
///
/// Call it at every start: it reads one small file for each skill that is up to date, and never waits or
/// fails. It writes a line to standard error for each skill that it changed or could not update.
pub fn refresh(skills: &Skills, program: Program) {
    let root = project_root(".");
    let dirs =
        Client::all().flat_map(|client| [Some(client.project_dir(&root)), client.user_dir()]);
    let Program { name: tool, version, .. } = &program;
    for dir in dirs.flatten().collect::<BTreeSet<_>>().iter().filter(|dir| dir.is_dir()) {
        let outcomes = program.installer(dir).refresh_all(skills).unwrap_or_else(|error| {
            note(&format!("{tool}: could not update the skills in {}: {error}", dir.display()));
            Vec::new()
        });
        for (name, result) in outcomes {
            let place = format!("the skill `{name}` in {}", dir.display());
            note(&match result {
                Ok(Outcome::Updated) => format!("{tool}: updated {place} to {version}"),
                Ok(Outcome::Installed) => format!("{tool}: installed {place}"),
                Ok(_) => format!("{tool}: removed {place}, which {version} does not have"),
                Err(error) => format!("{tool}: could not update {place}: {error}"),
            });
        }
    }
}
