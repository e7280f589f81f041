//! Loading skills from disk.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use skills_check::check::Checker;
use skills_check::config::Root;
use skills_check::fs::Disk;
use skills_check::rules::set::no_skills;

use super::convert::{self, from_disk};
use super::findings::{LoadError, LoadReport, Strictness};
use crate::registry::on_disk::OnDisk;
use crate::registry::{Registry, Source, Trust};
use crate::skill::{Origin, Skill};
use crate::store::install::unedited_install;

fn read(source: &Source) -> Result<(Vec<OnDisk>, LoadReport), LoadError> {
    if source.trust == Trust::Untrusted {
        let untrusted = source.dirs.iter().filter(|dir| dir.exists()).cloned().collect();
        return Ok((Vec::new(), LoadReport { untrusted, ..LoadReport::default() }));
    }
    let settings = convert::settings();
    let (mut skills, mut diagnostics) = (Vec::<(PathBuf, Skill)>::new(), Vec::new());
    let same = |a: &PathBuf, b: &PathBuf| {
        a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
    };
    // One client's directory is often a link to the other's, or has links to its skills.
    for (index, dir) in source.dirs.iter().enumerate() {
        if source.dirs[index + 1..].iter().any(|later| same(dir, later)) {
            continue;
        }
        let found = Checker::new(&Disk, &settings).run(&[Root::at(dir)]);
        let again: HashSet<_> =
            found.skills.iter().map(|skill| &skill.place.resolved_dir).collect();
        skills.retain(|(dir, _)| !again.contains(dir));
        skills.extend(
            found
                .skills
                .into_iter()
                .map(|skill| (skill.place.resolved_dir.clone(), from_disk(skill, source.origin))),
        );
        diagnostics.extend(found.diagnostics);
    }
    diagnostics
        .retain(|found| source.origin == Origin::Directory || *found.rule != no_skills::RULE);
    let strictness = if source.is_strict { Strictness::Strict } else { Strictness::Lenient };
    let report = LoadReport::new(diagnostics).accept(strictness)?;
    let on_disk =
        |(dir, skill): (PathBuf, Skill)| OnDisk { installed_by: unedited_install(&dir), skill };
    Ok((skills.into_iter().map(on_disk).collect(), report))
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
        let _loading = self.lock_loading();
        let (skills, mut report) = read(&source)?;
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
        report.untrusted.retain(|dir| !self.has_read(dir));
        report.shadowed = self.shadowed();
        report.shadowed.retain(|case| is_new(case.winner()) || is_new(case.hidden()));
        Ok(report)
    }

    /// Reads every loaded source again, and switches to the result in one step. For a
    /// [live](Self::live) registry, the report also has what is wrong in its source folders.
    ///
    /// # Errors
    ///
    /// Only if a [strict](Source::strict) source has an error. The registry is then unchanged.
    pub fn reload(&self) -> Result<LoadReport, LoadError> {
        let _loading = self.lock_loading();
        let sources: Vec<_> = self.layers().disk.iter().map(|(source, _)| source.clone()).collect();
        let (mut disk, mut total) = (Vec::new(), LoadReport::default());
        total.findings = self.followed_findings();
        for source in sources {
            let (skills, report) = read(&source)?;
            total.findings.extend(report.findings);
            total.untrusted.extend(report.untrusted);
            disk.push((source, skills));
        }
        self.change(|layers| layers.disk = disk);
        total.untrusted.retain(|dir| !self.has_read(dir));
        Ok(LoadReport { shadowed: self.shadowed(), ..total })
    }

    /// Whether a trusted source has `dir` too, as the user's does for a project in the home directory.
    fn has_read(&self, dir: &Path) -> bool {
        let layers = self.layers();
        let trusted = layers.disk.iter().filter(|(source, _)| source.trust == Trust::Trusted);
        let mut read =
            trusted.flat_map(|(source, _)| &source.dirs).filter_map(|dir| dir.canonicalize().ok());
        dir.canonicalize().is_ok_and(|dir| read.any(|read| dir == read))
    }
}
