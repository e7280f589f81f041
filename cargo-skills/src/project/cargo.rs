//! What cargo knows about packages.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use cargo_metadata::semver::Version;
use cargo_metadata::{Dependency, DependencyKind, Metadata, MetadataCommand};
use clap::Args;
use skills_core::suggest;
use skills_read::check::read_settings;
use skills_read::config::{RootKind, Settings};
use skills_read::fs::Disk;
use toml_edit::Item;

use super::manifest::read_toml;

pub const RUNTIME: &str = "skills-runtime";

#[derive(Args)]
pub struct Packages {
    /// The package to work on
    #[arg(short, long, value_name = "NAME")]
    pub package: Vec<String>,
    /// The Cargo.toml of the package or workspace
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
}

pub struct Workspace {
    metadata: Metadata,
    /// The manifest that was named, or else the one nearest to the working directory.
    manifest: PathBuf,
}

#[derive(Clone)]
pub struct Package {
    /// What its `Cargo.toml` says.
    pub metadata: cargo_metadata::Package,
    pub workspace_root: PathBuf,
    /// The folder of each member of its workspace.
    pub member_dirs: Arc<[PathBuf]>,
}

impl Workspace {
    pub fn open(choice: &Packages) -> Result<Self> {
        if let Some(manifest) = &choice.manifest_path {
            return Self::at(manifest);
        }
        let here = std::env::current_dir().context("cannot find the working directory")?;
        let manifest = nearest_manifest(&here).context(
            "there is no Cargo.toml here or above; run this in a cargo package, or give a path",
        )?;
        Self::at(&manifest)
    }

    pub fn at(manifest: &Path) -> Result<Self> {
        Ok(Self { metadata: metadata(manifest)?, manifest: manifest.into() })
    }

    pub fn root(&self) -> &Path {
        self.metadata.workspace_root.as_std_path()
    }

    /// The packages to read skills from. It is empty if a workspace has none with any.
    pub(super) fn with_skills(
        &self,
        choice: &Packages,
        whole_workspace: bool,
    ) -> Result<Vec<Package>> {
        if !choice.package.is_empty() {
            return choice.package.iter().map(|name| self.named(name)).collect();
        }
        let all: Vec<_> = self.members().filter(Package::has_skills).collect();
        let Some(current) = self.current() else { return Ok(all) };
        // A package at the root that has no skills stands for its workspace.
        let stands_for_workspace = || current.dir() == self.root() && !current.has_skills();
        let wants_all = whole_workspace || stands_for_workspace();
        Ok(if wants_all && !all.is_empty() { all } else { vec![current] })
    }

    /// The one package to change.
    pub fn single(&self, choice: &Packages) -> Result<Package> {
        match &choice.package[..] {
            [name] => self.named(name),
            [] => self.current().context("this is a workspace; choose a package with `-p NAME`"),
            _ => bail!("this command works on one package at a time"),
        }
    }

    pub fn members(&self) -> impl Iterator<Item = Package> {
        let mut members = self.metadata.workspace_packages();
        members.sort_by_key(|member| &member.manifest_path);
        let member_dirs: Arc<[PathBuf]> = members
            .iter()
            .filter_map(|member| Some(member.manifest_path.parent()?.into()))
            .collect();
        members.into_iter().map(move |member| Package {
            member_dirs: member_dirs.clone(),
            metadata: member.clone(),
            workspace_root: self.root().into(),
        })
    }

    pub(super) fn current(&self) -> Option<Package> {
        let manifest = self.manifest.canonicalize().ok()?;
        self.members()
            .find(|member| member.manifest().canonicalize().is_ok_and(|own| own == manifest))
    }

    fn named(&self, name: &str) -> Result<Package> {
        if let Some(member) = self.members().find(|member| member.name() == name) {
            return Ok(member);
        }
        let names: Vec<_> =
            self.metadata.packages.iter().map(|package| package.name.as_str()).collect();
        bail!("the workspace has no package `{name}`; {}", suggest::advice(name, &names))
    }
}

impl Package {
    pub fn name(&self) -> &str {
        &self.metadata.name
    }

    pub fn manifest(&self) -> &Path {
        self.metadata.manifest_path.as_std_path()
    }

    pub fn dir(&self) -> &Path {
        self.manifest().parent().unwrap_or(Path::new(""))
    }

    /// Its dependency on the runtime, under whatever name. One for all targets comes first.
    pub fn runtime(&self) -> Option<&Dependency> {
        let is_runtime = |dependency: &&Dependency| {
            dependency.name == RUNTIME && dependency.kind == DependencyKind::Normal
        };
        let runtimes = self.metadata.dependencies.iter().filter(is_runtime);
        runtimes.min_by_key(|dependency| dependency.target.is_some())
    }

    /// Whether only its tests use the runtime, as with `doctests!`. No program of it has skills then.
    pub(super) fn embeds_nothing(&self) -> bool {
        let runtimes =
            self.metadata.dependencies.iter().filter(|dependency| dependency.name == RUNTIME);
        let kinds: Vec<_> = runtimes.map(|dependency| dependency.kind).collect();
        !kinds.is_empty() && kinds.iter().all(|kind| *kind == DependencyKind::Development)
    }

