//! What is known of the cargo package that embeds the skills. The macro and the command each
//! find it out in their own way.

use std::collections::HashSet;
use std::path::PathBuf;

use crate::config::Root;

/// The facts for the rules under `rules/package`.
#[derive(Clone, Debug)]
pub struct Package {
    /// The package's folder.
    pub dir: PathBuf,
    /// The skills directories.
    pub roots: Vec<Root>,
    /// Its build script, if that was looked at.
    pub build_script: Option<BuildScript>,
    /// The files that `cargo package` would keep, if cargo was asked.
    pub packaged: Option<HashSet<PathBuf>>,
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
    },
}
