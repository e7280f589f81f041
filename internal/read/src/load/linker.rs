//! Follows the paths that leave a skill, through the whole set.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use skills_core::path::{self, encode, lexical};
use skills_core::spec::SKILL_MD;
use skills_core::value;

use super::document::{OutwardPath, PathForm};
use super::fields::DeclaredName;
use super::outline::Outline;
use super::paths::{Correction, decode, installed_path};
use super::place::{PlaceKind, SkillPlace};
use super::skill::{LoadedFile, SharedFile, UsableSkill};
use crate::config::{DEFAULT_DIR, Settings};
use crate::fs::{EntryKind, FileSystem};
use crate::syntax::allow_comment::allowed_at;

/// A path that leaves its skill, and where it leads.
pub struct Reference<'a> {
    pub path: &'a OutwardPath,
    pub destination: Destination<'a>,
}

impl Reference<'_> {
    pub fn leads_nowhere(&self) -> bool {
        matches!(self.destination, Destination::Nowhere { .. })
    }

    /// Whether a comment may allow a finding about it, which then cannot stand for others like it.
    pub(crate) fn has_allow_comment(&self) -> bool {
        !allowed_at(&self.path.file, self.path.span.start).is_empty()
    }

    /// What to write in its place, if it leads nowhere and something fits.
    pub fn correction(&self) -> Option<&Correction> {
        match &self.destination {
            Destination::Nowhere { correction } => correction.as_ref(),
            _ => None,
        }
    }

    /// Whether it climbs out of its skill, and nothing in the set fits it.
    pub(crate) fn may_lead_to_another_source(&self) -> bool {
        self.leads_nowhere() && self.correction().is_none() && self.path.written.contains("../")
    }
}

/// Each `relative_path` starts at the folder of the skill that has the reference.
pub enum Destination<'a> {
    /// Into a skill of the set, whose folder is at `relative_path`.
    Skill { skill: &'a Outline, relative_path: &'a str },
    /// To the shared file of this index, which is at `relative_path`.
    Shared { index: usize, relative_path: &'a str },
    /// To something that exists, and is not embedded.
    Outside { path: PathBuf, kind: EntryKind },
    /// To nothing. If one skill and file fit, this is what to write.
    Nowhere { correction: Option<Correction> },
}

/// The skills of a set and its shared files, indexed so that a path can be followed.
pub struct Linker<'a> {
    fs: &'a dyn FileSystem,
    package_dir: &'a Path,
    shared: &'a [Arc<LoadedFile>],
    by_disk_path: HashMap<OsString, &'a Outline>,
    /// By where each would be if all the sources were one folder.
    by_merged_path: HashMap<String, &'a Outline>,
    /// By the name, the old names and the folder of each.
    by_name: HashMap<&'a str, Vec<&'a Outline>>,
    /// The shared files as the skills in each folder reach them.
    shared_by_parent: RefCell<HashMap<PathBuf, Arc<[SharedFile]>>>,
}

impl<'a> Linker<'a> {
    pub fn new(
        fs: &'a dyn FileSystem,
        settings: &'a Settings,
        skills: &'a [Outline],
        shared: &'a [Arc<LoadedFile>],
    ) -> Self {
        let mut linker = Self {
            fs,
            package_dir: settings.package_dir(),
            shared,
            by_disk_path: HashMap::new(),
            by_merged_path: HashMap::new(),
            by_name: HashMap::new(),
            shared_by_parent: RefCell::default(),
        };
        for skill in skills {
            linker.by_disk_path.entry(lexical(skill.place.own_path()).into()).or_insert(skill);
            linker.by_merged_path.entry(skill.merged_path()).or_insert(skill);
            let old_names = skill.identity.iter().flat_map(|identity| &identity.old_names);
            for name in skill.names().into_iter().chain(old_names.map(|old| old.name.as_str())) {
                linker.by_name.entry(name).or_default().push(skill);
            }
        }
        linker
    }

