//! Lists the files of one skill, and applies the limits before any is read.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use skills_core::spec::{MAX_DEPTH, MAX_FILES};

use super::checkout::empty_submodule;
use super::discover::Located;
use super::left_out::{LeftOut, LeftOutReason};
use super::leftovers::is_made_by_tool;
use super::named::Named;
use super::problem::{Cause, Problem};
use super::repository::Chooser;
use super::shipping::{Item, Shipping};
use super::skill::LoadedFile;
use crate::config::{Settings, Size};
use crate::fs::{EntryKind, FileSystem};

/// Far more than a skill within the limit on files has, unless links multiply them.
const MAX_FOLDERS: usize = 4 * MAX_FILES;

/// What to do with a link that leads out of the skills directory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OutsideLinks {
    Follow,
    Skip,
    /// Follow without a problem if the `SKILL.md` is a link too, as every input is in a sandbox.
    Sandboxed,
}

#[derive(Default)]
pub(super) struct Listing {
    /// The size of the `SKILL.md`, unless the skill cannot be read.
    pub skill_md: Option<u64>,
    /// Sorted by path, and not yet read.
    pub files: Vec<LoadedFile>,
    pub left_out: Vec<LeftOut>,
    pub problems: Vec<Problem>,
}

/// `named` is what is known of the paths that the skill's text names.
pub(super) fn list(
    fs: &dyn FileSystem,
    settings: &Settings,
    skill: &Located,
    outside_links: OutsideLinks,
    named: &Named,
) -> Listing {
    let shipping = Shipping::new(fs, settings, skill, named);
    let top = Folder {
        dir: skill.place.dir.clone(),
        prefix: String::new(),
        link_target: None,
        route: Vec::new(),
        depth: 0,
        chooser: shipping.chooser.clone(),
    };
    let listing = Listing::default();
    let mut walk = Walk { fs, settings, skill, outside_links, shipping, listing, folders: 0 };
    walk.visit_entries(&top, &skill.entries);
    walk.finish()
}

struct Folder {
    dir: PathBuf,
    /// Its path in the skill, ending in `/` unless it is the skill's own.
    prefix: String,
    /// Where it really is, if a link leads to it.
    link_target: Option<PathBuf>,
    /// The real folder of each link on the way to it.
    route: Vec<PathBuf>,
    depth: usize,
    chooser: Chooser,
}

struct Walk<'a> {
    fs: &'a dyn FileSystem,
    settings: &'a Settings,
    skill: &'a Located,
    outside_links: OutsideLinks,
    shipping: Shipping<'a>,
    listing: Listing,
    /// How many were entered. Links can make that more than there are on disk.
    folders: usize,
}

