//! What the tests on published skills share: their data, and throwaway packages to embed it in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The settings that waive the two known violations in the published skills.
pub const WAIVERS: &str = "overrides.search-speed-optimization.name-mismatch = 'allow'\n\
    overrides.sliding-time-window.name-mismatch = 'allow'\n";

/// The root of the repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// A path in the third-party data, which must be there.
pub fn shared(path: &str) -> PathBuf {
    let path = repository().with_file_name("shared").join(path);
    assert!(path.exists(), "{} is missing", path.display());
    path
}

/// A JSON file of the third-party data.
pub fn shared_json(path: &str) -> serde_json::Value {
    serde_json::from_slice(&fs::read(shared(path)).unwrap()).unwrap()
}

/// A binary package with a copy of the published skills.
pub struct Package {
    dir: tempfile::TempDir,
    name: &'static str,
}

impl Package {
    /// `dependencies` and `settings` are the bodies of their tables. `RUNTIME` stands for its path.
    pub fn new(name: &'static str, dependencies: &str, settings: &str, main: &str) -> Self {
        let package = Self { dir: tempfile::tempdir().unwrap(), name };
        let dependencies =
            dependencies.replace("RUNTIME", repository().join("runtime").to_str().unwrap());
        let manifest = format!(
            "[package]\nname = '{name}'\nedition = '2024'\n\
             [profile.release.package.{name}]\nstrip = true\n\
             [dependencies]\n{dependencies}\n[package.metadata.skills]\n{settings}"
        );
        fs::create_dir(package.path("src")).unwrap();
        fs::copy(repository().join("Cargo.lock"), package.path("Cargo.lock")).unwrap();
        for (path, text) in
            [("Cargo.toml", &*manifest), ("src/main.rs", main), ("build.rs", "fn main() {}")]
        {
            fs::write(package.path(path), text).unwrap();
        }
        copy(&shared("real-skills/skills"), &package.path("skills"));
        package
    }

    /// A path in the package.
    pub fn path(&self, path: &str) -> PathBuf {
        self.dir.path().join(path)
    }

    /// Builds for release. Gives the program, or what cargo printed.
    pub fn build(&self) -> Result<PathBuf, String> {
        // The other tests build their projects there too, so most dependencies are compiled already.
        let target = repository().join("target/tmp/scratch");
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--release", "--color", "never", "--target-dir"]).arg(&target);
        let output = cargo.current_dir(self.dir.path()).output().unwrap();
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
        Ok(target.join("release").join(self.name))
    }
}

/// Copies contents only, so that the copy of read-only data can be deleted.
fn copy(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        let to = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy(&entry.path(), &to);
        } else {
            fs::write(to, fs::read(entry.path()).unwrap()).unwrap();
        }
    }
}