    /// Where each of the outward paths of `skill` leads.
    pub fn follow<'s>(&'s self, skill: &'s Outline) -> Vec<Reference<'s>> {
        let own_files = OnceCell::new();
        let mut references = Vec::new();
        for path in &skill.outward {
            if let Some(destination) = self.destination(skill, path, &own_files) {
                references.push(Reference { path, destination });
            }
        }
        references
    }

    /// Gives `skill` what it needs to follow its `references` at run time. `declared` are the skills
    /// that its frontmatter requires.
    pub(crate) fn attach(
        &self,
        skill: &mut UsableSkill,
        references: &[Reference],
        declared: &[DeclaredName],
    ) {
        skill.shared = self.shared_files(skill, references);

        let linked = self.linked_skills(references).into_iter();
        let mut required: BTreeSet<_> =
            linked.filter_map(|(other, path)| Some((other.name()?, path))).collect();
        let mut names: HashSet<_> = required.iter().map(|(name, _)| *name).collect();
        for DeclaredName { name, .. } in declared {
            if *name != skill.name && names.insert(name) {
                required.insert((name, format!("../{name}")));
                skill.needed_by_name.push(name.clone());
            }
        }
        skill.links =
            value::strings(required.iter().flat_map(|(name, path)| [path.as_str(), name]));
    }

    /// Every shared file by its shortest path from `skill`, and by each other path that the text uses.
    fn shared_files(&self, skill: &UsableSkill, references: &[Reference]) -> Arc<[SharedFile]> {
        let usual = self.by_shortest_paths(skill);
        let mut others = Vec::new();
        for reference in references {
            if let Destination::Shared { index, relative_path } = reference.destination
                && usual.iter().all(|file| file.path != relative_path)
            {
                let file = self.shared[index].clone();
                others.push(SharedFile { path: relative_path.into(), file });
            }
        }
        if others.is_empty() { usual } else { sorted(usual.iter().cloned().chain(others)) }
    }

    fn by_shortest_paths(&self, skill: &UsableSkill) -> Arc<[SharedFile]> {
        if self.shared.is_empty() {
            return Arc::default();
        }
        let mut parent = self.anchor(&skill.place);
        parent.pop();
        let mut lists = self.shared_by_parent.borrow_mut();
        let list = lists.entry(parent).or_insert_with_key(|parent| {
            sorted(self.shared.iter().map(|file| {
                let from_parent = path::between(parent, &self.disk_path_of(file));
                SharedFile { path: format!("../{from_parent}"), file: file.clone() }
            }))
        });
        list.clone()
    }

    /// The skills that `references` lead to, directly or through shared files, each with the way to it.
    pub(crate) fn linked_skills<'s>(
        &'s self,
        references: &[Reference<'s>],
    ) -> Vec<(&'s Outline, String)> {
        let mut skills = Vec::new();
        let mut shared_to_follow = Vec::new();
        for reference in references {
            match reference.destination {
                Destination::Skill { skill, relative_path } => {
                    skills.push((skill, relative_path.into()))
                }
                Destination::Shared { index, relative_path } => {
                    shared_to_follow.push((index, relative_path.to_owned()));
                }
                _ => {}
            }
        }
        // A shared file travels with the skill, so what it links to must be there too.
        let mut followed = HashSet::new();
        while let Some((index, path_to_file)) = shared_to_follow.pop() {
            if !followed.insert(index) {
                continue;
            }
            let (folder, _) = path::split(&path_to_file);
            for (written, on_disk) in self.paths_in_shared(index) {
                let path = path::normalize(folder, &written);
                let is_there = |file: &Arc<LoadedFile>| self.disk_path_of(file) == on_disk;
                if let Some(skill) = self.by_disk_path.get(on_disk.as_os_str()) {
                    skills.push((skill, path));
                } else if let Some(index) = self.shared.iter().position(is_there) {
                    shared_to_follow.push((index, path));
                }
            }
        }
        skills
    }

