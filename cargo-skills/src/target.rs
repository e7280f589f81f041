//! Works out which skills a command is about, and under which settings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use skills_core::diagnostic::display_path;
use skills_core::disk::Search;
use skills_core::settings::{self, Settings};
use skills_core::skill::Skill;
use skills_core::spec::SKILL_MD;
use skills_core::{Collection, Options};

use crate::package::{Package, Packages, Workspace};
use crate::progress::Progress;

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
    pub options: Options,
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
                vec![workspace.root().join(settings::DEFAULT_DIR)],
            )?]);
        }
        packages.into_iter().map(Target::of_package).collect()
    }
}

impl Target {
    pub fn of_package(package: Package) -> Result<Self> {
        let settings = Settings::read(package.manifest())?;
        let roots =
            settings.dirs().iter().map(|dir| settings::join(settings.package_dir(), dir)).collect();
        Ok(Self { package: Some(package), ..Self::new(settings, roots)? })
    }

    /// One target for each package that the paths lie in, since its waivers still hold.
    fn of_paths(paths: &[PathBuf]) -> Result<Vec<Self>> {
        let mut by_manifest = BTreeMap::<Option<PathBuf>, Vec<PathBuf>>::new();
        for given in paths {
            let unusable = || format!("cannot read {}", display_path(given));
            let found = std::fs::symlink_metadata(given).with_context(unusable)?;
            if found.is_file()
                && !given.file_name().is_some_and(|name| name.eq_ignore_ascii_case(SKILL_MD))
            {
                bail!("{} is neither a folder nor a SKILL.md", display_path(given));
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
                manifest.as_deref().map(Settings::read).transpose()?.unwrap_or_default(),
                roots,
            )
        };
        by_manifest.into_iter().map(target).collect()
    }

    fn new(settings: Settings, roots: Vec<PathBuf>) -> Result<Self> {
        let base = std::env::current_dir().context("cannot find the working directory")?;
        Ok(Self { options: Options { settings, base, ..Options::default() }, roots, package: None })
    }

    /// Reads and checks the skills, keeping what `keep` makes of each.
    pub fn load<T: Send>(
        &self,
        options: &Options,
        keep: impl Fn(Skill) -> T + Sync,
    ) -> Collection<T> {
        let search = Search::new(&self.roots, options);
        let progress = Progress::new(search.count());
        search.load(|skill| {
            progress.advance();
            keep(skill)
        })
    }

    /// `path` as it is shown to the user.
    pub fn shown(&self, path: &Path) -> String {
        display_path(self.options.shown(path))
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
            || Settings::read(manifest).is_ok_and(|own| own.dirs.is_some()))
}
