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
    let (own, dir) = (read(fs, path)?, path.parent().unwrap_or(Path::new("")));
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
        // A default such as `agent` means each member's own. Failing that, it is the workspace's.
        let paths = settings
            .dirs
            .iter_mut()
            .flatten()
            .chain(&mut settings.shared)
            .chain(&mut settings.alternatives);
        for written in paths {
            if fs.metadata(&dir.join(&written)).is_err()
                && fs.metadata(&root.join(&written)).is_ok()
            {
                *written = format!("{}/{written}", path::between(dir, &root));
            }
        }
    }
    let keys = own.apply("package", &mut settings, rules::ALL)?;
    settings.inherited.retain(|key| !keys.contains(key));
    Ok(settings)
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
    let is_root = |root: &&Path| {
        read(fs, &root.join(MANIFEST)).is_ok_and(|manifest| {
            let lists = |key| {
                manifest.texts("workspace", key).iter().any(|own| dir.starts_with(root.join(own)))
            };
            manifest.has("workspace") && (lists("members") || !lists("exclude"))
        })
    };
    dir.ancestors().skip(1).find(is_root).map(PathBuf::from)
}