    /// What the links of the shared file with this `index` pass through, as written and on disk.
    /// For `../pdf/a.md`, that is `..`, `../pdf` and `../pdf/a.md`.
    fn paths_in_shared(&self, index: usize) -> Vec<(String, PathBuf)> {
        let Some(document) = self.shared[index].document() else { return Vec::new() };
        let folder_on_disk = self.package_dir.join(&document.folder);
        let mut found = Vec::new();
        for (link, _) in &document.links {
            let written = path::normalize("", &decode(&link.path));
            for prefix in path::prefixes(&written).filter(|prefix| !prefix.is_empty()) {
                found.push((prefix.into(), lexical(&folder_on_disk.join(prefix))));
            }
        }
        found
    }

    /// The folder from which a skill reaches the shared files. A generated one reaches them as if
    /// it were in the package's `skills`, so that no path of the build machine is embedded.
    fn anchor(&self, place: &SkillPlace) -> PathBuf {
        if !place.is_generated {
            return lexical(&place.dir);
        }
        let category = place.category.as_deref().unwrap_or_default();
        self.package_dir.join(DEFAULT_DIR).join(category).join(path::ANY_FOLDER)
    }

    fn disk_path_of(&self, shared: &LoadedFile) -> PathBuf {
        lexical(&self.package_dir.join(&shared.path))
    }

    /// The file of another skill, or the shared file, that `path` names from the folder of `skill`.
    pub fn embedded<'s>(&'s self, skill: &Outline, path: &'s str) -> Option<Destination<'s>> {
        self.in_set(skill, path).or_else(|| self.in_shared(&skill.place, path))
    }

    /// Where a `path` of `skill` leads, or `None` if it neither links to anything nor is a mistake.
    fn destination<'s>(
        &'s self,
        skill: &'s Outline,
        path: &'s OutwardPath,
        own_files: &OnceCell<FilesByName<'s>>,
    ) -> Option<Destination<'s>> {
        let embedded = path.candidates.iter().find_map(|candidate| self.embedded(skill, candidate));
        match path.form {
            // A path from the plugin's folder counts only if what it names is not embedded.
            PathForm::InPlugin if embedded.is_some() => return None,
            PathForm::InPlugin => return self.outside(&skill.place, path),
            PathForm::Link | PathForm::Backticks if embedded.is_none() => {}
            _ => return embedded,
        }
        // As in `skills/notes/a.md`, from the skill `notes`. Outside a link, a shell may well find that.
        if let Some(file) = installed_path(&path.written, &skill.names())
            && skill.has(file)
        {
            let correction =
                Some(Correction { path: rewritten(path, skill, skill, file), is_certain: true });
            return (path.form == PathForm::Link).then_some(Destination::Nowhere { correction });
        }
        if let Some(outside) = self.outside(&skill.place, path) {
            return Some(outside);
        }
        let to_own_file =
            || correct_to_own_file(path, own_files.get_or_init(|| files_by_name(skill)));
        let correction = self.correct_to_named_skill(skill, path).or_else(to_own_file);
        Some(Destination::Nowhere { correction })
    }

    /// The skill of the set that has what `candidate` names from the folder of `from`.
    fn in_set<'s>(&'s self, from: &Outline, candidate: &'s str) -> Option<Destination<'s>> {
        let merged_path = from.merged_path();
        for prefix in path::prefixes(candidate) {
            // A skill that is one file has its neighbours in its own folder.
            let leaves_skill = from.place.kind == PlaceKind::File || prefix.starts_with("..");
            if !leaves_skill {
                continue;
            }
            let on_disk = self.by_disk_path.get(lexical(&from.place.dir.join(prefix)).as_os_str());
            let merged = || self.by_merged_path.get(&path::normalize(&merged_path, prefix));
            if let Some(skill) = on_disk.or_else(merged)
                && path::inside(prefix, candidate).is_some_and(|rest| skill.has(rest))
            {
                return Some(Destination::Skill { skill, relative_path: prefix });
            }
        }
        None
    }

    /// The shared file that `candidate` names from the folder of `from`.
    fn in_shared<'s>(&self, from: &SkillPlace, candidate: &'s str) -> Option<Destination<'s>> {
        if self.shared.is_empty() {
            return None;
        }
        let named = lexical(&self.anchor(from).join(candidate));
        let real = self.fs.resolve(&from.dir.join(candidate)).ok();
        let index = self
            .shared
            .iter()
            .position(|file| file.link_target == real || self.disk_path_of(file) == named)?;
        Some(Destination::Shared { index, relative_path: candidate })
    }

    /// What `path` names on disk, outside the skill at `from`.
    fn outside(&self, from: &SkillPlace, path: &OutwardPath) -> Option<Destination<'a>> {
        for candidate in &path.candidates {
            // What is in the skill's own folder, and not bundled, was left out on purpose.
            if path::climbs(candidate) == 0 && from.kind != PlaceKind::File {
                continue;
            }
            // After a symbolic link, `..` leads elsewhere on disk than it does in the text.
            let joined = from.dir.join(candidate);
            for path in [lexical(&joined), joined] {
                if let Ok(metadata) = self.fs.metadata(&path) {
                    return Some(Destination::Outside { path, kind: metadata.kind });
                }
            }
        }
        None
    }

    /// The right path, if a part of this one is the name of just one other skill that has the rest.
    fn correct_to_named_skill(&self, from: &Outline, path: &OutwardPath) -> Option<Correction> {
        let candidate = path.candidates.last()?;
        let mut only_fit = None;
        for prefix in path::prefixes(candidate) {
            let (_, name) = path::split(prefix);
            let rest = path::inside(prefix, candidate).unwrap_or_default();
            for &skill in self.by_name.get(name).into_iter().flatten() {
                if std::ptr::eq(skill, from) || !skill.has(rest) {
                    continue;
                }
                if only_fit.is_some() {
                    return None;
                }
                only_fit = Some((skill, rest));
            }
        }
        let (skill, rest) = only_fit?;
        // A bare `docs/` may be any folder of that name.
        Some(Correction { path: rewritten(path, from, skill, rest), is_certain: !rest.is_empty() })
    }
}

