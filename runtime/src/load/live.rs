//! Follows the source folders of an embedded set.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use skills_core::path;
use skills_read::check::{Checked, Checker, package_settings};
use skills_read::diagnostic::Severity;
use skills_read::fs::{Bytes, Disk, EntryKind, FileSystem, IgnoredByGit, Metadata};
use skills_read::load::{SkillPlace, UsableSkill};

use super::convert::as_checked;
use super::report::LoadReport;
use crate::finding::Finding;
use crate::registry::{Follower, Registry};
use crate::skill::embedded::MacroCall;
use crate::skill::{Skill, Skills};

/// The folders are looked at when the registry is used, and no more often than this.
const INTERVAL: Duration = Duration::from_millis(250);

impl Registry {
    /// The embedded `skills`. In a debug build it follows their source folders, so that an edit
    /// shows in the running program within a second, under the package's settings.
    ///
    /// An edit that would fail the build is reported on standard error and by
    /// [`reload`](Self::reload), and that skill stays as it last was. A mistake in `Cargo.toml` breaks no
    /// rule, and goes to standard error alone. In a release build this is
    /// the same as `Registry::from`, and the binary has no source path in it.
    #[must_use]
    pub fn live(skills: &Skills) -> Self {
        match skills.sources {
            Some(sources) => Self::following(skills, Box::new(Live::new(skills, sources))),
            None => Self::from(skills),
        }
    }

    /// What is wrong in the source folders just now, if the registry is live.
    pub(super) fn live_findings(&self) -> Vec<Finding> {
        // `catch_up` locks the follower too, so this lock must end before it.
        if let Some(mut follower) = self.follower() {
            follower.forget_last_look();
        }
        self.catch_up();
        let Some(mut follower) = self.follower() else { return Vec::new() };
        // An edit that is made during the rest of a reload is then seen too.
        follower.forget_last_look();
        follower.findings()
    }
}

struct Live {
    sources: &'static MacroCall,
    /// By the name of each skill.
    last_good: BTreeMap<String, LastGoodSkill>,
    disk: Watched,
    last_look: Option<Instant>,
    findings: Vec<Finding>,
}

/// The last version of a skill that had no error.
struct LastGoodSkill {
    skill: Skill,
    /// `None` while it is still the embedded skill, whose place on disk is not known.
    skill_md: Option<PathBuf>,
}

impl Follower for Live {
    fn changed(&mut self) -> Option<Vec<Skill>> {
        if self.last_look.is_some_and(|then| then.elapsed() < INTERVAL) {
            return None;
        }
        if !self.disk.has_changed() {
            self.last_look = Some(Instant::now());
            return None;
        }
        self.disk = Watched::default();
        let result = self.check().and_then(|checked| self.accept(checked));
        self.last_look = Some(Instant::now());
        if let Err(errors) = result {
            // With standard error closed there is nobody to tell.
            let _ = writeln!(
                io::stderr(),
                "{errors}\nKeeping the last good version until that is fixed."
            );
        }
        Some(self.last_good.values().map(|good| good.skill.clone()).collect())
    }

    fn forget_last_look(&mut self) {
        self.last_look = None;
    }

    fn findings(&self) -> Vec<Finding> {
        self.findings.clone()
    }
}

impl Live {
    fn new(embedded: &Skills, sources: &'static MacroCall) -> Self {
        let mut last_good = BTreeMap::new();
        for skill in embedded {
            let good = LastGoodSkill { skill: skill.clone(), skill_md: None };
            last_good.insert(skill.name().into(), good);
        }
        Self { sources, last_good, disk: Watched::default(), last_look: None, findings: Vec::new() }
    }

