//! Works out which skills a command is about, and under which settings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use skills_check::check::{Checked, Checker, read_settings};
use skills_check::config::{DEFAULT_DIR, Settings};
use skills_check::fs::{Disk, FileSystem};
use skills_check::load::{self, Skill};
use skills_check::rules::package::{not_packaged, untracked_dir};
use skills_core::path;
use skills_core::spec::SKILL_MD;

use super::cargo::{Package, Packages, Workspace};
use super::threads::Threads;
use super::{build_script, packaged};
use crate::output::tell;

#[derive(Args)]
pub struct Selection {
    /// Parent folders, skill folders or SKILL.md files [default: the package's skills]
    #[arg(value_name = "PATH", conflicts_with_all = ["package", "workspace", "manifest_path"])]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    packages: Packages,
    /// Work on every package of the workspace that has skills
    #[arg(long, conflicts_with = "package")]
    workspace: bool,
}

/// Skills that are embedded together, or would be.
pub struct Target {
    pub settings: Settings,
    /// Paths under this folder are shown relative to it.
    base: PathBuf,
    pub roots: Vec<PathBuf>,
    /// Set when the command is about a whole package.
    pub package: Option<Package>,
}

impl Selection {
    pub fn targets(&self) -> Result<Vec<Target>> {
        if !self.paths.is_empty() {
            return Target::of_paths(&self.paths);
        }
        let workspace = Workspace::open(&self.packages)?;
        let packages = workspace.with_skills(&self.packages, self.workspace)?;
        if packages.is_empty() {
            return Ok(vec![Target::new(
                Settings::default(),
                vec![workspace.root().join(DEFAULT_DIR)],
            )?]);
        }
        packages.into_iter().map(Target::of_package).collect()
    }
}

impl Target {
    pub fn of_package(package: Package) -> Result<Self> {
        let settings = read_settings(&Disk, package.manifest())?;
        let roots = settings.roots().into_iter().map(|root| root.path).collect();
        Ok(Self { package: Some(package), ..Self::new(settings, roots)? })
    }

    /// One target for each package that the paths lie in, since its settings still apply.
    fn of_paths(paths: &[PathBuf]) -> Result<Vec<Self>> {
        let mut by_manifest = BTreeMap::<Option<PathBuf>, Vec<PathBuf>>::new();
        for given in paths {
            let unusable = || format!("cannot read {}", path::display(given));
            let found = std::fs::symlink_metadata(given).with_context(unusable)?;
            if found.is_file()
                && !given.file_name().is_some_and(|name| name.eq_ignore_ascii_case(SKILL_MD))
            {
                bail!("{} is neither a folder nor a SKILL.md", path::display(given));
            }
            let path = absolute(given).with_context(unusable)?;
            let manifest = path
                .ancestors()
                .map(|dir| dir.join("Cargo.toml"))
                .find(|manifest| is_owner(manifest));
            by_manifest.entry(manifest).or_default().push(path);
        }
        let target = |(manifest, roots): (Option<PathBuf>, _)| {
            Self::new(
                manifest
                    .as_deref()
                    .map(|path| read_settings(&Disk, path))
                    .transpose()?
                    .unwrap_or_default(),
                roots,
            )
        };
        by_manifest.into_iter().map(target).collect()
    }

    fn new(settings: Settings, roots: Vec<PathBuf>) -> Result<Self> {
        let base = std::env::current_dir().context("cannot find the working directory")?;
        Ok(Self { settings, base, roots, package: None })
    }

    /// Reads the skills, keeping what `keep` makes of each. It runs no rule about the package.
    pub fn load<T: Send>(&self, keep: impl Fn(Skill) -> T + Sync) -> Checked<T> {
        self.checker(&Disk, None).run_with(&self.roots, &Threads, keep)
    }

    /// Runs every rule on the skills in `fs`.
    pub fn check(&self, fs: &dyn FileSystem, package: Option<&load::Package>) -> Checked<()> {
        self.checker(fs, package).run_with(&self.roots, &Threads, drop)
    }

    fn checker<'a>(
        &'a self,
        fs: &'a dyn FileSystem,
        package: Option<&'a load::Package>,
    ) -> Checker<'a> {
        Checker { fs, settings: &self.settings, base: &self.base, package }
    }

    /// What the rules about the package need, if there is one.
    pub fn package_facts(&self) -> Result<Option<load::Package>> {
        let Some(package) = &self.package else { return Ok(None) };
        let (levels, roots) = (&self.settings.levels, self.settings.roots());
        let script =
            (!levels.is_off(&untracked_dir::RULE)).then(|| build_script::inspect(package, &roots));
        let packaged = (!levels.is_off(&not_packaged::RULE)).then(|| packaged::files(package));
        if let Some(Err(error)) = &packaged {
            tell(
                "warning",
                &format!("`not-packaged` was not checked, because cargo failed:\n{error:#}"),
            );
        }
        Ok(Some(load::Package {
            dir: package.dir().into(),
            build_script: script.transpose()?,
            packaged: packaged.and_then(Result::ok),
            roots,
        }))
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

/// An absolute path without `..`, whose ancestors are therefore real. Its last part stays as it
/// is, since a linked skill folder goes by the link's name.
fn absolute(path: &Path) -> std::io::Result<PathBuf> {
    let path: PathBuf = std::path::absolute(path)?.components().collect();
    match path.ancestors().find(|ancestor| ancestor.ends_with("..")) {
        Some(upward) => {
            let rest = path.strip_prefix(upward).unwrap_or(&path);
            Ok(upward.canonicalize()?.components().chain(rest.components()).collect())
        }
        None => Ok(path),
    }
}

/// Whether `manifest` may hold settings. One beside a `SKILL.md` is that skill's resource.
fn is_owner(manifest: &Path) -> bool {
    manifest.is_file()
        && (!manifest.with_file_name(SKILL_MD).exists()
            || read_settings(&Disk, manifest).is_ok_and(|own| own.dirs.is_some()))
}
