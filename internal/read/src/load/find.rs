//! Finds the skills under each source.

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glob::{MatchOptions, Pattern};
use skills_core::path;
use skills_core::spec::{MAX_DEPTH, MAX_SKILLS, SKILL_MD};

use super::left_out::LeftOut;
use super::place::{PlaceKind, SkillPlace};
use super::problem::{Cause, Problem};
use super::ship::decide::{Shipping, Source, Tree};
use super::ship::gitignore::{IgnoreLine, empty_submodule};
use super::ship::names::{is_leftover, is_made_by_tool};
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
pub(crate) struct Discovery<'a> {
    pub skills: Vec<FoundSkill<'a>>,
    pub problems: Vec<Problem>,
}

impl Discovery<'_> {
    /// `pdf/notes.md` is no stray once `pdf/skill.md` has made `pdf` a skill, or if it is a source itself.
    fn forget_strays_in_skills(&mut self) {
        let taken: HashSet<_> = self.skills.iter().map(|skill| skill.place.own_path()).collect();
        self.problems.retain(|problem| {
            let is_stray = matches!(
                problem.cause,
                Cause::StraySkill { .. } | Cause::LinkStub { .. } | Cause::EmptySubmodule
            );
            let is_in_skill =
                || problem.location.path().ancestors().any(|path| taken.contains(path));
            !(is_stray && is_in_skill())
        });
    }

    /// A source may be a whole repository, most of which has nothing to do with skills.
    fn forget_what_is_far_from_skills(&mut self, roots: &[Root]) {
        let parents = self.skills.iter().filter_map(|skill| skill.place.dir.parent());
        let homes = parents.chain(roots.iter().map(|root| &*root.path)).collect();
        self.problems.retain(|problem| stray::is_where_skills_are(problem, &homes));
    }

    /// A source that does not exist is a problem, unless `no-skills` is going to report it.
    fn note_empty_and_missing(&mut self, roots: &[Root], missing: &[&PathBuf]) {
        let found_nothing =
            self.skills.is_empty() && !self.problems.iter().any(|problem| problem.is_fatal);
        if found_nothing {
            for Root { path, .. } in roots {
                let exists = !missing.contains(&path);
                self.problems.push(Problem::at(path, Cause::NoSkills { exists }));
            }
        } else {
            for path in missing {
                self.add_fatal(Problem::at(path, Cause::MissingRoot));
            }
        }
    }

    fn add_fatal(&mut self, problem: Problem) {
        self.problems.push(problem.fatal());
    }
}

/// A skill that is found, and not yet read.
pub(crate) struct FoundSkill<'a> {
    pub place: SkillPlace,
    pub source: Arc<Source<'a>>,
    /// What its folder contains.
    pub entries: Vec<(OsString, EntryKind)>,
}

pub(crate) fn discover<'a>(tree: &'a Tree, roots: &[Root]) -> Discovery<'a> {
    let Tree { fs, settings, .. } = *tree;
    let mut search = Search {
        fs,
        settings,
        tree,
        found: Discovery::default(),
        visited: HashSet::new(),
        linked: VecDeque::new(),
    };
    let (roots, starts): (Vec<_>, Vec<_>) = search.expand_globs(roots).into_iter().unzip();
    let mut missing = Vec::new();
    for (root, start) in roots.iter().zip(starts) {
        let Err(error) = search.visit_root(root, start) else { continue };
        if error.kind() == io::ErrorKind::NotFound && fs.link_text(&root.path).is_none() {
            missing.push(&root.path);
        } else {
            search.found.add_fatal(Problem::unreadable(fs, &root.path, error));
        }
    }
    while let Some(folder) = search.linked.pop_front() {
        search.visit(folder);
    }

    let mut found = search.found;
    found.forget_strays_in_skills();
    found.forget_what_is_far_from_skills(&roots);
    if found.skills.len() > MAX_SKILLS {
        found.skills.clear();
        found.add_fatal(Problem::at(&roots[0].path, Cause::TooManySkills));
    }
    found.note_empty_and_missing(&roots, &missing);
    found
}

