//! Decides which files in a skill's folder ship. It is the rule of `cargo package`.
//!
//! In a git repository, what git ignores is left out. Outside git, so is what starts with a dot,
//! unless the text names it. `include` overrides both. Secrets and leftovers never ship, and a link
//! is judged by its target too.

use std::path::{Path, PathBuf};

use skills_core::path;
use skills_core::spec::{EVALS_DIR, SKILL_MD};

use super::discover::FoundSkill;
use super::left_out::{LeftOut, LeftOutReason};
use super::leftovers::{is_backup, is_leftover, is_made_by_tool};
use super::named::{NamedPaths, is_hidden};
use super::repository::Chooser;
use super::secrets::{is_sample_of_secret, is_secret_path};
use crate::config::Settings;
use crate::fs::{EntryKind, FileSystem};

/// A file or a folder in a skill.
pub(super) struct Item<'a> {
    pub path_in_skill: &'a str,
    /// Its path from the skills directory, as it is shown.
    pub path: &'a Path,
    pub is_folder: bool,
}

impl Item<'_> {
    pub fn left_out(&self, reason: LeftOutReason) -> LeftOut {
        let slash = if self.is_folder { "/" } else { "" };
        LeftOut::new(format!("{}{slash}", self.path_in_skill), reason)
    }

    pub fn left_out_for_target(&self, reason: LeftOutReason) -> LeftOut {
        LeftOut { is_for_target: true, ..self.left_out(reason) }
    }
}

/// What decides which files of one skill ship.
pub(super) struct Shipping<'a> {
    fs: &'a dyn FileSystem,
    settings: &'a Settings,
    skill: &'a FoundSkill,
    named: &'a NamedPaths,
    /// The folder that the `SKILL.md` is really in.
    pub home: PathBuf,
    /// The chooser for the skill's own folder.
    pub chooser: Chooser,
}

impl<'a> Shipping<'a> {
    pub fn new(
        fs: &'a dyn FileSystem,
        settings: &'a Settings,
        skill: &'a FoundSkill,
        named: &'a NamedPaths,
    ) -> Self {
        let place = &skill.place;
        let real_skill_md = if place.is_linked { fs.resolve(&place.skill_md).ok() } else { None };
        let home =
            real_skill_md.as_deref().and_then(Path::parent).unwrap_or(&place.resolved_dir).into();
        let mut shipping = Self { fs, settings, skill, named, home, chooser: Chooser::Dots };
        if !place.is_generated {
            let chooser = shipping.chooser_in(&place.resolved_dir);
            // Git has no say in a skill that it ignores as a whole, such as a generated one.
            let skill_md =
                || place.resolved_dir.join(place.skill_md.file_name().unwrap_or_default());
            shipping.chooser = if chooser.ignores(skill_md) { Chooser::Dots } else { chooser };
        }
        shipping
    }

    /// The chooser for a real folder.
    pub fn chooser_in(&self, dir: &Path) -> Chooser {
        let skills_dir = &self.skill.skills_dir;
        skills_dir.repositories.chooser(self.fs, dir, &skills_dir.resolved)
    }

    /// Why `item` is left out under its own name. `chooser` is that of its folder, and `real` gives
    /// its path there.
    pub fn reason(
        &self,
        item: &Item,
        chooser: &Chooser,
        real: impl FnOnce() -> PathBuf,
    ) -> Option<LeftOutReason> {
        let (_, name) = path::split(item.path_in_skill);
        if self.settings.excludes(item.path, &self.skill.skills_dir.path) {
            Some(LeftOutReason::Excluded)
        } else if is_leftover(name) || (item.is_folder && is_backup(name)) {
            Some(LeftOutReason::Leftover)
        } else if chooser.ignores(real) && !self.is_included(item) {
            Some(LeftOutReason::Ignored)
        } else {
            self.reason_by_name(item, item.path_in_skill, chooser)
        }
    }

    /// Why `item` is left out for the real path that a link gives it.
    pub fn reason_for_target(&self, item: &Item, target: &Path) -> Option<LeftOutReason> {
        if self.is_excluded_target(target) {
            return Some(LeftOutReason::Excluded);
        }
        if !item.is_folder && is_secret_path(&path::display(target)) {
            return Some(LeftOutReason::Secret);
        }

        // The folders that it shares with the skill say nothing against it.
        let common = self.common_folder(target);
        let way: Vec<_> = target.ancestors().take_while(|part| *part != common).collect();
        if way.iter().any(|part| self.is_leftover(part)) {
            return Some(LeftOutReason::Leftover);
        }
        let is_in_own_evals = path::inside(EVALS_DIR, item.path_in_skill).is_some();
        if !is_in_own_evals && way.iter().any(|part| is_evals(self.fs, part)) {
            return Some(LeftOutReason::Eval);
        }

        // Each folder on the way has a say, since a clone does not know that it is ignored or hidden.
        let choosers: Vec<_> = way.iter().map(|part| self.chooser_above(part, common)).collect();
        let is_ignored = choosers.iter().any(|chooser| chooser.ignores(|| target.into()));
        if is_ignored && !self.is_included(item) {
            return Some(LeftOutReason::Ignored);
        }
        let from_common = path::between(common, target);
        choosers.iter().find_map(|chooser| self.reason_by_name(item, &from_common, chooser))
    }

