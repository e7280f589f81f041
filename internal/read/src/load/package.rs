//! What is known of the cargo package that embeds the skills. The macro and the command each
//! find it out in their own way.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use crate::config::Root;

/// The facts for the rules under `rules/package`.
#[derive(Clone, Debug)]
pub struct PackageFacts {
    /// The package's folder.
    pub dir: PathBuf,
    /// The sources that are in its own files.
    pub roots: Vec<Root>,
    /// Its build script, if that was looked at.
    pub build_script: Option<BuildScript>,
    /// The files that `cargo package` would keep, if cargo was asked.
    pub packaged: Option<HashSet<PathBuf>>,
}

impl PackageFacts {
    /// The package in `dir` that embeds `roots`.
    pub fn new(
        dir: &Path,
        roots: &[Root],
        build_script: Option<BuildScript>,
        packaged: Option<HashSet<PathBuf>>,
    ) -> Self {
        Self { dir: dir.into(), roots: Root::written_by_hand(roots), build_script, packaged }
    }
}

/// What a package has for a build script.
#[derive(Clone, Debug)]
pub enum BuildScript {
    /// There is none, and cargo would run a `build.rs`.
    Missing,
    /// The manifest says `build = false`.
    Disabled,
    /// There is one.
    Present {
        /// Where it is.
        path: PathBuf,
        /// The skills directories that it does not watch.
        unwatched: Vec<Root>,
        /// All that it watches.
        watched: WatchedPaths,
    },
}

/// The paths that a build script gives to `rerun-if-changed`.
#[derive(Clone, Debug)]
pub struct WatchedPaths(pub Vec<String>);

impl WatchedPaths {
    /// Whether one of them is `path`, or a folder above it. All are from the package's folder.
    pub fn cover(&self, path: &str) -> bool {
        let path = without_dots(path);
        self.0.iter().any(|watched| {
            let rest = path.strip_prefix(without_dots(watched));
            rest.is_ok_and(|rest| !rest.starts_with("..") && !rest.is_absolute())
        })
    }
}

fn without_dots(path: &str) -> PathBuf {
    Path::new(path).components().filter(|part| *part != Component::CurDir).collect()
}
