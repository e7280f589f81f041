//! Follows the source folders of an embedded set.

use std::any::Any;
use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use skills_check::check::{Checked, Checker, read_settings};
use skills_check::config::Settings;
use skills_check::diagnostic::Severity;
use skills_check::fs::{EntryKind, FileSystem};
use skills_check::render;
use skills_core::path;

use super::convert::as_checked;
use super::findings::{Finding, LoadReport};
use super::watched::Watched;
use crate::registry::Registry;
use crate::registry::layers::Follower;
use crate::skill::embedded::MacroCall;
use crate::skill::{Skill, Skills};

/// The folders are looked at when the registry is used, and no more often than this.
const INTERVAL: Duration = Duration::from_millis(250);

impl Registry {
    /// The embedded `skills`. In a debug build it follows their source folders, so that an edit
    /// shows in the running program within a second, under the package's settings.
    ///
    /// An edit that would fail the build is reported on standard error and by
    /// [`reload`](Self::reload), and that skill stays as it last was. In a release build this is
    /// the same as `Registry::from`, and the binary has no source path in it.
    #[must_use]
    pub fn live(skills: &Skills) -> Self {
        let Some(sources) = skills.sources else { return Self::from(skills) };
        let good =
            skills.iter().map(|skill| (skill.name().into(), (None, skill.clone()))).collect();
        Self::following(
            skills,
            Live { sources, good, disk: Watched::default(), looked: None, findings: Vec::new() },
        )
    }

    /// What is wrong in the source folders just now.
    pub(super) fn followed_findings(&self) -> Vec<Finding> {
        let live = |follower: &mut dyn Follower| {
            (follower as &mut dyn Any).downcast_mut::<Live>().map(|live| {
                live.looked = None;
                live.findings.clone()
            })
        };
        self.with_follower(live);
        self.catch_up();
        self.with_follower(live).flatten().unwrap_or_default()
    }
}

struct Live {
    sources: &'static MacroCall,
    /// The last good version of each skill by name, with its `SKILL.md` once that is known.
    good: BTreeMap<String, (Option<PathBuf>, Skill)>,
    disk: Watched,
    looked: Option<Instant>,
    findings: Vec<Finding>,
}

impl Follower for Live {
    fn changed(&mut self) -> Option<Vec<Skill>> {
        if self.looked.is_some_and(|then| then.elapsed() < INTERVAL) {
            return None;
        }
        let result = self.disk.has_changed().then(|| {
            self.disk = Watched::default();
            self.check().and_then(|checked| self.accept(checked))
        });
        self.looked = Some(Instant::now());
        if let Err(errors) = result? {
            // With standard error closed there is nobody to tell.
            let _ = writeln!(
                io::stderr(),
                "{errors}\nKeeping the last good version until that is fixed."
            );
        }
        Some(self.good.values().map(|(_, skill)| skill.clone()).collect())
    }
}

impl Live {
    fn check(&self) -> Result<Checked, String> {
        let MacroCall { package_dir, dirs, variables } = self.sources;
        let (dir, fs) = (Path::new(package_dir), &self.disk);
        let manifest = dir.join("Cargo.toml");
        let mut settings = match fs.is(EntryKind::File, &manifest) {
            true => read_settings(fs, &manifest).map_err(|error| error.to_string())?,
            false => Settings::without_manifest(dir),
        };
        let dirs: Vec<_> = dirs.iter().map(|&dir| dir.to_owned()).collect();
        let at_build = |name: &str| {
            variables.iter().find(|(own, _)| *own == name).map(|&(_, value)| value.into())
        };
        let unknown =
            |unset| format!("{}: {unset} in this build; build again", path::display(&manifest));
        if let Some(unset) = settings.bind(&dirs, at_build).pop() {
            return Err(unknown(unset));
        }
        let roots: Result<Vec<_>, _> = dirs.iter().map(|dir| settings.root(dir)).collect();
        Ok(Checker::new(fs, &settings).run(&roots.map_err(unknown)?))
    }

    /// Takes the skills that have no error, and gives the errors.
    fn accept(
        &mut self,
        Checked { skills, broken, diagnostics, .. }: Checked,
    ) -> Result<(), String> {
        let errors: Vec<_> =
            diagnostics.iter().filter(|found| found.severity == Severity::Error).collect();
        // An error that is no one skill's, such as a missing folder, holds back the whole change.
        if errors
            .iter()
            .all(|error| broken.iter().any(|place| error.location.path().starts_with(&place.dir)))
        {
            let broken: HashSet<_> = broken.iter().map(|place| &place.skill_md).collect();
            self.good.retain(|_, (file, _)| {
                file.as_ref().map_or(!broken.is_empty(), |file| broken.contains(file))
            });
            for skill in skills.into_iter().filter(|skill| !broken.contains(&skill.place.skill_md))
            {
                self.good.insert(
                    skill.name.clone(),
                    (Some(skill.place.skill_md.clone()), as_checked(skill)),
                );
            }
        }
        let lines: Vec<_> = errors.into_iter().map(render::line).collect();
        self.findings = LoadReport::new(diagnostics).findings;
        if lines.is_empty() { Ok(()) } else { Err(lines.join("\n")) }
    }
}
