//! `install`, `status` and `uninstall`, in one skills directory.

use std::io;

use skills_runtime::install::{Conflict, Installer, Outcome, Status};
use skills_runtime::{Skill, Skills};

use super::arguments::Task;
use super::results::Verdict;

/// The skills that `names` stands for: all of them if it is empty.
pub(super) fn chosen(task: Task, names: &[String], skills: &Skills) -> Vec<&'static Skill> {
    let required =
        names.iter().filter(|_| task == Task::Install).flat_map(|name| skills.with_required(name));
    let wanted: Vec<_> =
        required.map(Skill::name).chain(names.iter().map(String::as_str)).collect();
    skills.iter().filter(|skill| names.is_empty() || wanted.contains(&skill.name())).collect()
}

/// Does `task` for each skill. An error with one does not stop the others.
pub(super) fn perform(
    task: Task,
    names: &[String],
    skills: &Skills,
    installer: &Installer,
) -> io::Result<Vec<(String, io::Result<Verdict>)>> {
    let mut results = Vec::new();
    let is_whole_install = task == Task::Install && names.is_empty();
    let downgrade = is_whole_install.then(|| downgrade(skills, installer)).flatten();
    for skill in chosen(task, names, skills) {
        let result = match task {
            Task::Install => match (&downgrade, installer.status(skill)) {
                // The newer version may have retired it.
                (Some(refusal), Ok(Status::NotInstalled)) => Ok(Verdict::Outcome(refusal.clone())),
                _ => installer.install(skill).map(Verdict::Outcome),
            },
            Task::Status => installer.status(skill).map(Verdict::Status),
            Task::Uninstall if names.is_empty() && !is_ours(installer, skill)? => continue,
            Task::Uninstall => installer.uninstall_skill(skill).map(Verdict::Outcome),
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
    let mut outcomes = skills.iter().filter_map(|skill| trial.install(skill).ok());
    outcomes.find(|outcome| matches!(outcome, Outcome::Refused(Conflict::Newer(_))))
}

/// Whether `uninstall` without names is about `skill`. Even with force, it spares other tools' skills.
fn is_ours(installer: &Installer, skill: &Skill) -> io::Result<bool> {
    Ok(match installer.status(skill) {
        Ok(Status::NotInstalled) => installer.installed()?.iter().any(|name| name == skill.name()),
        Ok(Status::Conflict(Conflict::Foreign)) => false,
        Ok(Status::Current) => !installer.dir().join(skill.name()).is_symlink(),
        _ => true,
    })
}