struct Folder<'a> {
    dir: PathBuf,
    resolved: PathBuf,
    depth: usize,
    source: Arc<Source<'a>>,
    /// An ignored folder is searched too, since a skill in it must be reported.
    ignored_by: Option<Arc<IgnoreLine>>,
}

struct Search<'a> {
    fs: &'a dyn FileSystem,
    settings: &'a Settings,
    tree: &'a Tree<'a>,
    found: Discovery<'a>,
    /// Each real path, and whether the way to it was ignored.
    visited: HashSet<(OsString, bool)>,
    /// Linked folders wait for the real ones, so that a skill keeps its own folder's name.
    linked: VecDeque<Folder<'a>>,
}

impl<'a> Search<'a> {
    /// `roots`, with the matches of each glob in its place. Each comes with the path of its source.
    fn expand_globs<'r>(&mut self, roots: &'r [Root]) -> Vec<(Root, &'r Path)> {
        let mut expanded = Vec::new();
        for root in roots {
            let Some(glob) = &root.glob else {
                expanded.push((root.clone(), &*root.path));
                continue;
            };
            let whole = root.path.join(glob);
            match glob_matches(self.fs, self.settings, &root.path, glob) {
                Ok(paths) if paths.is_empty() => {
                    self.found.add_fatal(Problem::at(&whole, Cause::NoMatch))
                }
                Ok(paths) => {
                    for path in paths {
                        expanded.push((Root { path, glob: None, ..root.clone() }, &*root.path));
                    }
                }
                Err(error) => self.found.add_fatal(Problem::unreadable(self.fs, &whole, error)),
            }
        }
        expanded
    }

    fn visit_root(&mut self, root: &Root, start: &Path) -> io::Result<()> {
        let file_name = self.markdown_file_name(&root.path)?;
        let dir = match (file_name, root.path.parent()) {
            (Some(_), Some(parent)) => parent,
            _ => &root.path,
        };
        let resolved = self.fs.resolve(dir)?;
        let source = Arc::new(self.source_of(root, dir, start)?);
        let real = self.fs.resolve(&root.path)?;
        let ignored_by = source.line_ignoring_way_to(&real);
        let folder = Folder { dir: dir.into(), resolved, depth: 0, source, ignored_by };
        match file_name {
            Some(name) if !name.eq_ignore_ascii_case(SKILL_MD) => self.add_file(folder, name),
            _ => self.visit(folder),
        }
        Ok(())
    }

    /// The name in `path`, if that is a Markdown file and no folder.
    fn markdown_file_name<'p>(&self, path: &'p Path) -> io::Result<Option<&'p str>> {
        let Some(name) = path.file_name().and_then(OsStr::to_str) else { return Ok(None) };
        let is_markdown_file =
            path::is_markdown(name) && self.fs.metadata(path)?.kind != EntryKind::Folder;
        Ok(is_markdown_file.then_some(name))
    }

    /// `dir` is the folder of `root`.
    fn source_of(&self, root: &Root, dir: &Path, start: &Path) -> io::Result<Source<'a>> {
        let top = match &root.kind {
            RootKind::Picked { home: Some(home) } => home,
            _ => dir,
        };
        // `exclude` and links go by the package's skills directory, even for a part of it.
        let path = self.package_source_around(dir).unwrap_or(top.into());
        let mut source = Source::new(self.tree, path, start)?;
        source.top = top.into();
        source.is_generated = root.kind == RootKind::Generated;
        Ok(source)
    }

    /// The source of the package that `dir` is, or lies in.
    fn package_source_around(&self, dir: &Path) -> Option<PathBuf> {
        self.settings.package_dir.as_ref()?;
        let mut sources = self.settings.roots().into_iter().map(|root| root.path);
        sources.find(|source| dir.starts_with(source))
    }

    /// Adds a skill that is one Markdown file, whatever is beside it.
    fn add_file(&mut self, folder: Folder<'a>, name: &str) {
        let Folder { dir, resolved, source, ignored_by, .. } = folder;
        if !self.is_new(&resolved.join(name), ignored_by.is_some()) {
            return;
        }
        let place = SkillPlace {
            folder: name.rsplit_once('.').map(|(stem, _)| stem.into()),
            skill_md: dir.join(name),
            path_in_source: String::new(),
            is_linked: self.fs.link_text(&dir.join(name)).is_some(),
            dir,
            resolved_dir: resolved,
            category: None,
            kind: PlaceKind::File,
            is_generated: source.is_generated,
        };
        let entries = vec![(name.into(), EntryKind::File)];
        self.add(FoundSkill { place, source, entries }, ignored_by);
    }

    /// Adds `skill`, unless it is ignored.
    fn add(&mut self, skill: FoundSkill<'a>, ignored_by: Option<Arc<IgnoreLine>>) {
        let FoundSkill { place, source, .. } = &skill;
        match ignored_by {
            Some(line) if !source.includes_skill(place) => {
                let shipping = Shipping::new(source, place);
                let path = path::between(&source.path, place.own_path());
                let path = if path.is_empty() { SKILL_MD.into() } else { path };
                let left_out = LeftOut { path, ..shipping.left_out_skill(line) };
                self.found
                    .problems
                    .push(Problem::at(place.own_path(), Cause::LeftOutSkill(left_out.into())));
            }
            _ => self.found.skills.push(skill),
        }
    }

    /// Whether `real` is met for the first time. A folder that was met through an ignored link is
    /// new again when a link that is not ignored leads to it, since it then ships.
    fn is_new(&mut self, real: &Path, is_ignored: bool) -> bool {
        let was_met = is_ignored && self.visited.contains(&(real.into(), false));
        !was_met && self.visited.insert((real.into(), is_ignored))
    }

    /// Adds `folder` if it is a skill, and else the skills below it.
    fn visit(&mut self, folder: Folder<'a>) {
        if self.found.skills.len() > MAX_SKILLS {
            return;
        }
        let is_ignored = folder.ignored_by.is_some();
        if !self.is_new(&folder.resolved, is_ignored) {
            return;
        }
        if folder.depth > MAX_DEPTH {
            if !is_ignored {
                self.found.add_fatal(Problem::at(&folder.dir, Cause::TooDeep));
            }
            return;
        }
        match self.fs.entries(&folder.dir) {
            Err(_) if is_ignored => {}
            Err(error) => self.found.add_fatal(Problem::unreadable(self.fs, &folder.dir, error)),
            Ok(entries) if entries.iter().any(|(name, _)| name == SKILL_MD) => {
                self.add_folder(folder, SKILL_MD, entries);
            }
            Ok(entries) if entries.is_empty() => {
                self.found.problems.extend(empty_submodule(self.fs, &folder.dir));
            }
            Ok(entries) if folder.depth > 0 && is_made_by_tool(&entries) => {}
            Ok(entries) => self.visit_without_skill_md(folder, &entries),
        }
    }

    /// Such a folder is a category, or a skill whose file has a wrong name.
    fn visit_without_skill_md(&mut self, folder: Folder<'a>, entries: &[(OsString, EntryKind)]) {
        let fs = self.fs;
        let near_names = names_near_skill_md(entries);
        let differs_only_in_case = |name: &str| name.eq_ignore_ascii_case(SKILL_MD);
        let has_frontmatter = |name: &str| opens_with_frontmatter(fs, &folder.dir.join(name));

        let certain =
            near_names.iter().find(|name| differs_only_in_case(name) && has_frontmatter(name));
        if let Some(name) = certain {
            self.add_folder(folder, name, entries.to_vec());
            return;
        }

        let count_before = self.found_or_waiting();
        for (name, kind) in entries {
            self.visit_entry(&folder, name, *kind);
        }
        // Above other skills, a file with a near name is more likely their index than a skill itself.
        if self.found_or_waiting() > count_before {
            return;
        }
        let likely = near_names
            .iter()
            .find(|name| differs_only_in_case(name))
            .or_else(|| near_names.iter().find(|name| has_frontmatter(name)));
        if let Some(name) = likely {
            self.add_folder(folder, name, entries.to_vec());
        }
    }

    /// How many skills were found, with the linked folders that may yet prove to be skills.
    fn found_or_waiting(&self) -> usize {
        self.found.skills.len() + self.linked.len()
    }

    fn visit_entry(&mut self, parent: &Folder<'a>, name: &OsStr, kind: EntryKind) {
        let path = parent.dir.join(name);
        let source = &parent.source;
        if is_leftover(self.fs, &path) || self.settings.excludes(&path, &source.path) {
            return;
        }
        let child = Folder {
            dir: path,
            resolved: parent.resolved.join(name),
            depth: parent.depth + 1,
            source: source.clone(),
            ignored_by: self.line_ignoring(parent, name, kind),
        };
        let is_file = kind == EntryKind::File
            || (kind == EntryKind::Link && self.fs.is(EntryKind::File, &child.dir));
        if kind == EntryKind::Folder {
            self.visit(child);
        } else if !is_file {
            self.queue_link(child);
        } else if child.ignored_by.is_none() {
            let below_top = path::between(&source.top, &child.dir);
            self.found.problems.extend(stray::inspect(self.fs, &child.dir, &below_top));
        }
    }

    /// The line that ignores `folder`, or `name` in it.
    fn line_ignoring(
        &self,
        folder: &Folder,
        name: &OsStr,
        kind: EntryKind,
    ) -> Option<Arc<IgnoreLine>> {
        folder
            .ignored_by
            .clone()
            .or_else(|| folder.source.line_ignoring(&folder.resolved, name, kind))
    }

    /// Leaves `link` for later, if it leads to a folder.
    fn queue_link(&mut self, link: Folder<'a>) {
        match self.fs.resolve(&link.dir) {
            // A link to a folder above the skills directory leads back into it: a cycle.
            Ok(resolved) if link.source.resolved.starts_with(&resolved) => {}
            Ok(resolved) if self.fs.is(EntryKind::Folder, &resolved) => {
                self.linked.push_back(Folder { resolved, ..link });
            }
            Err(error) if link.ignored_by.is_none() => {
                self.found.problems.push(Problem::unreadable(self.fs, &link.dir, error));
            }
            _ => {}
        }
    }

    /// Adds the skill in `folder`, whose `SKILL.md` is called `file_name`.
    fn add_folder(
        &mut self,
        folder: Folder<'a>,
        file_name: &str,
        entries: Vec<(OsString, EntryKind)>,
    ) {
        let is_file_linked =
            entries.iter().any(|(name, kind)| name == file_name && *kind == EntryKind::Link);
        let kind = if is_file_linked { EntryKind::Link } else { EntryKind::File };
        let ignored_by = self.line_ignoring(&folder, file_name.as_ref(), kind);
        let Folder { dir, resolved, source, .. } = folder;
        let name = dir.file_name().or(resolved.file_name());
        let in_source = dir.strip_prefix(&source.path).unwrap_or(&dir);
        if in_source.to_str().is_none() || name.is_some_and(|name| name.to_str().is_none()) {
            self.found.add_fatal(Problem::at(&dir, Cause::NameNotUnicode));
            return;
        }
        let below_top = path::between(&source.top, &dir);
        let place = SkillPlace {
            path_in_source: path::between(Path::new(""), in_source),
            is_linked: is_file_linked || resolved != source.resolved.join(in_source),
            category: below_top.rsplit_once('/').map(|(category, _)| category.into()),
            kind: if below_top.is_empty() { PlaceKind::Folder } else { PlaceKind::Member },
            is_generated: source.is_generated,
            folder: name.and_then(OsStr::to_str).map(String::from),
            skill_md: dir.join(file_name),
            dir,
            resolved_dir: resolved,
        };
        self.add(FoundSkill { place, source, entries }, ignored_by);
    }
}

