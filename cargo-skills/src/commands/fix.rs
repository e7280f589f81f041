//! Carries out a plan of fixes.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use fs_err as fs;
use skills_check::fix::{FileChange, Plan};
use skills_core::path;

use crate::atomic;

/// Returns how many findings were fixed.
pub fn write(plan: &Plan) -> Result<usize> {
    for (path, change) in &plan.files {
        write_file(path, change).with_context(|| format!("cannot fix {}", path::display(path)))?;
    }
    Ok(plan.files.values().map(|change| change.fixed).sum())
}

fn write_file(path: &Path, FileChange { before, after, rename, .. }: &FileChange) -> Result<()> {
    let Some(before) = before else { return atomic::create(path, after) };
    // A file that two skills link to may have been fixed through the other.
    let now = fs::read(path)?;
    if now != *after {
        ensure!(now == *before, "it changed while it was being checked; run this again");
        atomic::replace(path, after)?;
    }
    // The check found no file of this name. On some systems the name leads to this very file.
    rename.map_or(Ok(()), |name| Ok(fs::rename(path, path.with_file_name(name))?))
}
