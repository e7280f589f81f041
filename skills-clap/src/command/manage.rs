//! `install`, `status` and `uninstall`, in one skills directory.

use std::io;
use std::path::PathBuf;

use skills_runtime::install::{Conflict, Installer, Outcome, Status};
use skills_runtime::{Skill, Skills};

use super::arguments::Task;
use super::folders::real;
use super::results::Verdict;

/// The skills that `names` stands for: all of them if it is empty.
pub(super) fn chosen(task: Task, names: &[String], skills: &Skills) -> Vec<&'static Skill> {
    let required =
        names.iter().filter(|_| task == Task::Install).flat_map(|name| skills.with_required(name));
    let wanted: Vec<_> =
        required.map(Skill::name).chain(names.iter().map(String::as_str)).collect();
    skills.iter().filter(|skill| names.is_empty() || wanted.contains(&skill.name())).collect()
}

/// Does `task` for each skill. An error with one does not stop the others. `folders` are the real
/// paths of all the skills directories that the command works in.
pub(super) fn perform(
    task: Task,
    names: &[String],
    skills: &Skills,
    installer: &Installer,
    folders: &[PathBuf],
) -> io::Result<Vec<(String, io::Result<Verdict>)>> {
    let mut results = Vec::new();
    let is_whole_install = task == Task::Install && names.is_empty();
    let downgrade = is_whole_install.then(|| downgrade(skills, installer)).flatten();
    for skill in chosen(task, names, skills) {
        let place = installer.dir().join(skill.name());
        let is_linked = place.is_symlink()
            && folders.iter().any(|folder| real(&place) == folder.join(skill.name()));
        let result = match task {
            _ if is_linked => Ok(Verdict::Linked),
            Task::Install => match (&downgrade, installer.status(skill)) {
                // The newer version may have retired it.
                (Some(refusal), Ok(Status::NotInstalled)) => Ok(Verdict::Outcome(refusal.clone())),
                _ => installer.install(skill).map(Verdict::Outcome),
            },
            Task::Status => installer.status(skill).map(Verdict::Status),
            Task::Uninstall if names.is_empty() && !installer.has_record(skill.name()) => continue,
            Task::Uninstall => installer.uninstall(skill.name()).map(Verdict::Outcome),
        };
        results.push((skill.name().to_owned(), result));
    }
    let is_retired =
        |name: &String| skills.get(name).is_none() && (names.is_empty() || names.contains(name));
    for name in installer.installed()?.into_iter().filter(is_retired) {
        let result = match task {
            Task::Install => installer.retire(&name).map(|outcome| match outcome {
                Outcome::Refused(conflict) => Verdict::Kept(conflict),
                outcome => Verdict::Outcome(outcome),
            }),
            Task::Status => Ok(Verdict::NotShipped),
            Task::Uninstall => installer.uninstall(&name).map(Verdict::Outcome),
        };
        results.push((name, result));
    }
    Ok(results)
}

/// The refusal that installing meets, if a newer version has installed here.
fn downgrade(skills: &Skills, installer: &Installer) -> Option<Outcome> {
    let trial = installer.clone().dry_run();
    let own = skills.iter().map(|skill| trial.install(skill));
    let others = installer.installed().into_iter().flatten().map(|name| trial.retire(&name));
    own.chain(others)
        .flatten()
        .find(|outcome| matches!(outcome, Outcome::Refused(Conflict::Newer(_))))
}
