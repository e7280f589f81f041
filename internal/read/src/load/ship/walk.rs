//! Lists the files of one skill in one walk, and applies the limits before any is read.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use skills_core::path;
use skills_core::spec::{MAX_DEPTH, MAX_FILES};

use super::decide::{Item, Shipping};
use super::gitignore::{IgnoreRules, empty_submodule};
use crate::config::Size;
use crate::fs::{EntryKind, FileSystem, IgnoredByGit, Metadata};
use crate::load::left_out::LeftOut;
use crate::load::problem::{Cause, Problem};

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
pub(crate) struct Listing {
    /// `None` if the skill cannot be read.
    pub skill_md_size: Option<u64>,
    /// Sorted by path, and not yet read.
    pub files: Vec<ListedFile>,
    pub left_out: Vec<LeftOut>,
    pub problems: Vec<Problem>,
}

pub(crate) struct ListedFile {
    /// Its path in the skill.
    pub path: String,
    pub metadata: Metadata,
    pub link_target: Option<PathBuf>,
}

/// `entries` are those of the skill's own folder.
pub(crate) fn list(
    shipping: &Shipping,
    entries: &[(OsString, EntryKind)],
    outside_links: OutsideLinks,
) -> Listing {
    let mut walker = Walker {
        fs: shipping.fs,
        outside_links,
        shipping,
        listing: Listing::default(),
        folders_entered: 0,
    };
    let real = shipping.place.resolved_dir.clone();
    let top = Folder {
        dir: shipping.place.dir.clone(),
        prefix: String::new(),
        rules: shipping.rules_in(&real),
        git: shipping.ask_git(&real),
        real,
        folders_with_links: Vec::new(),
        depth: 0,
        left_out: None,
    };
    walker.visit_entries(&top, entries);
    walker.finish()
}

struct Folder {
    dir: PathBuf,
    /// Its path in the skill, ending in `/` unless it is the skill's own.
    prefix: String,
    real: PathBuf,
    /// The real folder that each link on the way to it is in.
    folders_with_links: Vec<PathBuf>,
    depth: usize,
    rules: IgnoreRules,
    git: Option<Arc<IgnoredByGit>>,
    /// With this, it is only searched for what `include` names.
    left_out: Option<LeftOut>,
}

struct Walker<'a> {
    fs: &'a dyn FileSystem,
    outside_links: OutsideLinks,
    shipping: &'a Shipping<'a>,
    listing: Listing,
    /// Links can make this more than there are on disk.
    folders_entered: usize,
}

