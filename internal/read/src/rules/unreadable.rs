use skills_core::spec::SKILL_MD;
use skills_core::text::quoted;

use super::define::{Report, rule};
use crate::diagnostic::SharedCause;
use crate::fs::EntryKind;
use crate::load::{Cause, Problem};

rule! {
    /// A file or folder cannot be read: an I/O error, a link that leads nowhere, a pipe or a
    /// device, or a name that is not UTF-8.
    ///
    /// The skill would ship without it. Fix it, or leave it out with `exclude`. If you allow this
    /// rule, an unreadable resource is left out, and an unreadable `SKILL.md` is still an error.
    /// Outside the skills, a dead link counts only where it could have led to one.
    ///
    /// This is reported:
    ///
    /// ```text
    /// skills/notes/guide.md -> ../old/guide.md     a link to a deleted file
    /// ```
    "unreadable", Deny;
    Problem(check)
}

fn check(problem: &Problem, report: &mut Report) {
    const REPLACE: &str = "remove it, or put a file in its place";
    let (message, help) = match &problem.cause {
        Cause::Io(error) => (
            format!("cannot be read: {error}"),
            "check its permissions, or leave it out with `exclude`",
        ),
        Cause::DanglingLink { target, error } => (
            format!(
                "the link to {} cannot be resolved: {error}",
                quoted(&target.to_string_lossy())
            ),
            "point the link at something that exists, or remove it",
        ),
        Cause::NameNotUnicode => ("this name is not UTF-8".into(), "rename it"),
        Cause::MissingRoot => ("this path does not exist".into(), "create it, or correct the path"),
        Cause::NoMatch => (
            "this glob matches no folder or Markdown file".into(),
            "add one, or correct the glob; `*` is a part of one name, and `**/` is any folders",
        ),
        Cause::SharedFolder => {
            ("`shared` takes files, and this is a folder".into(), "list each file in it")
        }
        Cause::NotAFile(EntryKind::Folder) => {
            ("this is a folder, not a regular file".into(), REPLACE)
        }
        Cause::NotAFile(_) => {
            ("this is a pipe, a socket or a device, not a regular file".into(), REPLACE)
        }
        _ => return,
    };
    let shared_cause = among_dead_links(problem, report);
    report.problem(problem, message).help(help).shared_cause = shared_cause;
}

/// What to say if many skills are dead links, as in a folder that mirrors skills which have moved.
fn among_dead_links(problem: &Problem, report: &Report) -> Option<SharedCause> {
    let link = problem.location.path();
    if !matches!(problem.cause, Cause::DanglingLink { .. }) || !link.ends_with(SKILL_MD) {
        return None;
    }
    let home = link.parent()?.parent()?;
    let setting = report.exclusion(home);
    Some(SharedCause::of_folder(
        format!("in {} have a {SKILL_MD} that is a link to nothing", quoted(&report.shown(home))),
        format!("correct the links, or leave out the whole folder with {setting}"),
    ))
}
