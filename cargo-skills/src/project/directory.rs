//! Chooses a package's skills directory, in a way that survives `cargo package`.

#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_dir as symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use skills_core::path;
use skills_read::config::{DEFAULT_DIR, Settings};
use toml_edit::{Item, Table};

use super::cargo::Package;
use super::manifest::edit_manifest;

/// A folder that a package is to embed.
pub struct SkillsDir {
    dir: PathBuf,
    /// Its path in the package.
    name: String,
    /// Whether it is outside. Cargo packages only what a link in the package leads to.
    needs_link: bool,
}

impl SkillsDir {
    /// The folder that was `asked` for, or else that of the workspace if the package has none.
    pub fn new(
        package: &Package,
        settings: &Settings,
        asked: Option<&Path>,
    ) -> Result<Option<Self>> {
        let own = package.dir().join(DEFAULT_DIR);
        let shared = package.workspace_root.join(DEFAULT_DIR);
        let has_none = settings.dirs.is_none() && own.symlink_metadata().is_err();
        let dir = match asked {
            Some(dir) => spelled_like(package.dir(), path::lexical(&std::path::absolute(dir)?)),
            None if has_none && shared.is_dir() && !shared.join("Cargo.toml").exists() => shared,
            None => return Ok(None),
        };
        if dir.is_file() {
            bail!("{} is not a folder", path::display(&dir));
        }
        if let Ok(inside) = dir.strip_prefix(package.dir()) {
            let name = path::display(inside);
            return Ok(Some(Self { dir, name, needs_link: false }));
        }
        let is_linked = is_same_folder(&own, &dir);
        if !is_linked && own.symlink_metadata().is_ok() {
            bail!(
                "{} is outside the package, and {} is in the way of a link to it",
                path::display(&dir),
                path::display(&own)
            );
        }
        Ok(Some(Self { dir, name: DEFAULT_DIR.into(), needs_link: !is_linked }))
    }

    /// Makes the link and the setting that are needed, and says what it did.
    pub fn apply(&self, package: &Package, settings: &Settings) -> Result<Vec<String>> {
        let mut done = Vec::new();
        if self.needs_link {
            let target = self.link(package)?;
            done.push(format!(
                "Linked {} to {target}, so that `cargo package` takes the skills along",
                self.name
            ));
        }
        let in_package = package.dir().join(&self.name);
        if !settings.roots().iter().any(|root| root.path == in_package) {
            add_to_dirs(package, &dirs_in_use(package, settings), &self.name.replace('$', "$$"))?;
            done.push(format!("Added `{}` to `dirs` in Cargo.toml", self.name));
        }
        Ok(done)
    }

    /// Makes a link in the package to the folder, and returns the link's text.
    fn link(&self, package: &Package) -> Result<String> {
        let link = package.dir().join(&self.name);
        let target = path::between(package.dir(), &self.dir);
        fs_err::create_dir_all(&self.dir)?;
        symlink(path::join(Path::new(""), &target), &link).with_context(|| {
            let link = path::display(&link);
            format!("cannot link {link} to {target}; move the skills into the package instead")
        })?;
        Ok(target)
    }
}

/// `dir`, with the folders that it shares with `package_dir` spelled as they are there. If `/tmp` is
/// a link, `/tmp/app/skills` becomes `/private/tmp/app/skills`. Links further down keep their names.
fn spelled_like(package_dir: &Path, dir: PathBuf) -> PathBuf {
    let ancestors: Vec<_> = dir.ancestors().collect();
    for shared in package_dir.ancestors() {
        let Ok(real_shared) = shared.canonicalize() else { continue };
        for above in ancestors.iter().rev() {
            if let Ok(real) = above.canonicalize()
                && let Ok(inside) = real.strip_prefix(&real_shared)
                && let Ok(rest) = dir.strip_prefix(above)
            {
                return shared.iter().chain(inside).chain(rest).collect();
            }
        }
    }
    dir
}

fn is_same_folder(one: &Path, other: &Path) -> bool {
    let Ok(one) = one.canonicalize() else { return false };
    other.canonicalize().is_ok_and(|other| other == one)
}

/// Setting `dirs` ends the default, which must not drop the skills that are there.
fn dirs_in_use(package: &Package, settings: &Settings) -> Vec<String> {
    match &settings.dirs {
        Some(dirs) => dirs.clone(),
        None if package.dir().join(DEFAULT_DIR).exists() => vec![DEFAULT_DIR.into()],
        None => Vec::new(),
    }
}

/// Changes the `[package.metadata.skills]` of `package`, which is made if it is missing.
pub fn edit_settings(package: &Package, edit: impl FnOnce(&mut Item) -> Result<()>) -> Result<()> {
    edit_manifest(package.manifest(), |manifest| {
        // An implicit table gets no heading of its own.
        let mut implicit = Table::new();
        implicit.set_implicit(true);
        let metadata = manifest["package"]["metadata"].or_insert(Item::Table(implicit));
        edit(metadata["skills"].or_insert(toml_edit::table()))
    })
}

/// If the manifest has no `dirs`, it gets one that starts with those `in_use`.
fn add_to_dirs(package: &Package, in_use: &[String], new_dir: &str) -> Result<()> {
    edit_settings(package, |skills| {
        let dirs = skills["dirs"].or_insert(toml_edit::value(toml_edit::Array::from_iter(in_use)));
        let dirs = dirs.as_array_mut().context("`dirs` in Cargo.toml is not a list")?;
        let mut entry = toml_edit::Value::from(new_dir);
        // What follows the last entry may be a comment about it, so the new one goes below that.
        let trailing = dirs.trailing().as_str().unwrap_or_default();
        if trailing.contains('\n') {
            entry.decor_mut().set_prefix(format!("{trailing}    "));
            dirs.set_trailing("\n");
        }
        dirs.push_formatted(entry);
        Ok(())
    })
}