impl Walker<'_> {
    fn visit_entries(&mut self, folder: &Folder, entries: &[(OsString, EntryKind)]) {
        for (name, kind) in entries {
            if self.is_full() {
                return;
            }
            if let Err(problem) = self.visit_entry(folder, name, *kind) {
                self.listing.problems.push(problem);
            }
        }
    }

    /// Lists a file, enters a folder, or notes why it is left out.
    fn visit_entry(
        &mut self,
        parent: &Folder,
        name: &OsStr,
        kind: EntryKind,
    ) -> Result<(), Problem> {
        let path = &parent.dir.join(name);
        let is_link = kind == EntryKind::Link;
        let is_folder =
            kind == EntryKind::Folder || (is_link && self.fs.is(EntryKind::Folder, path));
        let entries = if is_folder { self.fs.entries(path) } else { Ok(Vec::new()) };
        let mut item = Item {
            path_in_skill: &[&parent.prefix, &*name.to_string_lossy()].concat(),
            path,
            real: &parent.real.join(name),
            kind,
            entries: is_folder.then(|| entries.as_deref().unwrap_or_default()),
            link_target: None,
            in_left_out: parent.left_out.as_ref(),
        };
        if parent.depth == 0 && self.shipping.place.skill_md.file_name() == Some(name) {
            self.listing.skill_md_size =
                Some(self.regular_file(path).map_err(Problem::fatal)?.size);
            self.compare_with_git(&item, parent);
            return Ok(());
        }

        // A link that is left out for its own name is not followed, so it may lead anywhere.
        let mut left_out = self.shipping.judge(&item, &parent.rules);
        let link_target = match &left_out {
            None if is_link => self.follow(path)?,
            None if !parent.folders_with_links.is_empty() => Some(item.real.into()),
            Some(_) if is_link && is_folder => {
                self.fs.resolve(path).ok().filter(|target| self.may_follow(path, target))
            }
            _ => None,
        };
        if is_link && link_target.is_none() {
            self.leave_out(&item, left_out);
            return Ok(());
        }
        if link_target.is_some() {
            item.link_target = link_target.as_deref();
            left_out = self.shipping.judge(&item, &parent.rules);
        }

        match left_out {
            Some(folder) if is_folder && self.shipping.may_ship_inside(path, &folder) => {
                self.search(parent, &item, folder);
            }
            Some(_) => self.leave_out(&item, left_out),
            None if name.to_str().is_none() => {
                return Err(Problem::at(path, Cause::NameNotUnicode));
            }
            None if is_folder => {
                self.enter(parent, &item, None);
                entries.map_err(|error| Problem::unreadable(self.fs, path, error))?;
            }
            None => {
                let metadata = self.regular_file(path)?;
                self.compare_with_git(&item, parent);
                let path = item.path_in_skill.into();
                self.listing.files.push(ListedFile { path, metadata, link_target });
            }
        }
        Ok(())
    }

    fn enter(&mut self, parent: &Folder, item: &Item, left_out: Option<LeftOut>) {
        let real = item.link_target.unwrap_or(item.real);
        let mut folders_with_links = parent.folders_with_links.clone();
        if item.kind == EntryKind::Link {
            folders_with_links.push(parent.real.clone());
            // A link to a folder that the way here has passed through is a cycle.
            if folders_with_links.iter().any(|passed| passed.starts_with(real)) {
                return;
            }
        }
        if parent.depth >= MAX_DEPTH {
            self.listing.problems.push(Problem::at(item.path, Cause::TooDeep).fatal());
            return;
        }
        self.folders_entered += 1;
        let entries = item.entries.unwrap_or_default();
        if entries.is_empty() {
            self.listing.problems.extend(empty_submodule(self.fs, item.path));
        }
        let (rules, git) = if item.kind != EntryKind::Link && parent.rules.hold_in(real, entries) {
            (parent.rules.clone(), parent.git.clone())
        } else {
            (self.shipping.rules_in(real), self.shipping.ask_git(real))
        };
        let folder = Folder {
            dir: item.path.into(),
            prefix: format!("{}/", item.path_in_skill),
            real: real.into(),
            folders_with_links,
            depth: parent.depth + 1,
            rules,
            git,
            left_out,
        };
        self.visit_entries(&folder, entries);
    }

    /// Enters a folder that is left out. If nothing in it ships, it is noted as a whole.
    fn search(&mut self, parent: &Folder, item: &Item, left_out: LeftOut) {
        let files_before = self.listing.files.len();
        let left_out_before = self.listing.left_out.len();
        let problems_before = self.listing.problems.len();
        self.enter(parent, item, Some(left_out.clone()));
        if self.listing.files.len() == files_before {
            self.listing.left_out.truncate(left_out_before);
            self.listing.problems.truncate(problems_before);
            self.leave_out(item, Some(left_out));
        }
    }

    fn leave_out(&mut self, item: &Item, left_out: Option<LeftOut>) {
        if let Some(mut left_out) = left_out {
            left_out.recorded_in = self.shipping.record_of(&left_out, item.path, item.real);
            let entries = item.entries.unwrap_or_default();
            left_out.names =
                entries.iter().map(|(name, _)| name.to_string_lossy().into()).collect();
            self.listing.left_out.push(left_out);
        }
    }

    /// Notes it if git ignores `item`, which ships.
    fn compare_with_git(&mut self, item: &Item, parent: &Folder) {
        let Some(git) = &parent.git else { return };
        let Some(ignored) = self.shipping.ignored_here(item, git) else { return };
        // The files of one ignored folder come one after another.
        let is_repeat =
            self.listing.problems.last().is_some_and(|last| last.location.path() == ignored);
        if !is_repeat {
            let path_in_source = path::between(&self.shipping.source.path, &ignored);
            self.listing
                .problems
                .push(Problem::at(&ignored, Cause::IgnoredOnlyHere { path_in_source }));
        }
    }

    fn regular_file(&self, path: &Path) -> Result<Metadata, Problem> {
        match self.fs.metadata(path) {
            Ok(metadata) if metadata.kind == EntryKind::File => Ok(metadata),
            Ok(metadata) => Err(Problem::at(path, Cause::NotAFile(metadata.kind))),
            Err(error) => Err(Problem::unreadable(self.fs, path, error)),
        }
    }

    /// Where `link` leads, if it is to be followed.
    fn follow(&mut self, link: &Path) -> Result<Option<PathBuf>, Problem> {
        let target =
            self.fs.resolve(link).map_err(|error| Problem::unreadable(self.fs, link, error))?;
        if !self.stays_inside(link, &target) {
            let written = self.fs.link_text(link).unwrap_or(target.clone());
            self.listing.problems.push(Problem::at(link, Cause::OutsideLink { target: written }));
        }
        Ok(self.may_follow(link, &target).then_some(target))
    }

    fn may_follow(&self, link: &Path, target: &Path) -> bool {
        self.outside_links == OutsideLinks::Follow || self.stays_inside(link, target)
    }

    /// Whether `link` leads to a `target` in the skill or in its skills directory, or is one of the
    /// links that the skill is made of.
    fn stays_inside(&self, link: &Path, target: &Path) -> bool {
        let Shipping { place, source, .. } = self.shipping;
        if target.starts_with(&place.resolved_dir) || target.starts_with(&source.resolved) {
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

    fn finish(mut self) -> Listing {
        let has_too_many_files = self.is_full();
        self.drop_large_files();
        self.listing.files.sort_by(|a, b| a.path.cmp(&b.path));
        let refusal = if has_too_many_files {
            Some(Problem::at(&self.shipping.place.dir, Cause::TooManyFiles).fatal())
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
        let limits = &self.shipping.settings.limits;
        let Listing { files, problems, .. } = &mut self.listing;
        files.retain(|file| {
            if file.metadata.size <= limits.of(Size::File).as_u64() {
                return true;
            }
            let path = self.shipping.place.dir.join(&file.path);
            problems.extend(Problem::too_large(limits, Size::File, &path, file.metadata.size));
            false
        });
    }

    /// The problem, if the `SKILL.md` or the whole skill is too large.
    fn size_problem(&self) -> Option<Problem> {
        let place = &self.shipping.place;
        let limits = &self.shipping.settings.limits;
        let skill_md_size = self.listing.skill_md_size.unwrap_or_default();
        let mut total = skill_md_size;
        for file in &self.listing.files {
            total = total.saturating_add(file.metadata.size);
        }
        Problem::too_large(limits, Size::SkillMd, &place.skill_md, skill_md_size)
            .or_else(|| Problem::too_large(limits, Size::Skill, &place.dir, total))
    }
}
