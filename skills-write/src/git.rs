//! Tells a file that the user deleted from one that git never committed.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use skills_core::path;
use skills_core::spec::SKILL_MD;

use crate::place::real_path;

/// Those of the `missing` files of `folder` that a `.gitignore` keeps out of a commit which has the
/// skill. Without git there are none.
pub(crate) fn left_out_of_commits(folder: &Path, missing: &[String]) -> Vec<String> {
    if missing.is_empty() || !folder.is_dir() {
        return Vec::new();
    }
    let asked = missing.iter().map(String::as_str).chain([SKILL_MD]);
    let ignored = ignored(&real_path(folder), asked).unwrap_or_default();
    // A folder that is ignored as a whole did not come from a commit.
    if ignored.iter().any(|path| path == SKILL_MD) { Vec::new() } else { ignored }
}

fn ignored<'a>(folder: &Path, paths: impl Iterator<Item = &'a str>) -> io::Result<Vec<String>> {
    let top = folder.ancestors().find(|above| above.join(".git").exists()).unwrap_or(folder);
    // A repository of our own, so that the project need have none, and its settings run nothing.
    let scratch = tempfile::tempdir()?;
    let git = || {
        let mut git = Command::new("git");
        git.env("GIT_DIR", scratch.path()).env("GIT_WORK_TREE", path::display(top));
        git.env_remove("GIT_COMMON_DIR").env_remove("GIT_INDEX_FILE").current_dir(folder);
        git
    };
    git().args(["init", "--quiet", "--template="]).output()?;
    let mut list = tempfile::tempfile()?;
    for path in paths {
        write!(list, "./{path}\0")?;
    }
    io::Seek::rewind(&mut list)?;
    let answer = git()
        .args(["check-ignore", "--no-index", "--stdin", "-z"])
        .stdin(Stdio::from(list))
        .output()?;
    let answer = String::from_utf8_lossy(&answer.stdout);
    Ok(answer.split('\0').filter_map(|path| path.strip_prefix("./")).map(String::from).collect())
}
