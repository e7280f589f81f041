//! Says where the sources are in the project, so that an installer never writes to them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use skills_check::fs::FileSystem;
use skills_core::path;

use super::data::Checkout;
use crate::build::Build;
use crate::load::Loaded;

pub(super) fn checkout(build: &Build, loaded: &Loaded) -> Option<Checkout> {
    let package = (build.variable)("CARGO_PKG_NAME")?;
    let package_dir = build.fs.resolve(loaded.settings.package_dir()).ok()?;
    let sources = real_sources(build.fs, loaded).into_iter().filter_map(|source| {
        let top = package_dir.ancestors().find(|above| source.starts_with(above))?;
        // Any other way to a source would tell of the build machine's folders.
        let is_project =
            ["Cargo.toml", ".git"].iter().any(|mark| build.fs.metadata(&top.join(mark)).is_ok());
        let manifest = path::between(top, &package_dir.join("Cargo.toml"));
        let source = path::between(top, &source);
        is_project.then_some((manifest, source))
    });
    Some(Checkout { package, sources: sources.collect() })
}

/// Each source that is written by hand, and each skill's folder that a link puts in one.
fn real_sources(fs: &dyn FileSystem, loaded: &Loaded) -> BTreeSet<PathBuf> {
    let mut sources = BTreeSet::from_iter(loaded.real_sources.clone());
    for skill in &loaded.skills {
        let place = &skill.place;
        if place.is_linked && !place.is_generated {
            let real = fs.resolve(&place.skill_md).ok();
            sources.extend(real.as_deref().and_then(Path::parent).map(PathBuf::from));
        }
    }
    sources
}
