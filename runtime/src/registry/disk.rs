//! Loading skills from disk.

use std::path::{Path, PathBuf};
use std::sync::PoisonError;

use skills_core::disk::Search;
use skills_core::{Options, rules};

use super::Registry;
use crate::{Client, LoadError, LoadReport, Origin, Skill, Strictness};

/// The weaker first: where both hold a skill, the one in `.agents` wins.
const CLIENTS: [Client; 2] = [Client::Claude, Client::Agents];

/// Whether the user trusts a project. Its skills are instructions, from whoever wrote the project.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trust {
    /// Load its skills.
    Trusted,
    /// Load none, and report any skills directory that it has.
    Untrusted,
}

/// Somewhere on disk to [load](Registry::load) skills from.
#[derive(Clone, Debug)]
#[must_use]
pub struct Source {
    dirs: Vec<PathBuf>,
    origin: Origin,
    trust: Trust,
    strictness: Strictness,
}

impl Source {
    /// One skill's folder or `SKILL.md`, or a parent folder of skills.
    pub fn dir(path: impl AsRef<Path>) -> Self {
        Self::new([path.as_ref().into()], Origin::Directory)
    }

    /// The current user's `.agents/skills` and `.claude/skills`. Neither has to exist.
    pub fn user() -> Self {
        Self::new(CLIENTS.into_iter().filter_map(Client::user_dir), Origin::User)
    }

    /// As [`user`](Self::user), for the user whose home directory is `home`.
    pub fn user_in(home: impl AsRef<Path>) -> Self {
        Self::new(CLIENTS.map(|client| client.project_dir(&home)), Origin::User)
    }

    /// `.agents/skills` and `.claude/skills` in the project at `root`. Neither has to exist.
    pub fn project(root: impl AsRef<Path>, trust: Trust) -> Self {
        Self {
            trust,
            ..Self::new(CLIENTS.map(|client| client.project_dir(&root)), Origin::Project)
        }
    }

    /// Refuses to load or reload while any finding would fail a build.
    pub fn strict(self) -> Self {
        Self { strictness: Strictness::Strict, ..self }
    }

    fn new(dirs: impl IntoIterator<Item = PathBuf>, origin: Origin) -> Self {
        // Absolute, so that a reload does not depend on the working directory.
        let dirs = dirs.into_iter().map(|dir| std::path::absolute(&dir).unwrap_or(dir)).collect();
        Self { dirs, origin, trust: Trust::Trusted, strictness: Strictness::Lenient }
    }

    fn rank(&self) -> u8 {
        match self.origin {
            Origin::Project => 2,
            Origin::User => 1,
            _ => 0,
        }
    }

    fn read(&self) -> Result<(Vec<Skill>, LoadReport), LoadError> {
        if self.trust == Trust::Untrusted {
            let untrusted = self.dirs.iter().filter(|dir| dir.exists()).cloned().collect();
            return Ok((Vec::new(), LoadReport { untrusted, ..LoadReport::default() }));
        }
        let options = Options::default();
        let (mut skills, mut diagnostics) = (Vec::<(PathBuf, Skill)>::new(), Vec::new());
        let same = |a: &PathBuf, b: &PathBuf| {
            a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
        };
        // One client's directory is often a link to the other's, or holds links to its skills.
        for (index, dir) in self.dirs.iter().enumerate() {
            if self.dirs[index + 1..].iter().any(|later| same(dir, later)) {
                continue;
            }
            let keep = |skill: skills_core::skill::Skill| {
                (skill.place.resolved_dir.clone(), Skill::from_checked(skill, self.origin))
            };
            let found = Search::new(std::slice::from_ref(dir), &options).load(keep);
            let again: std::collections::HashSet<_> =
                found.skills.iter().map(|(dir, _)| dir).collect();
            skills.retain(|(dir, _)| !again.contains(dir));
            skills.extend(found.skills);
            diagnostics.extend(found.diagnostics);
        }
        diagnostics
            .retain(|found| self.origin == Origin::Directory || found.rule != &rules::NO_SKILLS);
        let report = LoadReport::new(diagnostics).accept(self.strictness)?;
        Ok((skills.into_iter().map(|(_, skill)| skill).collect(), report))
    }
}

impl Registry {
    /// Loads the skills in `source`, and remembers it for [`reload`](Self::reload). Loading the
    /// same place again replaces it, as when a project becomes trusted.
    ///
    /// A broken skill is reported and does not affect the others. Resources stay on disk until
    /// they are read.
    ///
    /// ```
    /// use skills_runtime::{Registry, Source, Trust};
    ///
    /// let registry = Registry::new();
    /// for source in [Source::dir("skills"), Source::project(".", Trust::Untrusted)] {
    ///     let report = registry.load(source)?;
    ///     if !report.is_empty() {
    ///         eprintln!("{report}");
    ///     }
    /// }
    /// assert!(registry.get("code-review").is_some());
    /// # Ok::<(), skills_runtime::LoadError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Only for a [strict](Source::strict) source. The registry is then unchanged.
    pub fn load(&self, source: Source) -> Result<LoadReport, LoadError> {
        let _loading = self.shared.loading.lock().unwrap_or_else(PoisonError::into_inner);
        let (skills, mut report) = source.read()?;
        let dirs = source.dirs.clone();
        self.change(|layers| {
            layers
                .disk
                .retain(|(known, _)| (&known.dirs, known.origin) != (&source.dirs, source.origin));
            let after_equals =
                layers.disk.partition_point(|(known, _)| known.rank() <= source.rank());
            layers.disk.insert(after_equals, (source, skills));
        });
        let is_new = |skill: &Skill| {
            skill.location().is_some_and(|path| dirs.iter().any(|dir| path.starts_with(dir)))
        };
        report.shadowed = self.shadowed();
        report.shadowed.retain(|case| is_new(case.winner()) || is_new(case.hidden()));
        Ok(report)
    }

    /// Reads every loaded source again, and switches to the result in one step.
    ///
    /// # Errors
    ///
    /// Only if a [strict](Source::strict) source has an error. The registry is then unchanged.
    pub fn reload(&self) -> Result<LoadReport, LoadError> {
        let _loading = self.shared.loading.lock().unwrap_or_else(PoisonError::into_inner);
        let sources: Vec<_> = self.layers().disk.iter().map(|(source, _)| source.clone()).collect();
        let (mut disk, mut total) = (Vec::new(), LoadReport::default());
        for source in sources {
            let (skills, report) = source.read()?;
            total.findings.extend(report.findings);
            total.untrusted.extend(report.untrusted);
            disk.push((source, skills));
        }
        self.change(|layers| layers.disk = disk);
        Ok(LoadReport { shadowed: self.shadowed(), ..total })
    }
}
