//! The private folder of one run, and the files that the script wrote.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use tempfile::TempDir;

/// It has the copy of the skill, and the script's `HOME`. Dropping it deletes it.
pub(crate) struct Scratch(TempDir);

/// The time and the size of each file, at one moment.
pub(crate) struct Inventory(BTreeMap<PathBuf, (Option<SystemTime>, u64)>);

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let scratch = Self(builder.prefix("skill-run-").tempdir()?);
        fs::create_dir(scratch.home())?;
        Ok(scratch)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// An empty folder, so that tools find none of the user's keys and settings there.
    pub fn home(&self) -> PathBuf {
        self.path().join("home")
    }

    /// Lists the files here, and those in the folder of the cache that the script runs in.
    pub fn inventory(&self, in_cache: Option<&Path>) -> Inventory {
        let home = self.home();
        let mut files = BTreeMap::new();
        let mut pending: Vec<PathBuf> =
            [self.path()].into_iter().chain(in_cache).map(PathBuf::from).collect();
        while let Some(dir) = pending.pop() {
            for entry in fs::read_dir(&dir).into_iter().flatten().flatten() {
                let is_of_tool =
                    dir == home && entry.file_name().to_string_lossy().starts_with('.');
                match entry.metadata() {
                    Ok(_) if is_of_tool => {}
                    Ok(found) if found.is_dir() => pending.push(entry.path()),
                    Ok(found) => {
                        _ = files.insert(entry.path(), (found.modified().ok(), found.len()))
                    }
                    Err(_) => {}
                }
            }
        }
        Inventory(files)
    }

    /// Deletes the folder, unless one of the `written` files is in it.
    pub fn finish(self, written: &[PathBuf]) {
        if written.iter().any(|file| file.starts_with(self.path())) {
            let _ = self.0.keep();
        }
    }
}

impl Inventory {
    /// The files that are new or changed since `earlier`, the shallowest first.
    pub fn written_since(self, earlier: &Self) -> Vec<PathBuf> {
        let changed = self.0.into_iter().filter(|(path, now)| earlier.0.get(path) != Some(now));
        let mut paths: Vec<_> = changed.map(|(path, _)| path).collect();
        paths.sort_by_key(|path| path.components().count());
        paths
    }
}
