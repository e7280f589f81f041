//! Finds the manifests that apply to a package, and reads their settings.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use skills_core::path;

use crate::config::{Manifest, Settings, SettingsError};
use crate::diagnostic::Location;
use crate::fs::{EntryKind, FileSystem};
use crate::rules;
use crate::text_file::TextFile;

pub(super) const MANIFEST: &str = "Cargo.toml";

/// Reads the settings of the manifest at `path`, over those of its workspace. Without either
/// table, they are the defaults.
pub fn read_settings(fs: &dyn FileSystem, path: &Path) -> Result<Settings, SettingsError> {
    let own = read(fs, path)?;
    let dir = path.parent().unwrap_or(Path::new(""));
    let mut settings = Settings {
        package_dir: Some(dir.into()),
        manifests: vec![path.into()],
        ..Settings::default()
    };
    own.apply("workspace", &mut settings, rules::ALL)?;
    if let Some(root) = workspace_above(fs, &own, dir) {
        let manifest = root.join(MANIFEST);
        settings.inherited = read(fs, &manifest)?.apply("workspace", &mut settings, rules::ALL)?;
        settings.manifests.push(manifest);
        rebase_inherited_paths(fs, &mut settings, dir, &root);
    }
    let keys = own.apply("package", &mut settings, rules::ALL)?;
    settings.inherited.retain(|key| !keys.contains(key));
    Ok(settings)
}

/// An inherited path such as `agent` means the member's own, in `dir`. If there is none, this makes
/// it lead to the one in `workspace`.
fn rebase_inherited_paths(
    fs: &dyn FileSystem,
    settings: &mut Settings,
    dir: &Path,
    workspace: &Path,
) {
    let dirs = settings.dirs.iter_mut().flatten();
    for written in dirs.chain(&mut settings.shared).chain(&mut settings.alternatives) {
        let exists_in = |folder: &Path, path: &str| fs.metadata(&folder.join(path)).is_ok();
        let start = fixed_start(written);
        if !exists_in(dir, start) && exists_in(workspace, start) {
            *written = format!("{}/{written}", path::between(dir, workspace));
        }
    }
}

/// The folders of `path` before the first wildcard or variable, or all of it if it has neither.
fn fixed_start(path: &str) -> &str {
    let Some(sign) = path.find(['*', '$']) else { return path };
    let (folders, _) = path::split(&path[..sign]);
    folders.trim_end_matches('/')
}

pub(super) fn read(fs: &dyn FileSystem, path: &Path) -> Result<Manifest, SettingsError> {
    let bytes = fs.read_all(path).map_err(|error| SettingsError {
        path: path.into(),
        mistakes: vec![(Location::Path(path.into()), error.to_string())],
    })?;
    Ok(Manifest(Arc::new(TextFile::decode(path, &bytes))))
}

/// The folder of the workspace that the package in `dir` is a member of, as cargo finds it.
fn workspace_above(fs: &dyn FileSystem, own: &Manifest, dir: &Path) -> Option<PathBuf> {
    // A crate from a registry or a vendor folder is no member of whatever is around it.
    let is_unpacked = ["Cargo.toml.orig", ".cargo-checksum.json"]
        .iter()
        .any(|mark| fs.is(EntryKind::File, &dir.join(mark)));
    if own.has("workspace") || is_unpacked {
        return None;
    }
    if let Some(root) = own.texts("package", "workspace").first() {
        return Some(path::lexical(&dir.join(root)));
    }
    dir.ancestors().skip(1).find(|above| is_workspace_of(fs, above, dir)).map(PathBuf::from)
}

/// Whether `root` has the manifest of a workspace that does not exclude the package in `dir`.
fn is_workspace_of(fs: &dyn FileSystem, root: &Path, dir: &Path) -> bool {
    let Ok(manifest) = read(fs, &root.join(MANIFEST)) else { return false };
    let is_listed_in = |key| {
        manifest.texts("workspace", key).iter().any(|listed| dir.starts_with(root.join(listed)))
    };
    manifest.has("workspace") && (is_listed_in("members") || !is_listed_in("exclude"))
}