    /// The chooser for the folder that `real` is in. Git has no say if it ignores `common` as a whole.
    fn chooser_above(&self, real: &Path, common: &Path) -> Chooser {
        let chooser = self.chooser_in(real.parent().unwrap_or(real));
        // If `common` is a skill, its `SKILL.md` decides. If it is not, the name stands for any file in it.
        let ignores_all = chooser.ignores(|| common.join(SKILL_MD));
        if ignores_all { Chooser::Dots } else { chooser }
    }

    /// The deepest folder that has both `target` and the skill in it.
    fn common_folder<'t>(&self, target: &'t Path) -> &'t Path {
        let has_skill = |folder: &&Path| {
            self.home.starts_with(folder) || self.skill.place.resolved_dir.starts_with(folder)
        };
        target.ancestors().find(has_skill).unwrap_or(target)
    }

    /// Whether `item` is a folder in which something may ship, though it is left out for `reason`.
    pub fn may_ship_inside(&self, item: &Item, reason: LeftOutReason) -> bool {
        if !item.is_folder || !reason.yields_to_include() {
            return false;
        }
        !self.settings.include.is_empty()
            || (reason == LeftOutReason::Hidden && self.named.has_inside(item.path_in_skill))
    }

    /// Why `item` is left out for the names in `path`, which is its own path or that of its target.
    fn reason_by_name(&self, item: &Item, path: &str, chooser: &Chooser) -> Option<LeftOutReason> {
        if !item.is_folder && is_secret_path(path) {
            return Some(LeftOutReason::Secret);
        }
        let (_, name) = path::split(path);
        let reason = if is_backup(name) && !self.named.has_file(path) {
            LeftOutReason::Backup
        } else if matches!(chooser, Chooser::Dots) && self.is_private_by_dot(path) {
            LeftOutReason::Hidden
        } else {
            return None;
        };
        if self.is_included(item) { None } else { Some(reason) }
    }

    /// Whether `path` is hidden, and nothing shows that it is meant to ship.
    fn is_private_by_dot(&self, path: &str) -> bool {
        if !is_hidden(path) || self.named.has_hidden(path) {
            return false;
        }
        // A sample such as `.env.example` is made to be shared.
        let (folder, name) = path::split(path);
        is_hidden(folder) || !is_sample_of_secret(name)
    }

    /// Whether `include` matches `item`, a folder above it in the skill, or the skill's own.
    fn is_included(&self, item: &Item) -> bool {
        let mut parts = item.path.ancestors().take(item.path_in_skill.split('/').count() + 1);
        parts.any(|part| self.settings.includes(part, &self.skill.skills_dir.path))
    }

    fn is_excluded_target(&self, target: &Path) -> bool {
        let FoundSkill { place, skills_dir, .. } = self.skill;
        let package_dir = self.settings.package_dir();
        let real_package_dir = self.fs.resolve(package_dir).unwrap_or_default();
        // The globs are about paths as they are shown.
        let known = [
            (&*place.resolved_dir, &*place.dir),
            (&skills_dir.resolved, &skills_dir.path),
            (&real_package_dir, package_dir),
        ];
        for (real, shown) in known {
            if let Ok(rest) = target.strip_prefix(real) {
                let mut parts = rest.ancestors().filter(|part| !part.as_os_str().is_empty());
                return parts
                    .any(|part| self.settings.excludes(&shown.join(part), &skills_dir.path));
            }
        }
        false
    }

    fn is_leftover(&self, real: &Path) -> bool {
        real.file_name().is_some_and(|name| is_leftover(&name.to_string_lossy()))
            || (self.fs.is(EntryKind::Folder, real)
                && self.fs.entries(real).is_ok_and(|entries| is_made_by_tool(&entries)))
    }
}

/// Whether the real folder `real` has the tests of some skill.
pub(super) fn is_evals(fs: &dyn FileSystem, real: &Path) -> bool {
    real.ends_with(EVALS_DIR) && fs.is(EntryKind::File, &real.with_file_name(SKILL_MD))
}
