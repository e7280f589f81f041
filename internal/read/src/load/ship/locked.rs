//! Tells which skills and files of a package `cargo skills add` copied there.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;
use skills_core::path;

use crate::fs::FileSystem;
use crate::syntax::yaml::parse_record;
use crate::text_file::TextFile;

/// The file in which `cargo skills add` records what it copied.
pub const LOCK_FILE: &str = "skills.lock";

#[derive(Deserialize)]
struct LockedDirs {
    skills: BTreeMap<String, LockedDir>,
}

#[derive(Deserialize)]
struct LockedDir {
    dir: String,
    #[serde(default)]
    files: BTreeMap<String, IgnoredAny>,
}

/// The folders of the skills that the lock of the package in `dir` records. If the lock cannot be
/// read there are none, so that no warning is hidden.
pub fn vendored_dirs(fs: &dyn FileSystem, dir: &Path) -> Vec<PathBuf> {
    entries(fs, dir).map(|entry| path::lexical(&path::join(dir, &entry.dir))).collect()
}

/// The files that the lock of the package in `dir` records.
pub(super) fn locked_files(fs: &dyn FileSystem, dir: &Path) -> BTreeSet<PathBuf> {
    let mut files = BTreeSet::new();
    for entry in entries(fs, dir) {
        let folder = path::lexical(&path::join(dir, &entry.dir));
        files.extend(entry.files.keys().map(|file| path::join(&folder, file)));
    }
    files
}

fn entries(fs: &dyn FileSystem, dir: &Path) -> impl Iterator<Item = LockedDir> {
    let file = dir.join(LOCK_FILE);
    let bytes = fs.read_all(&file).unwrap_or_default();
    let lock = parse_record::<LockedDirs>(&TextFile::decode(file, &bytes).text);
    lock.into_iter().flat_map(|lock| lock.skills.into_values())
}
