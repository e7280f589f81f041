//! All that the macro can learn of the build that it runs in.

use std::path::{self, PathBuf};
use std::{env, io};

use skills_read::fs::{Disk, FileSystem};

pub(crate) struct Build<'a> {
    pub fs: &'a dyn FileSystem,
    pub variable: &'a dyn Fn(&str) -> Option<String>,
    /// Whether rust-analyzer expands the macro. It does not do so again when a skill changes.
    pub is_editor: bool,
}

impl Build<'_> {
    pub fn current() -> Self {
        let program = env::current_exe().unwrap_or_default();
        let name = program.file_name().unwrap_or_default().to_string_lossy();
        let is_editor = name.starts_with("rust-analyzer");
        Self { fs: &Disk, variable: &|name| env::var(name).ok(), is_editor }
    }

    /// Without cargo, paths are relative to wherever rustc runs.
    pub fn package_dir(&self) -> io::Result<PathBuf> {
        path::absolute((self.variable)("CARGO_MANIFEST_DIR").unwrap_or(".".into()))
    }
}
