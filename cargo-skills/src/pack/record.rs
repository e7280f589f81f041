//! The record of what `pack` wrote in one folder. It says which set each skill is from, so that
//! only a pack of that whole set removes the skill.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use skills_core::path;
use skills_read::config::{Root, RootKind};
use skills_write::{Digest, LedgerFormat, Record, real_path};

use super::kind::Kind;
use crate::project::Target;

pub(super) const RECORD_FILE: &str = ".skills-pack.json";
const HASH_DIGITS: usize = 16;

/// What was written for each skill, by its name.
pub(super) type Entries = BTreeMap<String, Entry>;

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
pub(super) struct Entry {
    /// A skill of unknown origin is never removed.
    pub from: Option<Origin>,
    #[serde(flatten)]
    pub record: Record,
}

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
pub(super) struct PackRecord {
    pub kinds: BTreeMap<Kind, Entries>,
}

impl LedgerFormat for PackRecord {
    const VERSION: u64 = 1;

    fn records(&self) -> Vec<&Record> {
        self.kinds.values().flat_map(Entries::values).map(|entry| &entry.record).collect()
    }
}

#[derive(Clone, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// Its name.
    Package(String),
    /// A hash of the path from the output to a folder outside any package. The record may be
    /// published, so it does not have the path itself.
    Folder(String),
}

/// The origin of the skills under one root.
pub struct RootOrigin {
    pub path: PathBuf,
    pub origin: Origin,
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
        let (origin, is_whole) = match &package {
            Some(package) if is_in_package => {
                (Origin::Package(package.name().into()), is_package_whole)
            }
            _ => {
                let folder = match &root.kind {
                    RootKind::Picked { home: Some(skills_dir) } => skills_dir,
                    _ => &root.path,
                };
                let digest = Digest::of(path::between(&real_path(out), &real_path(folder)));
                (Origin::Folder(digest.as_str()[..HASH_DIGITS].into()), *folder == root.path)
            }
        };
        origins.push(RootOrigin { path: root.path.clone(), origin, is_whole });
    }
    origins
}