impl Walk<'_> {
    fn visit(&mut self, mut folder: Folder) {
        if folder.depth > MAX_DEPTH {
            return self.listing.problems.push(Problem::at(&folder.dir, Cause::TooDeep).fatal());
        }
        self.folders += 1;
        match self.fs.entries(&folder.dir) {
            Ok(entries) if is_made_by_tool(&entries) => {
                let left_out = LeftOut {
                    path: folder.prefix,
                    reason: LeftOutReason::Leftover,
                    is_for_target: false,
                };
                self.listing.left_out.push(left_out);
            }
            Ok(entries) if entries.is_empty() => {
                self.listing.problems.extend(empty_submodule(self.fs, &folder.dir))
            }
            Ok(entries) => {
                if entries.iter().any(|(name, _)| name == ".git") {
                    folder.chooser = self.shipping.chooser_in(&self.real_dir(&folder));
                }
                self.visit_entries(&folder, &entries);
            }
            Err(error) => {
                self.listing.problems.push(Problem::unreadable(self.fs, &folder.dir, error))
            }
        }
    }

    fn visit_entries(&mut self, folder: &Folder, entries: &[(OsString, EntryKind)]) {
        for (name, kind) in entries {
            if self.is_full() {
                return;
            }
            let path = folder.dir.join(name);
            let visited =
                if folder.depth == 0 && self.skill.place.skill_md.file_name() == Some(name) {
                    self.visit_skill_md(&path).map_err(Problem::fatal)
                } else {
                    self.visit_resource(folder, name, *kind, &path)
                };
            self.listing.problems.extend(visited.err());
        }
    }

    fn visit_skill_md(&mut self, path: &Path) -> Result<(), Problem> {
        let found =
            self.fs.metadata(path).map_err(|error| Problem::unreadable(self.fs, path, error))?;
        if found.kind != EntryKind::File {
            return Err(Problem::at(path, Cause::NotAFile(found.kind)));
        }
        self.listing.skill_md = Some(found.size);
        Ok(())
    }

    fn visit_resource(
        &mut self,
        parent: &Folder,
        name: &OsStr,
        kind: EntryKind,
        path: &Path,
    ) -> Result<(), Problem> {
        let inner = [&parent.prefix, &*name.to_string_lossy()].concat();
        let is_folder = kind == EntryKind::Folder
            || (kind == EntryKind::Link && self.fs.is(EntryKind::Folder, path));
        let item = Item { inner: &inner, path, is_folder };
        let left_out = |reason, is_for_target| LeftOut {
            path: if is_folder { format!("{inner}/") } else { inner.clone() },
            reason,
            is_for_target,
        };

        let own_reason =
            self.shipping.reason(&item, &parent.chooser, || self.real_dir(parent).join(name));
        let is_final =
            |walk: &Self, reason| !(is_folder && walk.shipping.may_ship_inside(&item, reason));
        if let Some(reason) = own_reason.filter(|&reason| is_final(self, reason)) {
            return self.leave_out(path, left_out(reason, false));
        } else if name.to_str().is_none() {
            return Err(Problem::at(path, Cause::NameNotUnicode));
        }
        let before =
            (self.listing.files.len(), self.listing.left_out.len(), self.listing.problems.len());
        let link_target = match kind {
            EntryKind::Link => match self.follow(path)? {
                None => return Ok(()),
                target => target,
            },
            _ => parent.link_target.as_ref().map(|target| target.join(name)),
        };
        let target_reason =
            link_target.as_ref().and_then(|target| self.shipping.reason_for_target(&item, target));
        if let Some(reason) = target_reason.filter(|&reason| is_final(self, reason)) {
            return self.leave_out(path, left_out(reason, true));
        }
        if !is_folder {
            return self.add_file(&item, link_target);
        }
        self.enter(parent, &item, kind, link_target);

        // A folder that was only searched for `include` or a named file is left out as one thing.
        let (files, entries, problems) = before;
        if let Some(reason) =
            own_reason.or(target_reason).filter(|_| self.listing.files.len() == files)
        {
            self.listing.left_out.truncate(entries);
            self.listing.problems.truncate(problems);
            self.listing.left_out.push(left_out(reason, own_reason.is_none()));
        }
        Ok(())
    }

    /// Only a secret is worth a finding, since it should not be there at all.
    fn leave_out(&mut self, path: &Path, left_out: LeftOut) -> Result<(), Problem> {
        let is_secret = left_out.reason == LeftOutReason::Secret;
        self.listing.left_out.push(left_out);
        if is_secret { Err(Problem::at(path, Cause::Secret)) } else { Ok(()) }
    }

    fn add_file(
        &mut self,
        Item { inner, path, .. }: &Item,
        link_target: Option<PathBuf>,
    ) -> Result<(), Problem> {
        let found =
            self.fs.metadata(path).map_err(|error| Problem::unreadable(self.fs, path, error))?;
        if found.kind != EntryKind::File {
            return Err(Problem::at(path, Cause::NotAFile(found.kind)));
        }
        self.listing.files.push(LoadedFile::unread((*inner).into(), found, link_target));
        Ok(())
    }

    fn enter(
        &mut self,
        parent: &Folder,
        item: &Item,
        kind: EntryKind,
        link_target: Option<PathBuf>,
    ) {
        let mut route = parent.route.clone();
        if let (Some(target), EntryKind::Link) = (&link_target, kind) {
            route.push(self.real_dir(parent));
            // A link to a folder that the way here has passed through is a cycle.
            if route.iter().any(|passed| passed.starts_with(target)) {
                return;
            }
        }
        self.visit(Folder {
            dir: item.path.into(),
            prefix: format!("{}/", item.inner),
            link_target,
            route,
            depth: parent.depth + 1,
            chooser: parent.chooser.clone(),
        });
    }

    fn real_dir(&self, folder: &Folder) -> PathBuf {
        let own = || self.skill.place.resolved_dir.join(&folder.prefix).components().collect();
        folder.link_target.clone().unwrap_or_else(own)
    }

    /// Where `link` leads, if it is to be followed.
    fn follow(&mut self, link: &Path) -> Result<Option<PathBuf>, Problem> {
        let target =
            self.fs.resolve(link).map_err(|error| Problem::unreadable(self.fs, link, error))?;
        if !self.is_at_home(link, &target) {
            let written = self.fs.link_text(link).unwrap_or(target.clone());
            self.listing.problems.push(Problem::at(link, Cause::OutsideLink { target: written }));
            if self.outside_links != OutsideLinks::Follow {
                return Ok(None);
            }
        }
        Ok(Some(target))
    }

    fn is_at_home(&self, link: &Path, target: &Path) -> bool {
        let Located { place, skills_dir, .. } = self.skill;
        // Stow and Nix link each file to the one of the same path in a real folder.
        let is_mirrored = self.shipping.home != place.resolved_dir
            && (self.outside_links == OutsideLinks::Sandboxed
                || target.strip_prefix(&self.shipping.home) == link.strip_prefix(&place.dir));
        is_mirrored
            || target.starts_with(&place.resolved_dir)
            || target.starts_with(&skills_dir.resolved)
    }

    /// Whether the resources and the `SKILL.md` are together past the limit.
    fn is_full(&self) -> bool {
        self.listing.files.len() >= MAX_FILES || self.folders > MAX_FOLDERS
    }

    fn finish(self) -> Listing {
        let (place, limits, is_full) = (&self.skill.place, &self.settings.limits, self.is_full());
        let Listing { skill_md, mut files, left_out, mut problems } = self.listing;
        files.retain(|file| {
            let is_over = file.size > limits.of(Size::File).as_u64();
            if is_over {
                problems.extend(Problem::too_large(
                    limits,
                    Size::File,
                    &place.dir.join(&file.path),
                    file.size,
                ));
            }
            !is_over
        });
        files.sort_by(|a, b| a.path.cmp(&b.path));
        let own_size = skill_md.unwrap_or_default();
        let total = files.iter().fold(own_size, |total, file| total.saturating_add(file.size));
        let refusal = is_full
            .then(|| Problem::at(&place.dir, Cause::TooManyFiles).fatal())
            .or_else(|| Problem::too_large(limits, Size::SkillMd, &place.skill_md, own_size))
            .or_else(|| Problem::too_large(limits, Size::Skill, &place.dir, total));
        let skill_md = skill_md.filter(|_| refusal.is_none());
        problems.extend(refusal);
        Listing { skill_md, files, left_out, problems }
    }
}
