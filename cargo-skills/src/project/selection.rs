//! Works out which skills a command is about.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use skills_core::path;
use skills_core::spec::SKILL_MD;
use skills_read::check::read_settings;
use skills_read::config::{DEFAULT_DIR, Root, RootKind, Settings, Unset};
use skills_read::fs::Disk;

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
        packages.into_iter().map(|package| Target::of_package(package, Script::Run)).collect()
    }
}

/// One target for each package that the paths lie in, since its settings still apply.
fn of_paths(paths: &[PathBuf]) -> Result<Vec<Target>> {
    let mut by_manifest = BTreeMap::<Option<PathBuf>, Vec<PathBuf>>::new();
    for given in paths {
        let path = checked_path(given)?;
        let mut manifests = path.ancestors().map(|dir| dir.join("Cargo.toml"));
        let manifest = manifests.find(|manifest| may_have_settings(manifest));
        by_manifest.entry(manifest).or_default().push(path);
    }
    let mut targets = Vec::new();
    for (manifest, paths) in by_manifest {
        let (settings, unset) = match manifest {
            Some(manifest) => settings_in(&manifest)?,
            None => Default::default(),
        };
        let roots = paths.into_iter().map(|path| picked(path, &settings)).collect();
        targets.push(Target::new(settings, roots, unset)?);
    }
    Ok(targets)
}

/// `given` as an absolute path. It fails if that is missing, or is a file that cannot be a skill.
fn checked_path(given: &Path) -> Result<PathBuf> {
    let cannot_read = || format!("cannot read {}", path::display(given));
    let found = std::fs::symlink_metadata(given).with_context(cannot_read)?;
    let path = absolute(given).with_context(cannot_read)?;
    if found.is_file() && !may_be_skill_file(&path) {
        bail!("{} is neither a folder nor a SKILL.md", path::display(given));
    }
    Ok(path)
}

/// Whether `file` is a `SKILL.md`, or other Markdown that is no resource of a skill.
fn may_be_skill_file(file: &Path) -> bool {
    let is_resource = file.ancestors().skip(1).any(|dir| dir.join(SKILL_MD).exists());
    is_skill_md(file) || (!is_resource && path::is_markdown(&file.to_string_lossy()))
}

fn settings_in(manifest: &Path) -> Result<(Settings, Vec<Unset>)> {
    let mut settings = read_settings(&Disk, manifest)?;
    let unset =
        variables::bind(&mut settings, Script::Run, || Workspace::at(manifest).ok()?.current());
    Ok((settings, unset))
}

/// A path, with the skills directory that it is part of if that can be told.
fn picked(path: PathBuf, settings: &Settings) -> Root {
    let dir = match path.parent() {
        Some(parent) if is_skill_md(&path) => parent,
        _ => &path,
    };
    let package_roots = if settings.package_dir.is_some() { settings.roots() } else { Vec::new() };
    let Some(root) = package_roots.into_iter().find(|root| dir.starts_with(&root.path)) else {
        // A folder is one skill, picked from those around it, or else is taken for a folder of skills.
        let kind = if dir.join(SKILL_MD).exists() {
            RootKind::Picked { home: skills_dir_around(dir) }
        } else {
            RootKind::Source
        };
        return Root { kind, ..Root::at(path) };
    };
    if root.glob.is_some() && root.path == path {
        // The folder of a glob stands for the files that the glob matches.
        return root;
    }
    if root.path.is_file() {
        // A source that is one file has no other skills around it.
        return Root { kind: RootKind::Source, ..Root::at(path) };
    }
    Root { kind: RootKind::Picked { home: Some(root.path) }, ..Root::at(path) }
}

/// The skills directory around a skill's folder: one called `skills`, or one with other skills in it.
fn skills_dir_around(dir: &Path) -> Option<PathBuf> {
    let mut near_ancestors = dir.ancestors().skip(1).take(MAX_CATEGORIES + 1);
    if let Some(named) = near_ancestors.find(|above| above.ends_with(DEFAULT_DIR)) {
        return Some(named.into());
    }
    let parent = dir.parent()?;
    let mut siblings = parent.read_dir().ok()?.flatten().map(|entry| entry.path());
    let has_other_skill = siblings.any(|sibling| sibling != dir && sibling.join(SKILL_MD).exists());
    has_other_skill.then(|| parent.into())
}

fn is_skill_md(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(SKILL_MD)) && !path.is_dir()
}

/// An absolute path without `..`, whose ancestors are therefore real. Its last part stays as it
/// is, since a linked skill folder goes by the link's name.
fn absolute(path: &Path) -> std::io::Result<PathBuf> {
    let path: PathBuf = std::path::absolute(path::ordinary(path))?.components().collect();
    match path.ancestors().find(|ancestor| ancestor.ends_with("..")) {
        Some(upward) => {
            let rest = path.strip_prefix(upward).unwrap_or(&path);
            let real = upward.canonicalize()?;
            Ok(path::ordinary(&real).components().chain(rest.components()).collect())
        }
        None => Ok(path),
    }
}

/// A manifest beside a `SKILL.md` is that skill's resource, unless it sets `dirs`.
fn may_have_settings(manifest: &Path) -> bool {
    if !manifest.is_file() {
        return false;
    }
    let is_in_skill = manifest.with_file_name(SKILL_MD).exists();
    !is_in_skill || read_settings(&Disk, manifest).is_ok_and(|settings| settings.dirs.is_some())
}
