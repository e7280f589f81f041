//! Loading skills from disk.

use std::path::Path;

use super::report::{LoadError, LoadReport};
use super::source::{is_same_folder, read};
use crate::registry::on_disk::LoadedSource;
use crate::registry::{Registry, Source, Trust};
use crate::skill::Skill;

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
    /// Only for a [strict](Source::strict) source, or a [namespace](Source::with_namespace) that is
    /// no valid name. The registry is then unchanged.
    pub fn load(&self, source: Source) -> Result<LoadReport, LoadError> {
        let _loading = self.lock_loading();
        let (skills, mut report) = read(&source, &self.embedded_sets())?;
        let dirs = source.dirs.clone();
        self.change(|layers| {
            let disk = &mut layers.disk;
            disk.retain(|known| !known.source.is_same_place_as(&source));
            let after_equals = disk.partition_point(|known| known.source.rank() <= source.rank());
            disk.insert(after_equals, LoadedSource { source, skills });
        });
        let is_new = |skill: &Skill| {
            skill.location().is_some_and(|path| dirs.iter().any(|dir| path.starts_with(dir)))
        };
        report.untrusted.retain(|dir| !self.has_read(dir));
        report.shadowed =
            self.snapshot().shadowed(&|case| is_new(case.winner()) || is_new(case.hidden()));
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
        let sources: Vec<_> = self.layers().disk.iter().map(|known| known.source.clone()).collect();
        let mut total = LoadReport { findings: self.live_findings(), ..LoadReport::default() };
        let mut disk = Vec::new();
        for source in sources {
            let (skills, report) = read(&source, &self.embedded_sets())?;
            total.findings.extend(report.findings);
            total.untrusted.extend(report.untrusted);
            disk.push(LoadedSource { source, skills });
        }
        self.change(|layers| layers.disk = disk);
        total.untrusted.retain(|dir| !self.has_read(dir));
        Ok(LoadReport { shadowed: self.shadowed(), ..total })
    }

    /// Whether a trusted source has `dir` too, as the user's does for a project in the home directory.
    fn has_read(&self, dir: &Path) -> bool {
        let layers = self.layers();
        let sources = layers.disk.iter().map(|known| &known.source);
        for source in sources.filter(|source| source.trust == Trust::Trusted) {
            if source.dirs.iter().any(|read| is_same_folder(dir, read)) {
                return true;
            }
        }
        self.parent().is_some_and(|parent| parent.has_read(dir))
    }
}
