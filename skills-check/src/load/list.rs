//! Lists the files of one skill, and applies the limits before any is read.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use skills_core::path;
use skills_core::spec::{MAX_DEPTH, MAX_FILES};

use super::checkout::empty_submodule;
use super::discover::Located;
use super::litter::{is_backup, is_litter, is_made_by_tool};
use super::problem::{Cause, Problem};
use super::secrets::is_secret_name;
use super::skill::File;
use crate::config::{Settings, Size};
use crate::fs::{FileSystem, Kind};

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
    pub files: Vec<File>,
    /// Files that belong to the skill only if its text names them.
    pub backups: Vec<File>,
    pub problems: Vec<Problem>,
}

pub(super) fn list(
    fs: &dyn FileSystem,
    settings: &Settings,
    skill: &Located,
    outside_links: OutsideLinks,
) -> Listing {
    let mut walk = Walk {
        fs,
        settings,
        skill,
        outside_links,
        listing: Listing::default(),
        folders: 0,
        real_dir: None,
    };
    let top = Folder {
        dir: skill.place.dir.clone(),
        prefix: String::new(),
        link_target: None,
        route: Vec::new(),
        depth: 0,
    };
    let skill_md = &skill.place.skill_md;
    if skill.entries.iter().any(|(name, kind)| *kind == Kind::Link && skill_md.ends_with(name)) {
        walk.real_dir = fs.resolve(skill_md).ok().and_then(|real| Some(real.parent()?.into()));
    }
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
}

struct Walk<'a> {
    fs: &'a dyn FileSystem,
    settings: &'a Settings,
    skill: &'a Located,
    outside_links: OutsideLinks,
    listing: Listing,
    /// How many were entered. Links can make that more than there are on disk.
    folders: usize,
    /// The folder that the `SKILL.md` is really in, if it is a link.
    real_dir: Option<PathBuf>,
}

impl Walk<'_> {
    fn visit(&mut self, folder: &Folder) {
        if folder.depth > MAX_DEPTH {
            return self.listing.problems.push(Problem::at(&folder.dir, Cause::TooDeep).fatal());
        }
        self.folders += 1;
        match self.fs.entries(&folder.dir) {
            Ok(entries) if is_made_by_tool(&entries) => {}
            Ok(entries) if entries.is_empty() => {
                self.listing.problems.extend(empty_submodule(self.fs, &folder.dir))
            }
            Ok(entries) => self.visit_entries(folder, &entries),
            Err(error) => {
                self.listing.problems.push(Problem::unreadable(self.fs, &folder.dir, error))
            }
        }
    }

    fn visit_entries(&mut self, folder: &Folder, entries: &[(OsString, Kind)]) {
        for (name, kind) in entries {
            if self.is_full() {
                return;
            }
            let path = folder.dir.join(name);
            let visited =
                if folder.depth == 0 && self.skill.place.skill_md.file_name() == Some(name) {
                    self.visit_skill_md(&path).map_err(Problem::fatal)
                } else if self.settings.excludes(&path, &self.skill.skills_dir.path) {
                    Ok(())
                } else {
                    self.visit_resource(folder, name, *kind, path)
                };
            self.listing.problems.extend(visited.err());
        }
    }

    fn visit_skill_md(&mut self, path: &Path) -> Result<(), Problem> {
        let found =
            self.fs.metadata(path).map_err(|error| Problem::unreadable(self.fs, path, error))?;
        if found.kind != Kind::File {
            return Err(Problem::at(path, Cause::NotAFile(found.kind)));
        }
        self.listing.skill_md = Some(found.size);
        Ok(())
    }

    fn visit_resource(
        &mut self,
        parent: &Folder,
        name: &OsStr,
        kind: Kind,
        path: PathBuf,
    ) -> Result<(), Problem> {
        let name = name.to_str().ok_or_else(|| Problem::at(&path, Cause::NameNotUnicode))?;
        if is_litter(name) || (is_backup(name) && kind != Kind::File) {
            return Ok(());
        }
        let link_target = match kind {
            Kind::Link => match self.follow(&path)? {
                None => return Ok(()),
                target => target,
            },
            _ => parent.link_target.as_ref().map(|target| target.join(name)),
        };
        let inner = [&parent.prefix, name].concat();
        if kind == Kind::Folder || (kind == Kind::Link && self.fs.is(Kind::Folder, &path)) {
            let mut route = parent.route.clone();
            if let Some(target) = link_target.as_ref().filter(|_| kind == Kind::Link) {
                let own = || path::join(&self.skill.place.resolved_dir, &parent.prefix);
                route.push(parent.link_target.clone().unwrap_or_else(own));
                // A link to a folder that the way here has passed through is a cycle.
                if route.iter().any(|passed| passed.starts_with(target)) {
                    return Ok(());
                }
            }
            self.visit(&Folder {
                dir: path,
                prefix: inner + "/",
                link_target,
                route,
                depth: parent.depth + 1,
            });
            return Ok(());
        }
        let found =
            self.fs.metadata(&path).map_err(|error| Problem::unreadable(self.fs, &path, error))?;
        if found.kind != Kind::File {
            return Err(Problem::at(&path, Cause::NotAFile(found.kind)));
        }
        let list =
            if is_backup(name) { &mut self.listing.backups } else { &mut self.listing.files };
        list.push(File::unread(inner, found, link_target));
        Ok(())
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
        let name = target.file_name().and_then(OsStr::to_str);
        if name.is_some_and(is_secret_name) && self.fs.is(Kind::File, &target) {
            return Err(Problem::at(link, Cause::Secret));
        }
        Ok(Some(target))
    }

    fn is_at_home(&self, link: &Path, target: &Path) -> bool {
        let Located { place, skills_dir, .. } = self.skill;
        // Stow and Nix link each file to the one of the same path in a real folder.
        let is_mirrored = self.real_dir.as_ref().is_some_and(|real| {
            self.outside_links == OutsideLinks::Sandboxed
                || target.strip_prefix(real) == link.strip_prefix(&place.dir)
        });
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
        let Listing { skill_md, mut files, backups, mut problems } = self.listing;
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
        Listing { skill_md, files, backups, problems }
    }
}
