//! Lists the files of one skill, and applies the limits before any is read.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use skills_core::spec::{MAX_DEPTH, MAX_FILES};

use super::checkout::empty_submodule;
use super::discover::FoundSkill;
use super::left_out::{LeftOut, LeftOutReason};
use super::leftovers::is_made_by_tool;
use super::named::NamedPaths;
use super::problem::{Cause, Problem};
use super::repository::Chooser;
use super::shipping::{Item, Shipping};
use super::skill::LoadedFile;
use crate::config::{Settings, Size};
use crate::fs::{EntryKind, FileSystem, Metadata};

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
pub(super) struct FileListing {
    /// `None` if the skill cannot be read.
    pub skill_md_size: Option<u64>,
    /// Sorted by path, and not yet read.
    pub files: Vec<LoadedFile>,
    pub left_out: Vec<LeftOut>,
    pub problems: Vec<Problem>,
}

/// How much a listing had at some time.
struct ListingLengths {
    files: usize,
    left_out: usize,
    problems: usize,
}

impl FileListing {
    fn lengths(&self) -> ListingLengths {
        ListingLengths {
            files: self.files.len(),
            left_out: self.left_out.len(),
            problems: self.problems.len(),
        }
    }

    /// Puts `folder` in place of all that was noted in it, unless some file in it ships. `before`
    /// is from before any link to the folder was followed, so a problem with that link goes too.
    fn leave_out_as_a_whole(&mut self, folder: LeftOut, before: ListingLengths) {
        if self.files.len() == before.files {
            self.left_out.truncate(before.left_out);
            self.problems.truncate(before.problems);
            self.left_out.push(folder);
        }
    }
}

/// `named` is what is known of the paths that the skill's text names.
pub(super) fn list(
    fs: &dyn FileSystem,
    settings: &Settings,
    skill: &FoundSkill,
    outside_links: OutsideLinks,
    named: &NamedPaths,
) -> FileListing {
    let shipping = Shipping::new(fs, settings, skill, named);
    let top = ListedFolder {
        dir: skill.place.dir.clone(),
        prefix: String::new(),
        link_target: None,
        folders_with_links: Vec::new(),
        depth: 0,
        choosers: vec![shipping.chooser.clone()],
        is_left_out: false,
    };
    let listing = FileListing::default();
    let mut lister =
        FileLister { fs, settings, skill, outside_links, shipping, listing, folders_entered: 0 };
    lister.visit_entries(&top, &skill.entries);
    lister.finish()
}

struct ListedFolder {
    dir: PathBuf,
    /// Its path in the skill, ending in `/` unless it is the skill's own.
    prefix: String,
    /// Where it really is, if a link leads to it.
    link_target: Option<PathBuf>,
    /// The real folder that each link on the way to it is in.
    folders_with_links: Vec<PathBuf>,
    depth: usize,
    /// A file ships only if each of these lets it.
    choosers: Vec<Chooser>,
    /// Whether it is only searched, for the files that `include` or the text names.
    is_left_out: bool,
}

/// What becomes of a file or a folder.
enum Shipment {
    Ships,
    /// A folder that is left out, but for the files in it that `include` or the text names.
    Searched(LeftOut),
    LeftOut(LeftOut),
}

impl Shipment {
    fn or_stricter(self, other: Self) -> Self {
        match (&self, &other) {
            (Self::Ships, _) | (Self::Searched(_), Self::LeftOut(_)) => other,
            _ => self,
        }
    }
}

struct FileLister<'a> {
    fs: &'a dyn FileSystem,
    settings: &'a Settings,
    skill: &'a FoundSkill,
    outside_links: OutsideLinks,
    shipping: Shipping<'a>,
    listing: FileListing,
    /// Links can make this more than there are on disk.
    folders_entered: usize,
}

