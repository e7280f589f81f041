//! Tells which skills of a package are other people's text.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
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
}

/// The folders of the skills that the lock of the package in `dir` records. If the lock cannot be
/// read there are none, so that no warning is hidden.
pub fn vendored_dirs(fs: &dyn FileSystem, dir: &Path) -> Vec<PathBuf> {
    let file = dir.join(LOCK_FILE);
    let Ok(bytes) = fs.read_all(&file) else { return Vec::new() };
    let Some(lock) = parse_record::<LockedDirs>(&TextFile::decode(file, &bytes).text) else {
        return Vec::new();
    };
    lock.skills.values().map(|entry| path::lexical(&path::join(dir, &entry.dir))).collect()
}
