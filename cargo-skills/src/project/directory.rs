//! Chooses a package's skills directory, in a way that survives `cargo package`.

#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_dir as symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use skills_check::config::{DEFAULT_DIR, Settings};
use skills_core::path;
use toml_edit::{Item, Table};

use super::cargo::Package;
use super::manifest::edit_manifest;

/// A folder that a package is to embed.
pub struct Choice {
    dir: PathBuf,
    /// Its path in the package.
    name: String,
    /// Whether it is outside. Cargo packages only what a link in the package leads to.
    needs_link: bool,
}

impl Choice {
    /// The folder that was `asked` for, or else that of the workspace if the package has none.
    pub fn new(
        package: &Package,
        settings: &Settings,
        asked: Option<&Path>,
    ) -> Result<Option<Self>> {
        let (own, common) =
            (package.dir().join(DEFAULT_DIR), package.workspace_root.join(DEFAULT_DIR));
        let is_unchosen = settings.dirs.is_none() && own.symlink_metadata().is_err();
        let dir = match asked {
            Some(dir) => path::lexical(&std::path::absolute(dir)?),
            None if is_unchosen && common.is_dir() && !common.join("Cargo.toml").exists() => common,
            None => return Ok(None),
        };
        if dir.is_file() {
            bail!("{} is not a folder", path::display(&dir));
        }
        if dir.starts_with(package.dir()) {
            return Ok(Some(Self {
                name: path::display(dir.strip_prefix(package.dir())?),
                dir,
                needs_link: false,
            }));
        }
        let is_linked =
            own.canonicalize().is_ok_and(|own| dir.canonicalize().is_ok_and(|dir| dir == own));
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
            let (link, target) =
                (package.dir().join(&self.name), path::between(package.dir(), &self.dir));
            fs_err::create_dir_all(&self.dir)?;
            symlink(path::join(Path::new(""), &target), &link).with_context(|| {
                format!(
                    "cannot link {} to {target}; move the skills into the package instead",
                    path::display(&link)
                )
            })?;
            done.push(format!(
                "Linked {} to {target}, so that `cargo package` takes the skills along",
                self.name
            ));
        }
        // Setting `dirs` ends the default, which must not drop the skills that are there.
        let in_use = package.dir().join(DEFAULT_DIR).exists().then(|| vec![DEFAULT_DIR.into()]);
        let mut dirs = settings.dirs.clone().or(in_use).unwrap_or_default();
        if !settings.roots().iter().any(|root| root.path == package.dir().join(&self.name)) {
            dirs.push(self.name.replace('$', "$$"));
            edit_manifest(package.manifest(), |manifest| {
                let mut implicit = Table::new();
                implicit.set_implicit(true);
                let metadata = manifest["package"]["metadata"].or_insert(Item::Table(implicit));
                metadata["skills"].or_insert(toml_edit::table())["dirs"] =
                    toml_edit::value(toml_edit::Array::from_iter(&dirs));
                Ok(())
            })?;
            done.push(format!("Added `{}` to `dirs` in Cargo.toml", self.name));
        }
        Ok(done)
    }
}