/// What to write in place of `path`, for it to lead from the skill `from` to `file` in the skill `to`.
fn rewritten(path: &OutwardPath, from: &Outline, to: &Outline, file: &str) -> String {
    let (variable, _) = path::split_variable(&path.written).unwrap_or_default();
    let folder = if variable.is_empty() { &path.folder } else { "" };
    let start = path::normalize(&from.merged_path(), folder);
    let end = path::normalize(&to.merged_path(), file);
    let relative = path::between(Path::new(&start), Path::new(&end));
    let spelled = if path.form == PathForm::Link { encode(&relative) } else { relative };
    format!("{variable}{spelled}")
}

/// The right link, if just one of the skill's own files has the name that `path` ends in.
fn correct_to_own_file(path: &OutwardPath, own_files: &FilesByName) -> Option<Correction> {
    let (_, name) = path::split(path.candidates.first()?);
    if path.form != PathForm::Link || name == SKILL_MD {
        return None;
    }
    let file = (*own_files.get(name)?)?;
    let relative = path::between(Path::new(&path.folder), Path::new(file));
    Some(Correction { path: encode(&relative), is_certain: false })
}

/// For each name of a skill's files, the path if only one file has it.
type FilesByName<'a> = HashMap<&'a str, Option<&'a str>>;

fn files_by_name(skill: &Outline) -> FilesByName<'_> {
    let mut files = FilesByName::new();
    for path in &skill.paths {
        let (_, name) = path::split(path);
        files.entry(name).and_modify(|only| *only = None).or_insert(Some(path));
    }
    files
}

fn sorted(files: impl Iterator<Item = SharedFile>) -> Arc<[SharedFile]> {
    let mut files: Vec<_> = files.collect();
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files.dedup_by(|a, b| a.path == b.path);
    files.into()
}
