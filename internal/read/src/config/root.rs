//! A place to look for skills.

use std::path::PathBuf;

/// A parent folder, one skill's folder, one Markdown file, or the folder that a glob starts in.
#[derive(Clone, Debug)]
pub struct Root {
    /// The path from the package's folder, as a build script gives it to cargo.
    pub relative: String,
    /// Where it is.
    pub path: PathBuf,
    /// The rest of a glob, from `path`. Only its matches are then sources.
    pub glob: Option<String>,
    /// How it came to be named.
    pub kind: RootKind,
}

/// How a root came to be named.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RootKind {
    /// It is embedded or loaded as a whole.
    Source,
    /// It is a source in a place that a variable names, and outside the package's own files.
    Generated,
    /// It was picked on the command line, and may have neighbours.
    Picked {
        /// The skills directory that it is part of.
        home: Option<PathBuf>,
    },
}

impl Root {
    /// The `roots` that are not generated, and that a build script should watch.
    pub fn written_by_hand(roots: &[Self]) -> Vec<Self> {
        roots.iter().filter(|root| root.kind != RootKind::Generated).cloned().collect()
    }

    /// The source at `path`, outside any package.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { relative: String::new(), path: path.into(), glob: None, kind: RootKind::Source }
    }
}
