//! Reads a file from disk only where it was when its skill was checked.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use skills_core::spec::MAX_FILE_SIZE;

/// Reads the regular file at `path`, a path that had no link in it and `checked_size` bytes.
pub(super) fn read(path: &Path, checked_size: u64) -> io::Result<Vec<u8>> {
    // This is checked before opening too, because opening a pipe would wait for a writer.
    if fs::canonicalize(path)? != path || !fs::metadata(path)?.is_file() {
        return Err(replaced());
    }
    let file = File::open(path)?;
    if !is_still_at(&file, path)? {
        return Err(replaced());
    }
    let limit = MAX_FILE_SIZE.max(checked_size);
    let mut contents = Vec::new();
    file.take(limit + 1).read_to_end(&mut contents)?;
    if contents.len() as u64 > limit {
        return Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            "the file has grown past the size limit",
        ));
    }
    Ok(contents)
}

fn replaced() -> io::Error {
    io::Error::new(
        io::ErrorKind::PermissionDenied,
        "the file was replaced by a link or a special file after it was checked",
    )
}

/// Catches a link that was swapped in between the check and the opening.
fn is_still_at(file: &File, path: &Path) -> io::Result<bool> {
    // Linux says where an open file is, which no later swap can change.
    #[cfg(target_os = "linux")]
    if let Some(opened) = path_of_open_file(file) {
        let opened = opened.as_os_str().as_encoded_bytes();
        let suffix = opened.strip_prefix(path.as_os_str().as_encoded_bytes());
        // An editor that saves by renaming may have just unlinked it.
        return Ok(matches!(suffix, Some(b"" | b" (deleted)")));
    }
    let opened = file.metadata()?;
    let named = fs::symlink_metadata(path)?;
    Ok(named.is_file() && is_same_file(&opened, &named) && fs::canonicalize(path)? == path)
}

#[cfg(target_os = "linux")]
fn path_of_open_file(file: &File) -> Option<std::path::PathBuf> {
    use std::os::fd::AsRawFd;

    fs::read_link(format!("/proc/self/fd/{}", file.as_raw_fd())).ok()
}

#[cfg(unix)]
fn is_same_file(a: &fs::Metadata, b: &fs::Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;

    a.dev() == b.dev() && a.ino() == b.ino()
}

#[cfg(not(unix))]
fn is_same_file(a: &fs::Metadata, b: &fs::Metadata) -> bool {
    a.len() == b.len() && a.created().ok() == b.created().ok()
}