    /// Checks the source folders as the macro would.
    fn check(&self) -> Result<Checked, String> {
        let package_dir = Path::new(self.sources.package_dir);
        let manifest = package_dir.join("Cargo.toml");
        let mut settings =
            package_settings(&self.disk, package_dir).map_err(|error| error.to_string())?;

        let dirs: Vec<_> = self.sources.dirs.iter().map(|&dir| dir.to_owned()).collect();
        let needs_build =
            |unset| format!("{}: {unset} in this build; build again", path::display(&manifest));
        if let Some(unset) = settings.bind(&dirs, |name| self.variable_at_build(name)).pop() {
            return Err(needs_build(unset));
        }
        let mut roots = Vec::new();
        for dir in &dirs {
            roots.push(settings.root(dir).map_err(needs_build)?);
        }
        Ok(Checker::new(&self.disk, &settings).run(&roots))
    }

    fn variable_at_build(&self, name: &str) -> Option<String> {
        let &(_, value) = self.sources.variables.iter().find(|(known, _)| *known == name)?;
        Some(value.into())
    }

    /// Takes the skills that have no error, and returns the errors, one on each line.
    fn accept(&mut self, checked: Checked) -> Result<(), String> {
        let Checked { skills, broken, diagnostics, .. } = checked;
        self.findings = LoadReport::new(diagnostics).findings;
        let mut errors = self.findings.clone();
        errors.retain(|found| found.severity == Severity::Error);
        // An error that is no one skill's, such as a missing folder, holds back the whole change.
        let is_in_broken_skill =
            |path: &Path| broken.iter().any(|place| path.starts_with(&place.dir));
        if errors.iter().all(|error| is_in_broken_skill(&error.path)) {
            self.replace_unbroken(skills, &broken);
        }
        let lines: Vec<_> = errors.iter().map(Finding::to_string).collect();
        if lines.is_empty() { Ok(()) } else { Err(lines.join("\n")) }
    }

    /// Keeps the last good version of each `broken` skill, and takes the rest from `skills`.
    fn replace_unbroken(&mut self, skills: Vec<UsableSkill>, broken: &[SkillPlace]) {
        let broken: HashSet<_> = broken.iter().map(|place| &place.skill_md).collect();
        self.last_good.retain(|_, good| match &good.skill_md {
            Some(skill_md) => broken.contains(skill_md),
            // An embedded skill may be any of the broken ones.
            None => !broken.is_empty(),
        });
        for skill in skills {
            if broken.contains(&skill.place.skill_md) {
                continue;
            }
            let name = skill.name.clone();
            let skill_md = Some(skill.place.skill_md.clone());
            self.last_good.insert(name, LastGoodSkill { skill: as_checked(skill), skill_md });
        }
    }
}

/// The time and the size of a file or a folder, if it exists.
type TimeAndSize = Option<(Option<SystemTime>, u64)>;

/// The disk, with a note of all that was looked at, to tell later whether any of it changed.
#[derive(Default)]
struct Watched(Mutex<HashMap<PathBuf, TimeAndSize>>);

impl Watched {
    /// Whether anything that was looked at has changed. It is true before the first look too.
    fn has_changed(&self) -> bool {
        let seen = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        seen.is_empty() || seen.iter().any(|(path, was)| time_and_size(path) != *was)
    }

    /// The disk, once `path` is noted. Noting comes first, so an edit during the read is seen later.
    fn noting(&self, path: &Path) -> Disk {
        let mut seen = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        seen.entry(path.into()).or_insert_with(|| time_and_size(path));
        Disk
    }
}

fn time_and_size(path: &Path) -> TimeAndSize {
    fs::metadata(path).ok().map(|found| (found.modified().ok(), found.len()))
}

impl FileSystem for Watched {
    fn entries(&self, dir: &Path) -> io::Result<Vec<(OsString, EntryKind)>> {
        self.noting(dir).entries(dir)
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.noting(path).metadata(path)
    }

    fn link_text(&self, path: &Path) -> Option<PathBuf> {
        Disk.link_text(path)
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        self.noting(path).resolve(path)
    }

    fn ignored_by_git(&self, top: &Path, dir: &Path) -> IgnoredByGit {
        Disk.ignored_by_git(top, dir)
    }

    fn read(&self, path: &Path, length: u64) -> io::Result<Bytes> {
        self.noting(path).read(path, length)
    }
}
