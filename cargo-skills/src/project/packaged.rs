//! Asks cargo which files it would package.

use std::collections::HashSet;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::cargo::{Package, cargo_program};

pub(super) fn files(package: &Package) -> Result<HashSet<PathBuf>> {
    let mut cargo = Command::new(cargo_program());
    // Without the lock file there is nothing to resolve, so nothing is fetched or written.
    cargo.args([
        "package",
        "--list",
        "--allow-dirty",
        "--offline",
        "--exclude-lockfile",
        "--package",
        package.name(),
    ]);
    // Cargo creates its target directory even to list files.
    let unused = tempfile::tempdir()?;
    cargo.arg("--target-dir").arg(unused.path());
    let output = cargo
        .arg("--manifest-path")
        .arg(package.manifest())
        .output()
        .context("cannot run cargo")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    let listing = String::from_utf8_lossy(&output.stdout);
    Ok(listing.lines().map(|line| package.dir().join(line)).collect())
}
