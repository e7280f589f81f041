//! Finds the folders that are skills.

use std::collections::{HashSet, VecDeque};
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use skills_core::path;
use skills_core::spec::{MAX_DEPTH, MAX_SKILLS, SKILL_MD};

use super::checkout::empty_submodule;
use super::leftovers::{is_leftover, is_made_by_tool, is_put_away};
use super::matches::matches;
use super::place::{PlaceKind, SkillPlace};
use super::problem::{Cause, Problem};
use super::repository::Repositories;
use super::stray::{self, opens_with_frontmatter};
use crate::config::{Root, RootKind, Settings};
use crate::fs::{EntryKind, FileSystem};

/// Names that an editor or a slip of the hand gives to a `SKILL.md`, in lowercase.
const NEAR_NAMES: [&str; 8] = [
    "skills.md",
    "skill.markdown",
    "skill.md.txt",
    "skill.md.md",
    "skill.txt",
    "skill.mdx",
    "skill (1).md",
    "skill.md",
];

#[derive(Default)]
pub(crate) struct Discovery {
    pub skills: Vec<Located>,
    /// If nothing at all was found: each root, and whether it exists.
    pub empty_roots: Vec<(PathBuf, bool)>,
    pub problems: Vec<Problem>,
    pub repositories: Arc<Repositories>,
}

impl Discovery {
    /// A file may have turned out to be a skill's own, or been named as a source.
    fn forget_strays_in_skills(&mut self) {
        let taken: HashSet<_> = self.skills.iter().map(|skill| skill.place.own_path()).collect();
        self.problems.retain(|Problem { cause, location, .. }| {
            !matches!(
                cause,
                Cause::StraySkill { .. } | Cause::LinkStub { .. } | Cause::EmptySubmodule
            ) || !location.path().ancestors().any(|path| taken.contains(path))
        });
    }

    /// A source may be a whole repository, most of which has nothing to do with skills.
    fn forget_what_is_far_from_skills(&mut self, roots: &[Root]) {
        let parents = self.skills.iter().filter_map(|skill| skill.place.dir.parent());
        let homes = parents.chain(roots.iter().map(|root| &*root.path)).collect();
        self.problems.retain(|problem| stray::is_where_skills_are(problem, &homes));
    }
}

/// A skill that is found, and not yet read.
pub(crate) struct Located {
    pub place: SkillPlace,
    pub(super) skills_dir: Arc<SkillsDir>,
    /// What its folder contains.
    pub(super) entries: Vec<(OsString, EntryKind)>,
}

/// The skills directory that a root is, or lies in.
pub(super) struct SkillsDir {
    pub path: PathBuf,
    pub resolved: PathBuf,
    /// The folder that categories are counted from.
    top: PathBuf,
    is_generated: bool,
    pub repositories: Arc<Repositories>,
}

pub(crate) fn discover(fs: &dyn FileSystem, settings: &Settings, roots: &[Root]) -> Discovery {
    let mut walk = Walk {
        fs,
        settings,
        found: Discovery {
            repositories: Arc::new(Repositories::new(fs, settings)),
            ..Discovery::default()
        },
        visited: HashSet::new(),
        linked: VecDeque::new(),
    };
    let mut missing = Vec::new();
    let roots = &walk.expand_globs(roots);
    for source @ Root { path: root, .. } in roots {
        match walk.enter(source) {
            Ok(()) => {}
            Err(error)
                if error.kind() == io::ErrorKind::NotFound && fs.link_text(root).is_none() =>
            {
                missing.push(root);
            }
            Err(error) => walk.found.problems.push(Problem::unreadable(fs, root, error).fatal()),
        }
    }
    while let Some(folder) = walk.linked.pop_front() {
        walk.visit(folder);
    }
    let mut found = walk.found;
    found.forget_strays_in_skills();
    found.forget_what_is_far_from_skills(roots);
    if found.skills.len() > MAX_SKILLS {
        found.skills.clear();
        found.problems.push(Problem::at(&roots[0].path, Cause::TooManySkills).fatal());
    }
    if found.skills.is_empty() && !found.problems.iter().any(|problem| problem.is_fatal) {
        found.empty_roots =
            roots.iter().map(|root| (root.path.clone(), !missing.contains(&&root.path))).collect();
    } else {
        found
            .problems
            .extend(missing.iter().map(|root| Problem::at(root, Cause::MissingRoot).fatal()));
    }
    found
}

