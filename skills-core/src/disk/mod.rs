//! Reads skills from folders.

mod discover;
mod list;
mod read;

use std::path::{Path, PathBuf};

use crate::collection::{Collection, Outcome};
use crate::diagnostic::Diagnostic;
use crate::examine::examine;
use crate::report::{Options, Report};
use crate::rules::UNREADABLE;
use crate::skill::Skill;
use crate::{parallel, rules};
pub(crate) use read::read;

const SKILLS_PER_THREAD: usize = 16;

/// The skills that were found under some folders, and not yet read.
pub struct Search<'a> {
    options: &'a Options,
    roots: Vec<PathBuf>,
    found: discover::Discovery,
}

impl<'a> Search<'a> {
    /// Looks under `roots`. Each is a parent folder, a skill's folder or a `SKILL.md`.
    pub fn new(roots: &[PathBuf], options: &'a Options) -> Self {
        Self { options, roots: roots.to_vec(), found: discover::discover(roots, options) }
    }

    /// How many skills were found.
    pub fn count(&self) -> usize {
        self.found.skills.len()
    }

    /// Reads and checks every skill. Only what `keep` returns stays in memory.
    pub fn load<T: Send>(self, keep: impl Fn(Skill) -> T + Sync) -> Collection<T> {
        let Self { options, roots, found } = self;
        let outcomes = parallel::map(&found.skills, SKILLS_PER_THREAD, |located| {
            let mut report = Report::new(options, Some(&located.folder));
            let bundle = list::gather(located, &found.roots[located.root], &mut report);
            let skill = bundle.and_then(|bundle| examine(bundle, &mut report));
            Outcome::new(skill, report, &keep)
        });
        let mut diagnostics = found.diagnostics;
        let mut report = Report::new(options, None);
        if outcomes.is_empty() && !diagnostics.iter().any(|found| found.blocking) {
            roots
                .iter()
                .for_each(|root| report.push(rules::no_skills(root, found.missing.contains(root))));
        } else {
            for root in &found.missing {
                report.push(
                    Diagnostic::new(&UNREADABLE, root, "this folder does not exist").blocking(),
                );
            }
        }
        diagnostics.extend(report.finish());
        Collection::new(outcomes, diagnostics, options)
    }
}

/// A folder that was asked for, with the skills directory that it is or lies in.
struct Root {
    skills_dir: PathBuf,
    resolved_skills_dir: PathBuf,
}

impl Root {
    fn excludes(&self, path: &Path, options: &Options) -> bool {
        options.settings.exclude.matches(path, &[&self.skills_dir, options.settings.package_dir()])
    }
}

fn unreadable(path: &Path, error: &std::io::Error) -> Diagnostic {
    match std::fs::read_link(path) {
        Ok(target) if std::fs::metadata(path).is_err() => {
            let target = crate::diagnostic::quoted(&target.to_string_lossy());
            Diagnostic::new(
                &UNREADABLE,
                path,
                format!("the link to {target} cannot be resolved: {error}"),
            )
            .help("point the link at something that exists, or remove it")
        }
        _ => Diagnostic::new(&UNREADABLE, path, format!("cannot be read: {error}"))
            .help("check its permissions, or leave it out with `exclude`"),
    }
}

fn not_unicode(path: &Path) -> Diagnostic {
    Diagnostic::new(&UNREADABLE, path, "this name is not UTF-8").help("rename it")
}
