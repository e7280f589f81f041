//! The private folder of one run, and the files that the script wrote.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use tempfile::TempDir;

/// It has the copy of the skill, and the script's `HOME`. Dropping it deletes it.
pub(crate) struct Scratch(TempDir);

/// The time and the size of each file, at one moment.
type Inventory = BTreeMap<PathBuf, (Option<SystemTime>, u64)>;

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let scratch = Self(builder.prefix("skill-run-").tempdir()?);
        fs::create_dir(scratch.home())?;
        #[cfg(target_os = "macos")]
        if let Some(real_home) = std::env::home_dir() {
            link_python_packages(&real_home, &scratch.home())?;
        }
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
        let mut pending = vec![self.path().to_owned()];
        if let Some(dir) = in_cache {
            pending.push(dir.to_owned());
        }
        while let Some(dir) = pending.pop() {
            let Ok(entries) = fs::read_dir(&dir) else { continue };
            for entry in entries.flatten() {
                // Hidden files in `HOME` belong to tools, and not to the script.
                if dir == home && entry.file_name().to_string_lossy().starts_with('.') {
                    continue;
                }
                let Ok(found) = entry.metadata() else { continue };
                if found.is_dir() {
                    pending.push(entry.path());
                } else {
                    files.insert(entry.path(), (found.modified().ok(), found.len()));
                }
            }
        }
        files
    }

    /// Deletes the folder, unless the script wrote to it. Returns where each file that it wrote is
    /// now, the shallowest first.
    pub fn finish(self, before: &Inventory, in_cache: Option<&Path>) -> Vec<PathBuf> {
        let mut written = Vec::new();
        for (path, now) in self.inventory(in_cache) {
            match before.get(&path) {
                Some(then) if *then == now => {}
                // The next use of the cache puts a file of the skill back as it was.
                Some(_) => written.push(self.copy_from_cache(&path, in_cache).unwrap_or(path)),
                None => written.push(path),
            }
        }
        written.sort_by_key(|path| path.components().count());
        if written.iter().any(|file| file.starts_with(self.path())) {
            let _ = self.0.keep();
        }
        written
    }

    /// Copies `file` here, if it is in the cache.
    fn copy_from_cache(&self, file: &Path, in_cache: Option<&Path>) -> Option<PathBuf> {
        let path_in_skill = file.strip_prefix(in_cache?).ok()?;
        let copy = self.path().join("changed").join(path_in_skill);
        fs::create_dir_all(copy.parent()?).ok()?;
        fs::copy(file, &copy).ok()?;
        Some(copy)
    }
}

/// Lets Python find under `home` what `pip install --user` has put under `real_home`.
#[cfg(any(target_os = "macos", all(test, unix)))]
fn link_python_packages(real_home: &Path, home: &Path) -> io::Result<()> {
    for (parent, name) in [("Library", "Python"), (".local", "lib")] {
        let packages = real_home.join(parent).join(name);
        if packages.is_dir() {
            fs::create_dir(home.join(parent))?;
            std::os::unix::fs::symlink(packages, home.join(parent).join(name))?;
        }
    }
    Ok(())
}

#[cfg(all(test, unix))]
#[test]
fn linked_packages_are_found_and_outlast_the_run() {
    let real_home = tempfile::tempdir().unwrap();
    let package = "Library/Python/3.9/lib/python/site-packages/rich";
    fs::create_dir_all(real_home.path().join(package)).unwrap();
    let scratch = Scratch(tempfile::tempdir().unwrap());
    fs::create_dir(scratch.home()).unwrap();
    link_python_packages(real_home.path(), &scratch.home()).unwrap();
    assert!(scratch.home().join(package).is_dir());
    let before = scratch.inventory(None);
    assert!(scratch.finish(&before, None).is_empty() && real_home.path().join(package).is_dir());
}
