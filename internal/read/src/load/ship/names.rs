//! The names that decide what ships: leftovers of tools and editors, secrets, and samples.

use std::ffi::OsString;
use std::path::Path;

use skills_core::path;

use crate::fs::{EntryKind, FileSystem};
use crate::text_file::TextFile;

/// Under a folder of one of these names, a name with a dot is meant to be copied.
pub(super) const SAMPLE_FOLDERS: [&str; 3] = ["assets", "templates", "examples"];
/// A name with one of these words is a sample, as `.env.example` is.
const SAMPLES: [&str; 7] = ["example", "sample", "template", "tmpl", "tpl", "dist", "defaults"];

/// Whether the file or folder at `path` is no part of a skill, and has none in it.
pub(crate) fn is_leftover(fs: &dyn FileSystem, path: &Path) -> bool {
    const NAMES: [&str; 13] = [
        ".git",
        ".hg",
        ".svn",
        ".jj",
        ".cargo-ok",
        "node_modules",
        "__pycache__",
        "__MACOSX",
        ".DS_Store",
        "Thumbs.db",
        "desktop.ini",
        ".ipynb_checkpoints",
        ".tox",
    ];
    let name = &*path.file_name().unwrap_or_default().to_string_lossy();
    let is_editors = name.ends_with('~')
        || name.starts_with(".#")
        || (name.len() > 1 && name.starts_with('#') && name.ends_with('#'));
    is_editors
        || NAMES.contains(&name)
        || name.starts_with("._")
        || is_trash(name)
        || matches!(name.rsplit_once('.'), Some((_, "swp" | "swo" | "pyc" | "pyo" | "egg-info")))
        || (is_backup(name) && fs.metadata(&path.with_extension("")).is_ok())
}

/// Whether git keeps a file of this name for itself.
pub(crate) fn is_gits_own(name: &str) -> bool {
    matches!(name, ".git" | ".gitignore" | ".gitattributes" | ".gitmodules" | ".mailmap")
}

/// Whether a name is that of a backup. `x.md.bak` is a leftover if `x.md` is beside it.
fn is_backup(name: &str) -> bool {
    matches!(name.rsplit_once('.'), Some((_, "bak" | "orig" | "rej")))
}

/// Other hidden folders, such as `.system` and `.web-archive`, may be categories of skills.
fn is_trash(name: &str) -> bool {
    const NAMES: [&str; 14] = [
        "trash",
        "trashes",
        "archive",
        "archives",
        "archived",
        "backup",
        "backups",
        "disabled",
        "deleted",
        "old",
        "history",
        "snapshot",
        "snapshots",
        "stversions",
    ];
    name.strip_prefix('.')
        .is_some_and(|rest| NAMES.iter().any(|known| rest.eq_ignore_ascii_case(known)))
}

/// Whether a folder with these entries is build output or a Python environment.
pub(crate) fn is_made_by_tool(entries: &[(OsString, EntryKind)]) -> bool {
    entries.iter().any(|(name, _)| {
        matches!(
            name.to_str(),
            Some("CACHEDIR.TAG" | "pyvenv.cfg" | "conda-meta" | ".rustc_info.json")
        )
    })
}

/// Whether a file's name, with that of its folder, marks it as a secret.
pub(crate) fn is_secret_path(path: &str) -> bool {
    const PLACES: [(&str, &str); 3] =
        [(".aws", "credentials"), (".git", "config"), (".docker", "config.json")];
    let (folder, name) = path::split(path);
    let parent = path::split(folder.trim_end_matches('/')).1;
    PLACES.contains(&(parent, name)) || (has_secret_name(name) && !is_sample_of_secret(name))
}

/// Whether a file is made to be copied and filled in, as `.npmrc.example` is.
pub(crate) fn is_sample(name: &str) -> bool {
    let mut endings = name.trim_start_matches('.').split('.').skip(1);
    endings.any(|ending| SAMPLES.contains(&ending)) || is_sample_of_secret(name)
}

/// Whether a file shows the form of a secret, as `.env-sample` does.
fn is_sample_of_secret(name: &str) -> bool {
    let name = original_name(name);
    has_secret_name(&name)
        && !matches!(extension(&name), "p12" | "pfx")
        && name.split(['.', '-', '_']).any(|part| SAMPLES.contains(&part))
}

fn has_secret_name(name: &str) -> bool {
    const NAMES: [&str; 9] = [
        "id_rsa",
        "id_dsa",
        "id_ecdsa",
        "id_ed25519",
        "credentials.json",
        ".netrc",
        ".pgpass",
        ".pypirc",
        ".git-credentials",
    ];
    let name = original_name(name);
    // As in `.env.local` and `.envrc-work`.
    let first_hidden_word =
        name.strip_prefix('.').and_then(|rest| rest.split(['.', '-', '_']).next());
    NAMES.contains(&&*name)
        || matches!(extension(&name), "p12" | "pfx" | "env" | "envrc")
        || matches!(first_hidden_word, Some("env" | "envrc"))
        || (name.starts_with("client_secret") && extension(&name) == "json")
}

/// Whether the start of a file shows it to be a private key, or to have a registry's token. A
/// document that quotes a key is not.
pub(crate) fn has_secret_contents(name: &str, head: &[u8]) -> bool {
    let name = original_name(name);
    // 0xEF, 0xFE and 0xFF start byte-order marks.
    let may_be_key = matches!(
        head.trim_ascii_start(),
        [b'-', b'-', b'-', b'-', ..] | [b'P', b'u', ..] | [0xef | 0xfe | 0xff, ..]
    );
    if !may_be_key && !matches!(extension(&name), "json" | "pem" | "key" | "npmrc") {
        return false;
    }
    let decoded = TextFile::decode("", head).text;
    let text = decoded.trim_start();
    match extension(&name) {
        // A cloud service account keeps its key in a JSON string.
        "json" => text.contains("\"private_key\"") && text.contains("PRIVATE KEY-----\\nMII"),
        "npmrc" => text.lines().any(sets_npm_token),
        end if matches!(end, "pem" | "key") || text.starts_with("-----B") => {
            text.lines().any(|line| line.starts_with("-----BEGIN ") && line.contains("PRIVATE KEY"))
        }
        _ => text.starts_with("PuTTY-User-Key-File-"),
    }
}

/// Whether a line of an `.npmrc` has a token itself, and not a variable for one.
fn sets_npm_token(line: &str) -> bool {
    let Some((key, value)) = line.split_once('=') else { return false };
    (key.contains("_auth") || key.contains("_password")) && !value.contains("${")
}

/// `name` in lowercase, and without the ending of a backup.
fn original_name(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    match name.rsplit_once('.') {
        Some((original, _)) if is_backup(&name) => original.into(),
        _ => name,
    }
}

fn extension(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, extension)| extension)
}
