//! Finds the files in which a skill's author may have put cases.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use skills_read::fs::{Disk, EntryKind, FileSystem};

/// Other folders in `evals/` have the inputs of tasks, which may be any JSON.
const CASE_FOLDERS: [&str; 4] = ["evals", "evals/scenarios", "evals/tasks", "evaluations"];
const CASE_FILES: [&str; 3] = ["evals.json", "eval.yaml", "eval.yml"];

pub(super) struct Files {
    pub to_read: Vec<PathBuf>,
    /// Each other file or folder among them, and why it is not read.
    pub passed_over: Vec<(PathBuf, &'static str)>,
}

/// The files of cases of the skill in `dir`, even if they are excluded from the binary.
pub(super) fn find(dir: &Path) -> Result<Files> {
    let beside_skill_md =
        CASE_FILES.iter().map(|name| dir.join(name)).filter(|file| file.is_file());
    let mut files = Files { to_read: beside_skill_md.collect(), passed_over: Vec::new() };
    let folders = CASE_FOLDERS.map(|folder| dir.join(folder));
    for folder in folders.iter().filter(|folder| folder.is_dir()) {
        let entries =
            Disk.entries(folder).with_context(|| format!("cannot list {}", folder.display()))?;
        for (name, _) in entries {
            let path = folder.join(&name);
            let is_hidden = name.as_encoded_bytes().starts_with(b".");
            if is_hidden || folders.contains(&path) {
                continue;
            }
            match reason_to_pass_over(&path) {
                Some(reason) => files.passed_over.push((path, reason)),
                None => files.to_read.push(path),
            }
        }
    }
    Ok(files)
}

fn reason_to_pass_over(path: &Path) -> Option<&'static str> {
    if path.is_dir() {
        return Some("only `scenarios` and `tasks` are searched for cases");
    }
    let is_json_or_yaml = has_extension(path, "json") || is_yaml(path);
    if !Disk.is(EntryKind::File, path) || !is_json_or_yaml {
        return Some("it is not a JSON or YAML file");
    }
    None
}

pub(super) fn is_yaml(path: &Path) -> bool {
    has_extension(path, "yaml") || has_extension(path, "yml")
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