/// The files among `entries` that may be a `SKILL.md` under a wrong name.
fn names_near_skill_md(entries: &[(OsString, EntryKind)]) -> Vec<&str> {
    let files = entries.iter().filter(|(_, kind)| *kind != EntryKind::Folder);
    let names = files.filter_map(|(name, _)| name.to_str());
    names.filter(|name| NEAR_NAMES.contains(&name.trim().to_lowercase().as_str())).collect()
}

/// As in a shell, `*` does not match the dot of a hidden name.
const GLOB_OPTIONS: MatchOptions = MatchOptions {
    case_sensitive: true,
    require_literal_separator: true,
    require_literal_leading_dot: true,
};

/// Each folder and Markdown file under `top` that `glob` matches, sorted. A malformed one matches none.
fn glob_matches(
    fs: &dyn FileSystem,
    settings: &Settings,
    top: &Path,
    glob: &str,
) -> io::Result<BTreeSet<PathBuf>> {
    let glob = path::composed(glob);
    let parts = glob.split('/').filter(|part| !part.is_empty()).map(Pattern::new);
    let Ok(parts) = parts.collect::<Result<Vec<_>, _>>() else { return Ok(BTreeSet::new()) };
    let mut search = GlobSearch { fs, settings, top, found: BTreeSet::new() };
    search.visit(top, &parts, 0)?;
    Ok(search.found)
}

