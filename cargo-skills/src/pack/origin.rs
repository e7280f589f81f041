//! Tells which set a packed skill is from, so that only a pack of that whole set removes it.

use std::path::Path;

use serde::{Deserialize, Serialize};
use skills_core::path;
use skills_read::config::{Root, RootKind};
use skills_write::{Digest, real_path};

use crate::project::Target;

const HASH_DIGITS: usize = 16;

#[derive(Clone, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum PackOrigin {
    /// Its name.
    Package(String),
    /// A hash of the way to a folder outside any package. The record may be published.
    Folder(String),
}

/// The origin of the skills under one root.
pub struct RootOrigin {
    pub root: Root,
    pub origin: PackOrigin,
    /// Whether the command packs every skill that has this origin.
    pub is_whole: bool,
}

/// The origin of each root of `target`, for the record in `out`.
pub fn origins(target: &Target, out: &Path) -> Vec<RootOrigin> {
    let package = target.owner();
    let package_roots = target.settings.roots();
    let is_packed = |own: &Root| target.roots.iter().any(|root| root.path == own.path);
    let is_package_whole = package_roots.iter().all(is_packed);

    let mut origins = Vec::new();
    for root in &target.roots {
        let is_in_package = target.package.is_some()
            || package_roots.iter().any(|own| root.path.starts_with(&own.path));
        origins.push(match &package {
            Some(package) if is_in_package => RootOrigin {
                root: root.clone(),
                origin: PackOrigin::Package(package.name().into()),
                is_whole: is_package_whole,
            },
            _ => outside_package(root, out),
        });
    }
    origins
}

fn outside_package(root: &Root, out: &Path) -> RootOrigin {
    let folder = match &root.kind {
        RootKind::Picked { home: Some(skills_dir) } => skills_dir,
        _ => &root.path,
    };
    let digest = Digest::of(path::between(&real_path(out), &real_path(folder)));
    let origin = PackOrigin::Folder(digest.as_str()[..HASH_DIGITS].into());
    RootOrigin { root: root.clone(), origin, is_whole: *folder == root.path }
}
