//! Chooses a package's skills directory, in a way that survives `cargo package`.

#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_dir as symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use skills_core::path;
use skills_read::config::{DEFAULT_DIR, Settings};
use skills_write::real_path;
use toml_edit::{Item, Table};

use super::cargo::Package;
use super::manifest::edit_manifest;
use crate::output::Printer;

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
        let is_linked = own.exists() && real_path(&own) == real_path(&dir);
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
    pub fn apply(&self, package: &Package, settings: &Settings, out: &mut Printer) -> Result<()> {
        let name = &self.name;
        let in_package = package.dir().join(name);
        if self.needs_link {
            let target = path::between(package.dir(), &self.dir);
            fs_err::create_dir_all(&self.dir)?;
            symlink(path::join(Path::new(""), &target), &in_package).with_context(|| {
                let link = path::display(&in_package);
                format!("cannot link {link} to {target}; move the skills into the package instead")
            })?;
            out.line(&format!(
                "Linked {name} to {target}, so that `cargo package` takes the skills along"
            ));
        }
        if !settings.roots().iter().any(|root| root.path == in_package) {
            add_to_dirs(package, settings, &name.replace('$', "$$"))?;
            out.line(&format!("Added `{name}` to `dirs` in Cargo.toml"));
        }
        Ok(())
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

fn add_to_dirs(package: &Package, settings: &Settings, new_dir: &str) -> Result<()> {
    // Setting `dirs` ends the default or the workspace's list, which must not drop those skills.
    let in_use = match &settings.dirs {
        Some(dirs) => dirs.clone(),
        None if package.dir().join(DEFAULT_DIR).exists() => vec![DEFAULT_DIR.into()],
        None => Vec::new(),
    };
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
