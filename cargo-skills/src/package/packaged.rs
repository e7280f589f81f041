//! Whether `cargo package` would keep every embedded file.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use skills_core::Report;
use skills_core::diagnostic::Diagnostic;
use skills_core::rules::NOT_PACKAGED;
use skills_core::skill::{Place, Skill};

use super::Package;

/// With more dropped files than this, a skill gets one finding for them all.
const MAX_NAMED: usize = 5;

/// The files that cargo would package.
pub struct Packaged {
    dir: PathBuf,
    files: HashSet<PathBuf>,
}

impl Packaged {
    pub fn ask_cargo(package: &Package) -> Result<Self> {
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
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
        let files = String::from_utf8_lossy(&output.stdout)
            .lines()
            .map(|line| package.dir().join(line))
            .collect();
        Ok(Self { dir: package.dir().into(), files })
    }

    pub fn check(&self, skill: &Skill, report: &mut Report) {
        let Place { dir, skill_md, .. } = &skill.place;
        let paths = [skill_md.clone()]
            .into_iter()
            .chain(skill.files.iter().map(|file| dir.join(&file.path)));
        let dropped: Vec<_> = paths.filter(|path| !self.files.contains(path)).collect();
        let (named, what) = match dropped.len() {
            count @ MAX_NAMED.. => {
                (&dropped[..1], format!("this file, and {} more of its skill", count - 1))
            }
            _ => (&dropped[..], "this file".into()),
        };
        for path in named {
            let finding =
                Diagnostic::new(&NOT_PACKAGED, path, format!("`cargo package` would drop {what}"));
            report.push(finding.help(self.remedy(path)));
        }
    }

    fn remedy(&self, path: &Path) -> &'static str {
        let mut folders = path.ancestors().skip(1).take_while(|folder| *folder != self.dir);
        if !path.strip_prefix(&self.dir).is_ok_and(|inside| !inside.starts_with("..")) {
            "it is outside the package; move the skills in, or link to them"
        } else if folders.any(|folder| folder.join("Cargo.toml").exists()) {
            "cargo drops a folder that holds a Cargo.toml; rename that file, to Cargo.toml.in for instance"
        } else {
            "it is ignored, hidden or excluded; see .gitignore, and `include` and `exclude` under [package]"
        }
    }
}
