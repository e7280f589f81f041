//! Works out which skills a command is about.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use skills_check::check::read_settings;
use skills_check::config::{DEFAULT_DIR, Root, RootKind, Settings, Unset};
use skills_check::fs::Disk;
use skills_core::path;
use skills_core::spec::SKILL_MD;

use super::cargo::{Packages, Workspace};
use super::target::Target;
use super::variables::{self, Script};
use crate::output::tell;

/// How far above a skill a folder called `skills` is taken to be its skills directory.
const MAX_CATEGORIES: usize = 2;

#[derive(Args)]
pub struct Selection {
    /// Parent folders, skill folders or skill files [default: the package's skills]
    #[arg(value_name = "PATH", conflicts_with_all = ["package", "workspace", "manifest_path"])]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    packages: Packages,
    /// Work on every package of the workspace that has skills
    #[arg(long, conflicts_with = "package")]
    workspace: bool,
}

impl Selection {
    pub fn targets(&self) -> Result<Vec<Target>> {
        let targets = self.find_targets()?;
        for variable in targets.iter().flat_map(|target| &target.unset) {
            tell("note", &format!("{variable}, so what `vars` makes of it was not filled in"));
        }
        Ok(targets)
    }

    fn find_targets(&self) -> Result<Vec<Target>> {
        if !self.paths.is_empty() {
            return of_paths(&self.paths);
        }
        let workspace = Workspace::open(&self.packages)?;
        let packages = workspace.with_skills(&self.packages, self.workspace)?;
        if packages.is_empty() {
            let (settings, unset) = settings_in(&workspace.root().join("Cargo.toml"))?;
            let roots = settings.roots();
            return Ok(vec![Target::new(settings, roots, unset)?]);
        }
        packages.into_iter().map(Target::of_package).collect()
    }
}

/// One target for each package that the paths lie in, since its settings still apply.
fn of_paths(paths: &[PathBuf]) -> Result<Vec<Target>> {
    let mut by_manifest = BTreeMap::<Option<PathBuf>, Vec<PathBuf>>::new();
    for given in paths {
        let unusable = || format!("cannot read {}", path::display(given));
        let found = std::fs::symlink_metadata(given).with_context(unusable)?;
        let path = absolute(given).with_context(unusable)?;
        let is_resource = path.ancestors().skip(1).any(|dir| dir.join(SKILL_MD).exists());
        if found.is_file()
            && !is_skill_md(&path)
            && (is_resource || !path::is_markdown(&path.to_string_lossy()))
        {
            bail!("{} is neither a folder nor a SKILL.md", path::display(given));
        }
        let manifest =
            path.ancestors().map(|dir| dir.join("Cargo.toml")).find(|manifest| is_owner(manifest));
        by_manifest.entry(manifest).or_default().push(path);
    }
    let target = |(manifest, paths): (Option<PathBuf>, Vec<PathBuf>)| {
        let (settings, unset) =
            manifest.as_deref().map(settings_in).transpose()?.unwrap_or_default();
        let roots = paths.into_iter().map(|path| picked(path, &settings)).collect();
        Target::new(settings, roots, unset)
    };
    by_manifest.into_iter().map(target).collect()
}

fn settings_in(manifest: &Path) -> Result<(Settings, Vec<Unset>)> {
    let mut settings = read_settings(&Disk, manifest)?;
    let unset =
        variables::bind(&mut settings, Script::Run, || Workspace::at(manifest).ok()?.current());
    Ok((settings, unset))
}

/// A path, with the skills directory that it is part of if that can be told.
fn picked(path: PathBuf, settings: &Settings) -> Root {
    let dir = path.parent().filter(|_| is_skill_md(&path)).unwrap_or(&path);
    let mut of_package = settings.package_dir.iter().flat_map(|_| settings.roots());
    let kind = match of_package.find(|root| dir.starts_with(&root.path)) {
        Some(root) if root.glob.is_some() && root.path == path => return root,
        Some(root) if root.path.is_file() => RootKind::Source,
        Some(root) => RootKind::Picked { home: Some(root.path) },
        None if dir.join(SKILL_MD).exists() => RootKind::Picked { home: home_of(dir) },
        None => RootKind::Source,
    };
    Root { kind, ..Root::at(path) }
}

/// The skills directory around a skill's folder: one called `skills`, or one with other skills in it.
fn home_of(dir: &Path) -> Option<PathBuf> {
    let named =
        dir.ancestors().skip(1).take(MAX_CATEGORIES + 1).find(|above| above.ends_with(DEFAULT_DIR));
    let has_others = |parent: &&Path| {
        let mut siblings =
            parent.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        siblings.any(|sibling| sibling != dir && sibling.join(SKILL_MD).exists())
    };
    named.or_else(|| dir.parent().filter(has_others)).map(PathBuf::from)
}

fn is_skill_md(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(SKILL_MD)) && !path.is_dir()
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

/// Whether `manifest` may have settings. One beside a `SKILL.md` is that skill's resource.
fn is_owner(manifest: &Path) -> bool {
    manifest.is_file()
        && (!manifest.with_file_name(SKILL_MD).exists()
            || read_settings(&Disk, manifest).is_ok_and(|own| own.dirs.is_some()))
}