struct GlobSearch<'a> {
    fs: &'a dyn FileSystem,
    settings: &'a Settings,
    top: &'a Path,
    found: BTreeSet<PathBuf>,
}

impl GlobSearch<'_> {
    /// Finds what `parts` match from `place`.
    fn visit(&mut self, place: &Path, parts: &[Pattern], depth: usize) -> io::Result<()> {
        let is_folder = self.fs.is(EntryKind::Folder, place);
        let Some((first, rest)) = parts.split_first() else {
            if is_folder || path::is_markdown(&place.to_string_lossy()) {
                self.found.insert(place.into());
            }
            return Ok(());
        };
        if !is_folder || depth > MAX_DEPTH {
            return Ok(());
        }
        if first.as_str() == "**" {
            return self.visit_any_depth(place, parts, depth);
        }
        for (name, _) in self.fs.entries(place)? {
            let child = place.join(&name);
            let name = name.to_string_lossy();
            if !self.is_skipped(&child) && first.matches_with(&path::composed(&name), GLOB_OPTIONS)
            {
                self.visit(&child, rest, depth + 1)?;
            }
        }
        Ok(())
    }

    /// `parts` start with `**`, which matches no folder at all, or one more.
    fn visit_any_depth(
        &mut self,
        folder: &Path,
        parts: &[Pattern],
        depth: usize,
    ) -> io::Result<()> {
        self.visit(folder, &parts[1..], depth)?;
        let entries = self.fs.entries(folder)?;
        // What is inside a skill, such as a fixture of its evals, is no skill of its own.
        if entries.iter().any(|(name, _)| name == SKILL_MD) {
            return Ok(());
        }
        for (name, kind) in entries {
            let child = folder.join(&name);
            let name = name.to_string_lossy();
            // It follows no link, so it meets no cycle.
            if kind == EntryKind::Folder && !name.starts_with('.') && !self.is_skipped(&child) {
                self.visit(&child, parts, depth + 1)?;
            }
        }
        Ok(())
    }

    fn is_skipped(&self, path: &Path) -> bool {
        is_leftover(self.fs, path) || self.settings.excludes(path, self.top)
    }
}
