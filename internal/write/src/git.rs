//! Tells a file that the user deleted from one that git never committed.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;

use skills_core::spec::SKILL_MD;
use skills_core::{git, path};

use crate::place::real_path;

/// The `missing` files of `folder` that a `.gitignore` keeps out of a commit which has the skill.
/// Without git there are none.
pub(crate) fn left_out_of_commits(folder: &Path, missing: &[String]) -> Vec<String> {
    if missing.is_empty() || !folder.is_dir() {
        return Vec::new();
    }
    let asked = missing.iter().map(String::as_str).chain([SKILL_MD]);
    let ignored = ignored_among(&real_path(folder), asked).unwrap_or_default();
    // A folder that is ignored as a whole did not come from a commit.
    let is_skill_ignored = ignored.iter().any(|path| path == SKILL_MD);
    if is_skill_ignored { Vec::new() } else { ignored }
}

/// Asks git which of `paths` in `folder` it ignores.
fn ignored_among<'a>(
    folder: &Path,
    paths: impl Iterator<Item = &'a str>,
) -> io::Result<Vec<String>> {
    let top = folder.ancestors().find(|above| above.join(".git").exists()).unwrap_or(folder);
    // A repository of our own, so that the project need have none, and its settings run nothing.
    let repository = tempfile::tempdir()?;
    let in_repository = || {
        let mut command = git::command(folder);
        command.env("GIT_DIR", repository.path()).env("GIT_WORK_TREE", path::display(top));
        command
    };
    in_repository().args(["init", "--quiet", "--template="]).output()?;
    let output = in_repository()
        .args(["check-ignore", "--no-index", "--stdin", "-z"])
        .stdin(list_in_file(paths)?)
        .output()?;
    let answer = String::from_utf8_lossy(&output.stdout);
    Ok(answer.split('\0').filter_map(|path| path.strip_prefix("./")).map(String::from).collect())
}

/// A temporary file with a NUL after each path, ready to be read.
fn list_in_file<'a>(paths: impl Iterator<Item = &'a str>) -> io::Result<File> {
    let mut list = tempfile::tempfile()?;
    for path in paths {
        write!(list, "./{path}\0")?;
    }
    list.rewind()?;
    Ok(list)
}
