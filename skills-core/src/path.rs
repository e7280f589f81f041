//! Paths inside a skill, which are relative and have `/` on every system.

use std::path::{Path, PathBuf};

/// A path's folder, with its slash, and its name.
pub fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

/// Each folder above `path`, the outermost first.
pub fn folders(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices('/').map(|(slash, _)| &path[..slash])
}

/// The path that `written` names when it is read from `folder`, which is empty or ends in `/`.
/// It is `None` if that climbs above the folder that `folder` is relative to.
pub fn resolve(folder: &str, written: &str) -> Option<String> {
    let mut path = folder.to_owned();
    for part in written.split('/') {
        match part {
            "" | "." => {}
            ".." => path.truncate(split(path.strip_suffix('/')?).0.len()),
            _ => {
                path.push_str(part);
                path.push('/');
            }
        }
    }
    path.pop();
    Some(path)
}

/// Whether `path` is made of names only: no part is empty, `.` or `..`.
pub fn is_plain(path: &str) -> bool {
    !path.contains('\0') && path.split('/').all(|part| !matches!(part, "" | "." | ".."))
}

/// Whether a file can be written at `path` on this system, and stays under its folder.
pub fn is_writable(path: &str) -> bool {
    is_plain(path) && !(cfg!(windows) && path.split('/').any(is_special_on_windows))
}

/// Whether Windows takes a name for a path, a stream or a device, or shortens it.
fn is_special_on_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let is_device = matches!(stem.as_str(), "con" | "prn" | "aux" | "nul")
        || matches!(
            stem.as_bytes(),
            [b'c', b'o', b'm', b'1'..=b'9'] | [b'l', b'p', b't', b'1'..=b'9']
        );
    is_device || name.contains([':', '\\']) || name.ends_with(['.', ' '])
}

/// `path` under `root`, with this system's separators.
pub fn join(root: &Path, path: &str) -> PathBuf {
    let mut joined = root.to_owned();
    joined.extend(path.split('/'));
    joined
}

/// A path of this system as messages show it: with `/` everywhere.
pub fn display(path: &Path) -> String {
    let shown = path.to_string_lossy();
    match &*shown {
        "" => ".".into(),
        _ if cfg!(windows) => shown.trim_start_matches(r"\\?\").replace('\\', "/"),
        _ => shown.into_owned(),
    }
}
