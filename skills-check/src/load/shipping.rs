//! Decides which files in a skill's folder ship. It is the rule of `cargo package`.
//!
//! In a git repository, what git ignores is left out. Outside git, so is what starts with a dot,
//! unless the text names it. `include` overrides both. Secrets and leftovers never ship, and a link
//! is judged by its target too.

use std::path::{Path, PathBuf};

use skills_core::path;
use skills_core::spec::{EVALS_DIR, SKILL_MD};

use super::discover::Located;
use super::left_out::LeftOutReason;
use super::leftovers::{is_backup, is_leftover, is_made_by_tool};
use super::named::{Named, is_hidden};
use super::repository::Chooser;
use super::secrets::{is_sample_of_secret, is_secret_path};
use crate::config::Settings;
use crate::fs::{EntryKind, FileSystem};

/// A file or a folder in a skill.
pub(super) struct Item<'a> {
    /// Its path in the skill.
    pub inner: &'a str,
    /// Its path from the skills directory, as it is shown.
    pub path: &'a Path,
    pub is_folder: bool,
}

pub(super) struct Shipping<'a> {
    fs: &'a dyn FileSystem,
    settings: &'a Settings,
    skill: &'a Located,
    named: &'a Named,
    /// The folder that the `SKILL.md` is really in.
    pub home: PathBuf,
    /// The chooser for the skill's own folder.
    pub chooser: Chooser,
}

impl<'a> Shipping<'a> {
    pub fn new(
        fs: &'a dyn FileSystem,
        settings: &'a Settings,
        skill: &'a Located,
        named: &'a Named,
    ) -> Self {
        let place = &skill.place;
        let real_skill_md = place.is_linked.then(|| fs.resolve(&place.skill_md).ok()).flatten();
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
        let source = &self.skill.skills_dir;
        source.repositories.chooser(self.fs, dir, &source.resolved)
    }

    /// Why `item` is left out under its own name. `chooser` is that of its folder, and `real` gives
    /// its path there.
    pub fn reason(
        &self,
        item: &Item,
        chooser: &Chooser,
        real: impl FnOnce() -> PathBuf,
    ) -> Option<LeftOutReason> {
        let (_, name) = path::split(item.inner);
        if self.settings.excludes(item.path, &self.skill.skills_dir.path) {
            Some(LeftOutReason::Excluded)
        } else if is_leftover(name) || (item.is_folder && is_backup(name)) {
            Some(LeftOutReason::Leftover)
        } else if chooser.ignores(real) && !self.is_included(item) {
            Some(LeftOutReason::Ignored)
        } else {
            self.reason_by_name(item, item.inner, chooser)
        }
    }

    /// Why `item` is left out for the real path that a link gives it.
    pub fn reason_for_target(&self, item: &Item, target: &Path) -> Option<LeftOutReason> {
        let place = &self.skill.place;
        // The folders that it shares with the skill say nothing against it.
        let is_shared =
            |above: &&Path| self.home.starts_with(above) || place.resolved_dir.starts_with(above);
        let base = target.ancestors().find(is_shared).unwrap_or(target);
        let way = path::between(base, target);
        let mut below_base = target.ancestors().take_while(|part| *part != base);

        if self.is_excluded_target(target) {
            return Some(LeftOutReason::Excluded);
        } else if !item.is_folder && is_secret_path(&path::display(target)) {
            return Some(LeftOutReason::Secret);
        } else if below_base.clone().any(|part| self.is_leftover(part)) {
            return Some(LeftOutReason::Leftover);
        } else if path::inside(EVALS_DIR, item.inner).is_none()
            && below_base.any(|part| is_evals(self.fs, part))
        {
            return Some(LeftOutReason::Eval);
        }
        let mut chooser = self.chooser_in(target.parent().unwrap_or(target));
        if chooser.ignores(|| base.join(SKILL_MD)) {
            chooser = Chooser::Dots;
        }
        if chooser.ignores(|| target.into()) && !self.is_included(item) {
            return Some(LeftOutReason::Ignored);
        }
        self.reason_by_name(item, &way, &chooser)
    }

    /// Whether a folder that is left out for `reason` may still have something in it that ships.
    pub fn may_ship_inside(&self, folder: &Item, reason: LeftOutReason) -> bool {
        reason.yields_to_include()
            && (!self.settings.include.is_empty()
                || (reason == LeftOutReason::Hidden && self.named.has_inside(folder.inner)))
    }

    /// `way` is the path to judge: that of `item`, or that of its target.
    fn reason_by_name(&self, item: &Item, way: &str, chooser: &Chooser) -> Option<LeftOutReason> {
        let (folder, name) = path::split(way);
        let reason = if !item.is_folder && is_secret_path(way) {
            return Some(LeftOutReason::Secret);
        } else if is_backup(name) && !self.named.has_file(way) {
            LeftOutReason::Backup
        } else if matches!(chooser, Chooser::Dots) && is_hidden(way) && !self.named.has_hidden(way)
        {
            // A sample such as `.env.example` is made to be shared.
            if is_sample_of_secret(name) && !is_hidden(folder) {
                return None;
            }
            LeftOutReason::Hidden
        } else {
            return None;
        };
        (!self.is_included(item)).then_some(reason)
    }

    fn is_included(&self, item: &Item) -> bool {
        let mut parts = item.path.ancestors().take(item.inner.split('/').count() + 1);
        parts.any(|part| self.settings.includes(part, &self.skill.skills_dir.path))
    }

    fn is_excluded_target(&self, target: &Path) -> bool {
        let Located { place, skills_dir, .. } = self.skill;
        let package_dir = self.settings.package_dir();
        let real_package_dir = self.fs.resolve(package_dir).unwrap_or_default();
        // The globs are about paths as they are shown.
        let known = [
            (&*place.resolved_dir, &*place.dir),
            (&skills_dir.resolved, &skills_dir.path),
            (&real_package_dir, package_dir),
        ];
        let Some((shown, rest)) = known
            .into_iter()
            .find_map(|(real, shown)| Some((shown, target.strip_prefix(real).ok()?)))
        else {
            return false;
        };
        let mut parts = rest.ancestors().filter(|part| !part.as_os_str().is_empty());
        parts.any(|part| self.settings.excludes(&shown.join(part), &skills_dir.path))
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
