//! Says where the sources are in the project, so that an installer never writes to them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use skills_core::path;
use skills_read::fs::FileSystem;

use super::data::CheckoutPaths;
use crate::build::Build;
use crate::load::Loaded;

pub(super) fn checkout_paths(build: &Build, loaded: &Loaded) -> Option<CheckoutPaths> {
    let package = (build.variable)("CARGO_PKG_NAME")?;
    let package_dir = build.fs.resolve(loaded.settings.package_dir()).ok()?;
    let manifest = package_dir.join("Cargo.toml");
    let mut sources = Vec::new();
    for source in sources_and_linked_skills(build.fs, loaded) {
        let common_folder = package_dir.ancestors().find(|above| source.starts_with(above));
        // A way that starts outside the project would tell of the build machine's folders.
        if let Some(top) = common_folder
            && is_project(build.fs, top)
        {
            sources.push((path::between(top, &manifest), path::between(top, &source)));
        }
    }
    Some(CheckoutPaths { package, sources })
}

fn is_project(fs: &dyn FileSystem, dir: &Path) -> bool {
    fs.metadata(&dir.join("Cargo.toml")).is_ok() || fs.metadata(&dir.join(".git")).is_ok()
}

/// Each source that is written by hand, and each skill's folder that a link puts in one.
fn sources_and_linked_skills(fs: &dyn FileSystem, loaded: &Loaded) -> BTreeSet<PathBuf> {
    let mut sources = BTreeSet::from_iter(loaded.real_sources.clone());
    for skill in &loaded.skills {
        let place = &skill.place;
        if place.is_linked
            && !place.is_generated
            && let Ok(skill_md) = fs.resolve(&place.skill_md)
            && let Some(folder) = skill_md.parent()
        {
            sources.insert(folder.into());
        }
    }
    sources
}