struct Folder {
    dir: PathBuf,
    resolved: PathBuf,
    depth: usize,
    skills_dir: Arc<SkillsDir>,
}

struct Walk<'a> {
    fs: &'a dyn FileSystem,
    settings: &'a Settings,
    found: Discovery,
    visited: HashSet<OsString>,
    /// Linked folders wait for the real ones, so that a skill keeps its own folder's name.
    linked: VecDeque<Folder>,
}

impl Walk<'_> {
    /// `roots`, with the matches of each glob in its place.
    fn expand_globs(&mut self, roots: &[Root]) -> Vec<Root> {
        let mut expanded = Vec::new();
        for root in roots {
            let Some(glob) = &root.glob else {
                expanded.push(root.clone());
                continue;
            };
            let whole = root.path.join(glob);
            match matches(self.fs, self.settings, &root.path, glob) {
                Ok(found) if found.is_empty() => {
                    self.found.problems.push(Problem::at(&whole, Cause::NoMatch).fatal());
                }
                Ok(found) => expanded.extend(found.into_iter().map(|path| Root {
                    path,
                    glob: None,
                    ..root.clone()
                })),
                Err(error) => {
                    self.found.problems.push(Problem::unreadable(self.fs, &whole, error).fatal());
                }
            }
        }
        expanded
    }

    fn enter(&mut self, root: &Root) -> io::Result<()> {
        let file =
            root.path.file_name().filter(|name| name.to_str().is_some_and(path::is_markdown));
        let file = match file {
            Some(name) if self.fs.metadata(&root.path)?.kind != EntryKind::Folder => name.to_str(),
            _ => None,
        };
        let dir = file.and(root.path.parent()).unwrap_or(&root.path);
        let resolved = self.fs.resolve(dir)?;
        let home = match &root.kind {
            RootKind::Picked { home } => home.clone(),
            _ => None,
        };
        // `exclude` and links go by the package's skills directory, even for a part of it.
        let of_package = self.settings.package_dir.iter().flat_map(|_| self.settings.roots());
        let parent = of_package.map(|root| root.path).find(|parent| dir.starts_with(parent));
        let path = parent.or(home.clone()).unwrap_or(dir.into());
        let skills_dir = Arc::new(SkillsDir {
            resolved: self.fs.resolve(&path)?,
            path,
            top: home.unwrap_or(dir.into()),
            is_generated: root.kind == RootKind::Generated,
            repositories: self.found.repositories.clone(),
        });
        let folder = Folder { dir: dir.into(), resolved, depth: 0, skills_dir };
        match file.filter(|name| !name.eq_ignore_ascii_case(SKILL_MD)) {
            Some(name) => self.add_file(folder, name),
            None => self.visit(folder),
        }
        Ok(())
    }

    /// Adds a skill that is one Markdown file, whatever is beside it.
    fn add_file(&mut self, Folder { dir, resolved, skills_dir, .. }: Folder, name: &str) {
        if self.visited.insert(resolved.join(name).into()) {
            let place = SkillPlace {
                folder: name.rsplit_once('.').map(|(stem, _)| stem.into()),
                skill_md: dir.join(name),
                path_in_source: String::new(),
                is_linked: self.fs.link_text(&dir.join(name)).is_some(),
                dir,
                resolved_dir: resolved,
                category: None,
                kind: PlaceKind::File,
                is_generated: skills_dir.is_generated,
            };
            self.found.skills.push(Located {
                place,
                skills_dir,
                entries: vec![(name.into(), EntryKind::File)],
            });
        }
    }

    fn visit(&mut self, folder: Folder) {
        if self.found.skills.len() > MAX_SKILLS
            || !self.visited.insert(folder.resolved.clone().into())
        {
            return;
        }
        if folder.depth > MAX_DEPTH {
            return self.found.problems.push(Problem::at(&folder.dir, Cause::TooDeep).fatal());
        }
        let entries = match self.fs.entries(&folder.dir) {
            Ok(entries) => entries,
            Err(error) => {
                let problem = Problem::unreadable(self.fs, &folder.dir, error);
                return self.found.problems.push(problem.fatal());
            }
        };
        if entries.iter().any(|(name, _)| name == SKILL_MD) {
            return self.add(folder, SKILL_MD, entries);
        }
        let files = entries.iter().filter(|(_, kind)| *kind != EntryKind::Folder);
        let names = files.filter_map(|(name, _)| name.to_str());
        if folder.depth > 0 && is_made_by_tool(&entries) {
            return;
        } else if entries.is_empty() {
            return self.found.problems.extend(empty_submodule(self.fs, &folder.dir));
        }
        let mut near = names.filter(|name| NEAR_NAMES.contains(&&*name.trim().to_lowercase()));
        let mut lowercase = near.clone().filter(|name| name.eq_ignore_ascii_case(SKILL_MD));
        let fs = self.fs;
        let has_frontmatter = |name: &&str| opens_with_frontmatter(fs, &folder.dir.join(name));
        if let Some(name) = lowercase.clone().find(has_frontmatter) {
            return self.add(folder, name, entries.clone());
        }
        let before = self.found.skills.len() + self.linked.len();
        for (name, kind) in &entries {
            self.visit_entry(&folder, name, *kind);
        }
        // Above other skills, such a file is more likely their index than a skill itself.
        if self.found.skills.len() + self.linked.len() == before
            && let Some(name) = lowercase.next().or_else(|| near.find(has_frontmatter))
        {
            self.add(folder, name, entries.clone());
        }
    }

    fn visit_entry(&mut self, parent: &Folder, name: &OsStr, kind: EntryKind) {
        if name.to_str().is_some_and(|name| is_leftover(name) || is_put_away(name)) {
            return;
        }
        let (dir, skills_dir) = (parent.dir.join(name), &parent.skills_dir);
        if self.settings.excludes(&dir, &skills_dir.path) {
            return;
        }
        if kind == EntryKind::File || (kind == EntryKind::Link && self.fs.is(EntryKind::File, &dir))
        {
            return self.found.problems.extend(stray::inspect(
                self.fs,
                &dir,
                &path::between(&skills_dir.top, &dir),
            ));
        }
        let child = |dir, resolved| Folder {
            dir,
            resolved,
            depth: parent.depth + 1,
            skills_dir: skills_dir.clone(),
        };
        if kind == EntryKind::Folder {
            return self.visit(child(dir, parent.resolved.join(name)));
        }
        match self.fs.resolve(&dir) {
            // A link to a folder above the skills directory leads back into it: a cycle.
            Ok(resolved) if skills_dir.resolved.starts_with(&resolved) => {}
            Ok(resolved) if self.fs.is(EntryKind::Folder, &resolved) => {
                self.linked.push_back(child(dir, resolved));
            }
            Ok(_) => {}
            Err(error) => self.found.problems.push(Problem::unreadable(self.fs, &dir, error)),
        }
    }

    fn add(&mut self, folder: Folder, file_name: &str, entries: Vec<(OsString, EntryKind)>) {
        let Folder { dir, resolved, skills_dir, .. } = folder;
        let name = dir.file_name().or(resolved.file_name());
        let own_part = dir.strip_prefix(&skills_dir.path).unwrap_or(&dir);
        if own_part.to_str().is_none() || name.is_some_and(|name| name.to_str().is_none()) {
            return self.found.problems.push(Problem::at(&dir, Cause::NameNotUnicode).fatal());
        }
        let below_top = path::between(&skills_dir.top, &dir);
        let is_file_linked =
            entries.iter().any(|(name, kind)| name == file_name && *kind == EntryKind::Link);
        let place = SkillPlace {
            path_in_source: path::between(Path::new(""), own_part),
            is_linked: is_file_linked || resolved != skills_dir.resolved.join(own_part),
            category: below_top.rsplit_once('/').map(|(category, _)| category.into()),
            kind: if below_top.is_empty() { PlaceKind::Folder } else { PlaceKind::Member },
            is_generated: skills_dir.is_generated,
            folder: name.and_then(OsStr::to_str).map(String::from),
            skill_md: dir.join(file_name),
            dir,
            resolved_dir: resolved,
        };
        self.found.skills.push(Located { place, skills_dir, entries });
    }
}