    pub(super) fn is_published(&self) -> bool {
        // Cargo gives `publish = false` as an empty list of registries.
        self.metadata.publish != Some(Vec::new())
    }

    /// A run of cargo on this package. It is the cargo that started this program, or else the user's.
    pub(super) fn cargo(&self, arguments: &[&str]) -> Command {
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args(arguments).args(["--package", self.name()]);
        cargo.arg("--manifest-path").arg(self.manifest());
        cargo
    }

    /// The files that cargo would package.
    pub(super) fn packaged_files(&self) -> Result<HashSet<PathBuf>> {
        // Without the lock file there is nothing to resolve, so nothing is fetched or written.
        let arguments = ["package", "--list", "--allow-dirty", "--offline", "--exclude-lockfile"];
        // Cargo creates its target directory even to list files.
        let unused = tempfile::tempdir()?;
        let output = self.cargo(&arguments).arg("--target-dir").arg(unused.path()).output();
        let output = output.context("cannot run cargo")?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
        let listing = String::from_utf8_lossy(&output.stdout);
        Ok(listing.lines().map(|line| self.dir().join(line)).collect())
    }

    fn has_skills(&self) -> bool {
        // A mistake in the settings is reported when they are read again.
        let Ok(settings) = read_settings(&Disk, self.manifest()) else { return true };
        let has_settings = self.metadata.metadata.get("skills").is_some();
        has_settings || settings.dirs().iter().any(|written| self.uses_dir(written, &settings))
    }

    /// Whether `written`, an entry of `dirs`, is a skills directory of this package.
    fn uses_dir(&self, written: &str, settings: &Settings) -> bool {
        match settings.root(written) {
            Ok(root) if root.kind == RootKind::Source && !root.relative.starts_with("..") => {
                // In a workspace, `skills/` may be a member package rather than a skills directory.
                root.path.exists() && !root.path.join("Cargo.toml").exists()
            }
            // A folder that the workspace names for all is only for the members that embed skills.
            _ => self.runtime().is_some(),
        }
    }
}

/// The folder of each package in the workspace of `manifest`. If cargo cannot tell, it is only its own.
pub fn member_dirs(manifest: &Path) -> Vec<PathBuf> {
    match Workspace::at(manifest) {
        Ok(workspace) => workspace.members().map(|member| member.dir().to_owned()).collect(),
        Err(_) => manifest.parent().map(PathBuf::from).into_iter().collect(),
    }
}

/// The `Cargo.toml` in `dir`, or in the nearest folder above it that has one.
pub fn nearest_manifest(dir: &Path) -> Option<PathBuf> {
    dir.ancestors().map(|above| above.join("Cargo.toml")).find(|manifest| manifest.is_file())
}

fn metadata(manifest: &Path) -> Result<Metadata> {
    MetadataCommand::new().manifest_path(manifest).no_deps().exec().map_err(|error| match error {
        cargo_metadata::Error::CargoMetadata { stderr } => {
            anyhow!("cargo cannot read the package:\n{}", stderr.trim())
        }
        error => anyhow!(error).context("cannot run `cargo metadata`"),
    })
}

/// A warning, if the package uses another version of the runtime.
pub fn version_mismatch(package: &Package) -> Option<String> {
    let own: Version = env!("CARGO_PKG_VERSION").parse().ok()?;
    let dependency = package.runtime()?;
    let version = version_on_disk(dependency).or_else(|| locked_version(package, dependency));
    let used = match version {
        Some(version) if version == own => return None,
        Some(version) => version.to_string(),
        None if dependency.req.matches(&own) => return None,
        None => dependency.req.to_string(),
    };
    Some(format!(
        "`{}` uses {RUNTIME} {used}, but this is cargo-skills {own}, so its build may find other problems",
        package.name()
    ))
}

/// The version of the runtime, if it is a path dependency.
fn version_on_disk(dependency: &Dependency) -> Option<Version> {
    let manifest = dependency.path.as_ref()?.join("Cargo.toml");
    let packages = metadata(manifest.as_std_path()).ok()?.packages;
    packages.into_iter().find(|package| package.name == RUNTIME).map(|package| package.version)
}

/// The first version of the runtime in `Cargo.lock` that `dependency` allows.
fn locked_version(package: &Package, dependency: &Dependency) -> Option<Version> {
    let lock = read_toml(&package.workspace_root.join("Cargo.lock")).ok()?;
    let entries = lock.get("package")?.as_array_of_tables()?;
    let runtimes =
        entries.iter().filter(|entry| entry.get("name").and_then(Item::as_str) == Some(RUNTIME));
    let mut versions = runtimes.filter_map(|entry| entry.get("version")?.as_str()?.parse().ok());
    versions.find(|version| dependency.req.matches(version))
}
