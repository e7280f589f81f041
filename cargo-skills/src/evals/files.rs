//! Finds the files in which a skill's author may have put cases.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use skills_check::fs::{Disk, EntryKind, FileSystem};

/// Other folders in `evals/` have the inputs of tasks, which may be any JSON.
const CASE_FOLDERS: [&str; 4] = ["evals", "evals/scenarios", "evals/tasks", "evaluations"];
const CASE_FILES: [&str; 3] = ["evals.json", "eval.yaml", "eval.yml"];

#[derive(Default)]
pub(super) struct Files {
    pub to_read: Vec<PathBuf>,
    /// Each other file or folder among them, and why it is not read.
    pub passed_over: Vec<(PathBuf, &'static str)>,
}

/// Those of the skill in `dir`, even if they are excluded from the binary.
pub(super) fn find(dir: &Path) -> Result<Files> {
    let mut files = Files::default();
    files
        .to_read
        .extend(CASE_FILES.iter().map(|name| dir.join(name)).filter(|file| file.is_file()));
    let folders = CASE_FOLDERS.map(|folder| dir.join(folder));
    for folder in folders.iter().filter(|folder| folder.is_dir()) {
        let entries =
            Disk.entries(folder).with_context(|| format!("cannot list {}", folder.display()))?;
        for (name, _) in entries {
            let path = folder.join(&name);
            if name.as_encoded_bytes().starts_with(b".") || folders.contains(&path) {
                continue;
            } else if path.is_dir() {
                files
                    .passed_over
                    .push((path, "only `scenarios` and `tasks` are searched for cases"));
            } else if Disk.is(EntryKind::File, &path)
                && (has_extension(&path, "json") || is_yaml(&path))
            {
                files.to_read.push(path);
            } else {
                files.passed_over.push((path, "it is not a JSON or YAML file"));
            }
        }
    }
    Ok(files)
}

pub(super) fn is_yaml(path: &Path) -> bool {
    has_extension(path, "yaml") || has_extension(path, "yml")
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
