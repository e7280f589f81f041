//! Some skills, with the settings that they are under.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use skills_core::path;
use skills_core::spec::SKILL_MD;
use skills_lint::Lints;
use skills_lint::rules::not_packaged;
use skills_read::check::{Checked, Checker, Purpose, Workers, inspect_build_script, read_settings};
use skills_read::config::{Root, Settings, Unset};
use skills_read::fs::{Disk, FileSystem};
use skills_read::load;
use skills_read::rules::untracked_dir;

use super::cargo::{Package, Workspace, member_dirs};
use super::variables::{self, Script};
use crate::output::{counter, tell};

/// A shorter check shows no counter.
const QUIET: Duration = Duration::from_millis(300);

/// Skills that are embedded together, or would be.
pub struct Target {
    pub settings: Settings,
    pub roots: Vec<Root>,
    /// Set when the command is about a whole package.
    pub package: Option<Package>,
    /// The variables in `vars` that have no value, so that their placeholders stay.
    pub unset: Vec<Unset>,
    /// Paths under this folder are shown relative to it.
    base: PathBuf,
}

impl Target {
    /// The skills that are in its own files, for a command that adds to them.
    pub fn to_change(package: Package) -> Result<Self> {
        Self::of_package(package, Script::Skip)
    }

    /// With `Script::Run`, cargo is also asked for the skills that the build script makes.
    pub(super) fn of_package(package: Package, script: Script) -> Result<Self> {
        let mut settings = read_settings(&Disk, package.manifest())?;
        let unset = variables::bind(&mut settings, script, || Some(package.clone()));
        let roots = package_roots(&settings, script);
        Ok(Self { package: Some(package), ..Self::new(settings, roots, unset)? })
    }

    pub(super) fn new(settings: Settings, roots: Vec<Root>, unset: Vec<Unset>) -> Result<Self> {
        let base = std::env::current_dir().context("cannot find the working directory")?;
        Ok(Self { settings, roots, package: None, unset, base })
    }

    /// Reads the skills. It runs no rule about the package.
    pub fn load(&self) -> Checked {
        self.load_roots(&self.roots)
    }

    /// Reads other skills under the same settings.
    pub fn load_roots(&self, roots: &[Root]) -> Checked {
        self.checker(&Disk, Purpose::Show).run_with(roots, &Threads, &Lints)
    }

    /// Runs every rule on the skills in `fs`.
    pub fn check(&self, fs: &dyn FileSystem, package: Option<&load::PackageFacts>) -> Checked {
        let checker = Checker { package, ..self.checker(fs, Purpose::Review) };
        checker.run_with(&self.roots, &Threads, &Lints)
    }

    fn checker<'a>(&'a self, fs: &'a dyn FileSystem, purpose: Purpose) -> Checker<'a> {
        Checker { fs, settings: &self.settings, base: &self.base, package: None, purpose }
    }

    /// What the rules about the package need, if there is one.
    pub fn package_facts(&self) -> Result<Option<load::PackageFacts>> {
        let Some(package) = &self.package else { return Ok(None) };
        let mut packaged = None;
        if self.checks_packaging(package) {
            match package.packaged_files() {
                Ok(files) => packaged = Some(files),
                Err(error) => tell(
                    "warning",
                    &format!("`not-packaged` was not checked, because cargo failed:\n{error:#}"),
                ),
            }
        }
        let script =
            if self.settings.levels.is_off(&untracked_dir::RULE) || package.embeds_nothing() {
                None
            } else {
                let watched = Root::written_by_hand(&self.roots);
                Some(inspect_build_script(&Disk, package.dir(), &watched)?)
            };
        Ok(Some(load::PackageFacts::new(package.dir(), &self.roots, script, packaged)))
    }

    fn checks_packaging(&self, package: &Package) -> bool {
        package.is_published() && !self.settings.levels.is_off(&not_packaged::RULE)
    }

    /// A note, if the package would be published without settings that it takes from its workspace.
    pub fn unpublished_settings(&self) -> Option<String> {
        let package = self.package.as_ref()?;
        let keys = &self.settings.inherited;
        if keys.is_empty() || !self.settings.declares_inheritance || !self.checks_packaging(package)
        {
            return None;
        }
        Some(format!(
            "cargo does not publish the workspace's `{}` with `{}`; \
             before publishing it, repeat that in its own Cargo.toml",
            keys.join("`, `"),
            package.name()
        ))
    }

    /// The skills directory in which a new skill belongs.
    pub fn writable_root(&self) -> Result<PathBuf> {
        let roots = Root::written_by_hand(&self.roots);
        let is_one_skill = |root: &Root| root.path.is_file() || root.path.join(SKILL_MD).exists();
        let has_room = |root: &&Root| !is_one_skill(root) && root.glob.is_none();
        if let Some(root) = roots.iter().find(has_room) {
            return Ok(root.path.clone());
        }
        match roots.first() {
            None => bail!("every folder in `dirs` is generated, so there is no place for a skill"),
            Some(first) if first.glob.is_some() => {
                bail!(
                    "`dirs` names only a glob, which a new skill may not match; add a folder to it"
                )
            }
            Some(first) => {
                bail!("{} is itself a skill, so another cannot go in it", self.shown(&first.path))
            }
        }
    }

    /// The package that the skills are in, even if they were picked by their paths.
    pub fn owner(&self) -> Option<Package> {
        if let Some(package) = &self.package {
            return Some(package.clone());
        }
        let manifest = self.settings.manifests.first()?;
        Workspace::at(manifest).ok()?.current()
    }

    /// The folder of each package in the workspace that the skills are in.
    pub fn workspace_members(&self) -> Vec<PathBuf> {
        if let Some(package) = &self.package {
            return package.member_dirs.to_vec();
        }
        self.settings.manifests.first().map(|manifest| member_dirs(manifest)).unwrap_or_default()
    }

    /// `path` from the working directory, if it is under that.
    pub fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.base).unwrap_or(path)
    }

    /// `path` as it is shown to the user.
    pub fn shown(&self, path: &Path) -> String {
        path::display(self.relative(path))
    }
}

/// The roots that `dirs` and `alternatives` name, as far as their variables have values.
fn package_roots(settings: &Settings, script: Script) -> Vec<Root> {
    let mut roots = Vec::<Root>::new();
    for written in settings.dirs().iter().chain(&settings.alternatives) {
        match settings.root(written) {
            Ok(root) => {
                let is_alternative = settings.alternatives.contains(written);
                let is_covered = roots.iter().any(|known| root.path.starts_with(&known.path));
                if !(is_alternative && is_covered) {
                    roots.push(root);
                }
            }
            // `$OUT_DIR/skills` cannot be found without the build script, which needs no note.
            Err(_) if script == Script::Skip => {}
            Err(Unset(name)) => {
                let note = format!("left out `{written}`, since `${name}` does not lead to it");
                tell("note", &note);
            }
        }
    }
    roots
}

/// Checks skills on every core, with a counter for a run that is long and watched.
struct Threads;

impl Workers for Threads {
    fn map<I: Sync, T: Send>(&self, items: &[I], work: impl Fn(&I) -> T + Sync) -> Vec<T> {
        let progress = counter("Checking", items.len());
        let done = AtomicU64::new(0);
        let results = items.par_iter().map(|item| {
            let done = done.fetch_add(1, Ordering::Relaxed);
            if progress.elapsed() > QUIET {
                progress.set_position(done);
            }
            work(item)
        });
        results.collect()
    }
}