impl FileLister<'_> {
    fn visit(&mut self, mut folder: ListedFolder) {
        if folder.depth > MAX_DEPTH {
            self.listing.problems.push(Problem::at(&folder.dir, Cause::TooDeep).fatal());
            return;
        }
        self.folders_entered += 1;
        match self.fs.entries(&folder.dir) {
            Ok(entries) if is_made_by_tool(&entries) => {
                self.listing.left_out.push(LeftOut::new(folder.prefix, LeftOutReason::Leftover));
            }
            Ok(entries) if entries.is_empty() => {
                self.listing.problems.extend(empty_submodule(self.fs, &folder.dir))
            }
            Ok(entries) => {
                if entries.iter().any(|(name, _)| name == ".git") {
                    // A clone has rules of its own, but they cannot bring back a folder that is left out.
                    if !folder.is_left_out {
                        folder.choosers.clear();
                    }
                    folder.choosers.push(self.shipping.chooser_in(&self.real_dir(&folder)));
                }
                self.visit_entries(&folder, &entries);
            }
            Err(error) => {
                self.listing.problems.push(Problem::unreadable(self.fs, &folder.dir, error))
            }
        }
    }

    fn visit_entries(&mut self, folder: &ListedFolder, entries: &[(OsString, EntryKind)]) {
        for (name, kind) in entries {
            if self.is_full() {
                return;
            }
            let path = folder.dir.join(name);
            let is_skill_md =
                folder.depth == 0 && self.skill.place.skill_md.file_name() == Some(name);
            let visited = if is_skill_md {
                self.visit_skill_md(&path).map_err(Problem::fatal)
            } else {
                self.visit_resource(folder, name, *kind, &path)
            };
            if let Err(problem) = visited {
                self.listing.problems.push(problem);
            }
        }
    }

    fn visit_skill_md(&mut self, path: &Path) -> Result<(), Problem> {
        self.listing.skill_md_size = Some(self.regular_file(path)?.size);
        Ok(())
    }

    /// Lists a file, enters a folder, or notes why it is left out.
    fn visit_resource(
        &mut self,
        parent: &ListedFolder,
        name: &OsStr,
        kind: EntryKind,
        path: &Path,
    ) -> Result<(), Problem> {
        let path_in_skill = [&parent.prefix, &*name.to_string_lossy()].concat();
        let is_link = kind == EntryKind::Link;
        let is_folder =
            kind == EntryKind::Folder || (is_link && self.fs.is(EntryKind::Folder, path));
        let item = Item { path_in_skill: &path_in_skill, path, is_folder };

        let by_name = self.judge_by_name(&item, parent, name);
        if let Shipment::LeftOut(left_out) = by_name {
            self.leave_out(path, left_out);
            return Ok(());
        }
        if name.to_str().is_none() {
            return Err(Problem::at(path, Cause::NameNotUnicode));
        }

        // `follow` may note a problem with the link. That is taken back if this turns out to be a
        // folder from which nothing ships.
        let before_following_link = self.listing.lengths();
        let link_target = if is_link {
            // If it is not to be followed, the problem has been noted.
            let Some(target) = self.follow(path)? else { return Ok(()) };
            Some(target)
        } else {
            parent.link_target.as_ref().map(|target| target.join(name))
        };
        let by_target = self.judge_by_target(&item, link_target.as_deref());

        match by_name.or_stricter(by_target) {
            Shipment::LeftOut(left_out) => self.leave_out(path, left_out),
            Shipment::Searched(left_out) => {
                if let Some(folder) = self.inner_folder(parent, &item, kind, link_target) {
                    self.visit(ListedFolder { is_left_out: true, ..folder });
                }
                self.listing.leave_out_as_a_whole(left_out, before_following_link);
            }
            Shipment::Ships if is_folder => {
                if let Some(folder) = self.inner_folder(parent, &item, kind, link_target) {
                    self.visit(folder);
                }
            }
            Shipment::Ships => {
                let metadata = self.regular_file(path)?;
                self.listing.files.push(LoadedFile::unread(path_in_skill, metadata, link_target));
            }
        }
        Ok(())
    }

    fn judge_by_name(&self, item: &Item, parent: &ListedFolder, name: &OsStr) -> Shipment {
        let real_path = || self.real_dir(parent).join(name);
        let reason_of = |chooser| self.shipping.reason(item, chooser, real_path);
        match parent.choosers.iter().find_map(reason_of) {
            Some(reason) => self.held_back(item, item.left_out(reason)),
            None => Shipment::Ships,
        }
    }

    /// What a link leads to is judged again, by where it really is.
    fn judge_by_target(&self, item: &Item, link_target: Option<&Path>) -> Shipment {
        match link_target.and_then(|target| self.shipping.reason_for_target(item, target)) {
            Some(reason) => self.held_back(item, item.left_out_for_target(reason)),
            None => Shipment::Ships,
        }
    }

    fn held_back(&self, item: &Item, left_out: LeftOut) -> Shipment {
        if self.shipping.may_ship_inside(item, left_out.reason) {
            Shipment::Searched(left_out)
        } else {
            Shipment::LeftOut(left_out)
        }
    }

    /// Only a secret is worth a finding, since it should not be there at all.
    fn leave_out(&mut self, path: &Path, left_out: LeftOut) {
        if left_out.reason == LeftOutReason::Secret {
            self.listing.problems.push(Problem::at(path, Cause::Secret));
        }
        self.listing.left_out.push(left_out);
    }

    fn regular_file(&self, path: &Path) -> Result<Metadata, Problem> {
        match self.fs.metadata(path) {
            Ok(metadata) if metadata.kind == EntryKind::File => Ok(metadata),
            Ok(metadata) => Err(Problem::at(path, Cause::NotAFile(metadata.kind))),
            Err(error) => Err(Problem::unreadable(self.fs, path, error)),
        }
    }

    /// The folder that `item` is. It is `None` for a link that would lead in a circle.
    fn inner_folder(
        &self,
        parent: &ListedFolder,
        item: &Item,
        kind: EntryKind,
        link_target: Option<PathBuf>,
    ) -> Option<ListedFolder> {
        let mut folders_with_links = parent.folders_with_links.clone();
        if kind == EntryKind::Link
            && let Some(target) = &link_target
        {
            folders_with_links.push(self.real_dir(parent));
            // A link to a folder that the way here has passed through is a cycle.
            if folders_with_links.iter().any(|passed| passed.starts_with(target)) {
                return None;
            }
        }
        Some(ListedFolder {
            dir: item.path.into(),
            prefix: format!("{}/", item.path_in_skill),
            link_target,
            folders_with_links,
            depth: parent.depth + 1,
            choosers: parent.choosers.clone(),
            is_left_out: false,
        })
    }

    fn real_dir(&self, folder: &ListedFolder) -> PathBuf {
        match &folder.link_target {
            Some(target) => target.clone(),
            // Collecting the components drops the `/` at the end of the prefix.
            None => self.skill.place.resolved_dir.join(&folder.prefix).components().collect(),
        }
    }

    /// Where `link` leads, if it is to be followed.
    fn follow(&mut self, link: &Path) -> Result<Option<PathBuf>, Problem> {
        let target =
            self.fs.resolve(link).map_err(|error| Problem::unreadable(self.fs, link, error))?;
        if !self.stays_inside(link, &target) {
            let written = self.fs.link_text(link).unwrap_or(target.clone());
            self.listing.problems.push(Problem::at(link, Cause::OutsideLink { target: written }));
            if self.outside_links != OutsideLinks::Follow {
                return Ok(None);
            }
        }
        Ok(Some(target))
    }

    /// Whether `link` leads to a `target` in the skill or in its skills directory, or is one of the
    /// links that the skill is made of.
    fn stays_inside(&self, link: &Path, target: &Path) -> bool {
        let FoundSkill { place, skills_dir, .. } = self.skill;
        if target.starts_with(&place.resolved_dir) || target.starts_with(&skills_dir.resolved) {
            return true;
        }
        let home = &self.shipping.home;
        let is_skill_md_a_link_too = *home != place.resolved_dir;
        if !is_skill_md_a_link_too {
            return false;
        }
        // Stow and Nix link each file to the one of the same path in a real folder.
        let has_same_path =
            link.strip_prefix(&place.dir).is_ok_and(|in_skill| target == home.join(in_skill));
        has_same_path || self.outside_links == OutsideLinks::Sandboxed
    }

    /// Whether the resources and the `SKILL.md` are together past the limit.
    fn is_full(&self) -> bool {
        self.listing.files.len() >= MAX_FILES || self.folders_entered > MAX_FOLDERS
    }

    fn finish(mut self) -> FileListing {
        let has_too_many_files = self.is_full();
        self.drop_large_files();
        self.listing.files.sort_by(|a, b| a.path.cmp(&b.path));
        let refusal = if has_too_many_files {
            Some(Problem::at(&self.skill.place.dir, Cause::TooManyFiles).fatal())
        } else {
            self.size_problem()
        };
        if let Some(problem) = refusal {
            self.listing.skill_md_size = None;
            self.listing.problems.push(problem);
        }
        self.listing
    }

    fn drop_large_files(&mut self) {
        let limits = &self.settings.limits;
        let FileListing { files, problems, .. } = &mut self.listing;
        files.retain(|file| {
            if file.size <= limits.of(Size::File).as_u64() {
                return true;
            }
            let path = self.skill.place.dir.join(&file.path);
            problems.extend(Problem::too_large(limits, Size::File, &path, file.size));
            false
        });
    }

    /// The problem, if the `SKILL.md` or the whole skill is too large.
    fn size_problem(&self) -> Option<Problem> {
        let place = &self.skill.place;
        let limits = &self.settings.limits;
        let skill_md_size = self.listing.skill_md_size.unwrap_or_default();
        let mut total = skill_md_size;
        for file in &self.listing.files {
            total = total.saturating_add(file.size);
        }
        Problem::too_large(limits, Size::SkillMd, &place.skill_md, skill_md_size)
            .or_else(|| Problem::too_large(limits, Size::Skill, &place.dir, total))
    }
}
