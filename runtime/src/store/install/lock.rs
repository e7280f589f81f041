//! Keeps two installers out of one skills directory, without leaving a file there for git to see.

use std::io;
use std::path::Path;

use fs_err as fs;

/// What to lock for the skills directory `dir`, which must exist.
#[cfg(unix)]
pub(super) fn handle(dir: &Path) -> io::Result<fs::File> {
    fs::File::open(dir)
}

/// Windows cannot lock a directory, so a file in the user's temporary folder stands for it.
#[cfg(not(unix))]
pub(super) fn handle(dir: &Path) -> io::Result<fs::File> {
    let id = crate::store::files::sha256([fs::canonicalize(dir)?.as_os_str().as_encoded_bytes()]);
    let path = std::env::temp_dir().join(format!("skills-install-{id}.lock"));
    fs::OpenOptions::new().create(true).write(true).truncate(false).open(path)
}
