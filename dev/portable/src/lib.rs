//! Links and modes for tests. With these, a test that needs either still compiles for Windows, and is
//! counted there as ignored, with its reason: `#[cfg_attr(windows, ignore = "needs links")]`.

use std::fs;
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;
#[cfg(unix)]
pub use std::os::unix::fs::symlink;
#[cfg(windows)]
pub use std::os::windows::fs::symlink_file as symlink;
use std::path::Path;

/// The permission bits of `path` itself. Windows knows only whether it is read-only.
pub fn mode(path: impl AsRef<Path>) -> u32 {
    let permissions = fs::symlink_metadata(path).unwrap().permissions();
    #[cfg(unix)]
    return permissions.mode() & 0o777;
    #[cfg(windows)]
    return if permissions.readonly() { 0o400 } else { 0o600 };
}

/// Sets the permission bits of `path`, as far as the system has them.
pub fn set_mode(path: impl AsRef<Path>, mode: u32) {
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    #[cfg(unix)]
    permissions.set_mode(mode);
    #[cfg(windows)]
    permissions.set_readonly(mode & 0o200 == 0);
    fs::set_permissions(path, permissions).unwrap();
}

/// A handle with which the times of a folder can be set.
pub fn open_folder(path: &Path) -> fs::File {
    let mut options = fs::File::options();
    #[cfg(windows)]
    {
        use std::os::windows::fs::OpenOptionsExt;
        const FILE_FLAG_BACKUP_SEMANTICS: u32 = 0x0200_0000;
        options.write(true).custom_flags(FILE_FLAG_BACKUP_SEMANTICS);
    }
    options.read(true).open(path).unwrap()
}
