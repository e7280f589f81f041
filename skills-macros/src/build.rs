//! All that the macro can learn of the build that it runs in.

use std::path::{self, PathBuf};
use std::{env, io};

use skills_read::fs::{Disk, FileSystem};

pub(crate) struct Build<'a> {
    pub fs: &'a dyn FileSystem,
    pub variable: &'a dyn Fn(&str) -> Option<String>,
}

impl Build<'_> {
    pub fn current() -> Self {
        Self { fs: &Disk, variable: &|name| env::var(name).ok() }
    }

    /// Without cargo, paths are relative to wherever rustc runs.
    pub fn package_dir(&self) -> io::Result<PathBuf> {
        path::absolute((self.variable)("CARGO_MANIFEST_DIR").unwrap_or(".".into()))
    }
}
