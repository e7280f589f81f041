//! Writes files so that an interruption never leaves half of one.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use skills_core::path;

/// Replaces an existing file's contents. It keeps its mode, and a link to it stays a link.
pub fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    let replace = || -> io::Result<()> {
        let real = fs::canonicalize(path)?;
        let old = fs::metadata(&real)?;
        let new = staged(&real, contents)?;
        // Only root can give a file away, and only root needs to.
        #[cfg(unix)]
        let _ = {
            use std::os::unix::fs::{MetadataExt, fchown};
            fchown(new.as_file(), Some(old.uid()), Some(old.gid()))
        };
        new.as_file().set_permissions(old.permissions())?;
        new.persist(real)?;
        Ok(())
    };
    replace().with_context(|| format!("cannot write {}", path::display(path)))
}

/// Writes a new file, and fails if there is one already.
pub fn create(path: &Path, contents: &[u8]) -> Result<()> {
    let create = || -> io::Result<_> { Ok(staged(path, contents)?.persist_noclobber(path)?) };
    create().map(drop).with_context(|| format!("cannot create {}", path::display(path)))
}

fn staged(path: &Path, contents: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    // Named like an editor's backup, so that one left by a kill is never bundled.
    let mut file = builder.suffix("~").tempfile_in(path.parent().unwrap_or(Path::new(".")))?;
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    Ok(file)
}
