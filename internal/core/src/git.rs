//! The one way to start git.

use std::path::Path;
use std::process::Command;

/// With these, a repository's own settings start no program.
const SETTINGS: [&str; 4] = [
    "core.hooksPath=.git/no-hooks",
    "core.fsmonitor=false",
    "protocol.ext.allow=never",
    // Git for Windows otherwise refuses a path of more than 260 characters.
    "core.longpaths=true",
];

/// In a hook, these name the repository and the commit that is being made.
const HOOK_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"];

/// The user's own `git`, to be run in `dir`.
pub fn command(dir: &Path) -> Command {
    let mut git = Command::new("git");
    for setting in SETTINGS {
        git.args(["-c", setting]);
    }
    for name in HOOK_VARIABLES {
        git.env_remove(name);
    }
    git.current_dir(dir);
    git
}
