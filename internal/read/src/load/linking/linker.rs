//! Follows the paths that leave a skill, through the whole set.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use skills_core::path::{self, lexical};

use super::correction::{Correction, FilesByName, WrittenPath};
use super::outline::{DocumentOutline, Outline};
use crate::config::{DEFAULT_DIR, Settings};
use crate::fs::{EntryKind, FileSystem};
use crate::load::parse::link::{decode, installed_path};
use crate::load::parse::outward::{OutwardPath, PathForm};
use crate::load::parse::skill::LoadedFile;
use crate::load::place::{PlaceKind, SkillPlace};
use crate::syntax::allow_comment::allowed_at;

/// A path that leaves its skill, and where it leads.
pub struct PathReference<'a> {
    pub document: &'a DocumentOutline,
    pub path: &'a OutwardPath,
    pub destination: PathDestination<'a>,
}

impl PathReference<'_> {
    pub fn leads_nowhere(&self) -> bool {
        matches!(self.destination, PathDestination::Nowhere { .. })
    }

    /// Whether a comment may allow a finding about it, which then cannot stand for others like it.
    pub fn has_allow_comment(&self) -> bool {
        !allowed_at(&self.document.file, self.path.span.start).is_empty()
    }

    /// What to write in its place, if it leads nowhere and something fits.
    pub fn correction(&self) -> Option<&Correction> {
        match &self.destination {
            PathDestination::Nowhere { correction } => correction.as_ref(),
            _ => None,
        }
    }

    /// Whether it climbs out of its skill, and nothing in the set fits it.
    pub fn may_lead_to_another_source(&self) -> bool {
        self.leads_nowhere() && self.correction().is_none() && self.path.written.contains("../")
    }
}

/// Each `relative_path` starts at the folder of the skill that has the reference.
pub enum PathDestination<'a> {
    /// Into a skill of the set, whose folder is at `relative_path`.
    Skill { skill: &'a Outline, relative_path: &'a str },
    /// To the shared file of this index, which is at `relative_path`.
    Shared { index: usize, relative_path: &'a str },
    /// To something that exists, and is not embedded.
    Outside { path: PathBuf, kind: EntryKind },
    /// To nothing. If one skill and file fit, this is what to write.
    Nowhere { correction: Option<Correction> },
}

/// What a shared file links to.
enum SharedLinkTarget<'a> {
    Skill(&'a Outline),
    /// The shared file of this index.
    Shared(usize),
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
}

impl<'a> Linker<'a> {
    pub fn new(
        fs: &'a dyn FileSystem,
        settings: &'a Settings,
        skills: &'a [Arc<Outline>],
        shared: &'a [Arc<LoadedFile>],
    ) -> Self {
        let mut linker = Self {
            fs,
            package_dir: settings.package_dir(),
            shared,
            by_disk_path: HashMap::new(),
            by_merged_path: HashMap::new(),
            by_name: HashMap::new(),
        };
        for skill in skills {
            linker.by_disk_path.entry(lexical(skill.place.own_path()).into()).or_insert(skill);
            linker.by_merged_path.entry(skill.merged_path()).or_insert(skill);
            let old_names = skill.identity.iter().flat_map(|identity| &identity.old_names);
            for name in skill.names().into_iter().chain(old_names.map(|(name, _)| name.as_str())) {
                linker.by_name.entry(name).or_default().push(skill);
            }
        }
        linker
    }

    /// Where each of the outward paths of `skill` leads.
    pub fn follow<'s>(&'s self, skill: &'s Outline) -> Vec<PathReference<'s>> {
        let own_files = FilesByName::of(skill);
        let mut references = Vec::new();
        for document in &skill.documents {
            for path in &document.outward {
                let written = WrittenPath { skill, document, path };
                if let Some(destination) = self.destination(written, &own_files) {
                    references.push(PathReference { document, path, destination });
                }
            }
        }
        references
    }

    /// The skills that `references` lead to, directly or through shared files, each with the way to it.
    pub fn linked_skills<'s>(
        &'s self,
        references: &[PathReference<'s>],
    ) -> Vec<(&'s Outline, String)> {
        let mut skills = Vec::new();
        let mut shared_to_follow = Vec::new();
        for reference in references {
            match reference.destination {
                PathDestination::Skill { skill, relative_path } => {
                    skills.push((skill, relative_path.into()))
                }
                PathDestination::Shared { index, relative_path } => {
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
            for (path, target) in self.follow_shared(index, &path_to_file) {
                match target {
                    SharedLinkTarget::Skill(skill) => skills.push((skill, path)),
                    SharedLinkTarget::Shared(index) => shared_to_follow.push((index, path)),
                }
            }
        }
        skills
    }

    /// Where the links of the shared file with this `index` lead. `path_to_file` leads to that file
    /// from a skill's folder, and each result has its own path from the same folder.
    fn follow_shared(
        &self,
        index: usize,
        path_to_file: &str,
    ) -> Vec<(String, SharedLinkTarget<'a>)> {
        let Some(document) = self.shared[index].document() else { return Vec::new() };
        let folder_on_disk = self.package_dir.join(&document.folder);
        let (folder_from_skill, _) = path::split(path_to_file);
        let mut found = Vec::new();
        for (link, _) in &document.links {
            let written = path::normalize("", &decode(&link.path));
            for prefix in prefixes(&written).filter(|prefix| !prefix.is_empty()) {
                if let Some(target) = self.embedded_at(&lexical(&folder_on_disk.join(prefix))) {
                    found.push((path::normalize(folder_from_skill, prefix), target));
                }
            }
        }
        found
    }

    /// The folder from which a skill reaches the shared files. A generated one reaches them as if
    /// it were in the package's `skills`, so that no path of the build machine is embedded.
    pub fn anchor(&self, place: &SkillPlace) -> PathBuf {
        if !place.is_generated {
            return lexical(&place.dir);
        }
        let category = place.category.as_deref().unwrap_or_default();
        self.package_dir.join(DEFAULT_DIR).join(category).join(path::ANY_FOLDER)
    }

    /// The skill or the shared file that is at `on_disk`.
    fn embedded_at(&self, on_disk: &Path) -> Option<SharedLinkTarget<'a>> {
        if let Some(skill) = self.by_disk_path.get(on_disk.as_os_str()) {
            return Some(SharedLinkTarget::Skill(skill));
        }
        let index = self.shared.iter().position(|file| self.disk_path_of(file) == on_disk)?;
        Some(SharedLinkTarget::Shared(index))
    }

    fn disk_path_of(&self, shared: &LoadedFile) -> PathBuf {
        lexical(&self.package_dir.join(&shared.path))
    }

    /// Whether `path`, from the folder of `skill`, names a file of another skill or a shared one.
    pub fn is_embedded(&self, skill: &Outline, path: &str) -> bool {
        self.in_set(skill, path).or_else(|| self.in_shared(&skill.place, path)).is_some()
    }

    /// Where a path leads, or `None` if it neither links to anything nor is a mistake.
    fn destination<'s>(
        &'s self,
        written: WrittenPath<'s>,
        own_files: &FilesByName,
    ) -> Option<PathDestination<'s>> {
        let WrittenPath { skill, path, .. } = written;
        let embedded = path.candidates.iter().find_map(|candidate| {
            self.in_set(skill, candidate).or_else(|| self.in_shared(&skill.place, candidate))
        });
        if embedded.is_some() {
            // A path from the plugin's folder counts only if what it names is not embedded.
            return if path.form == PathForm::InPlugin { None } else { embedded };
        }
        match path.form {
            PathForm::Mention => None,
            PathForm::InPlugin => self.outside(written),
            PathForm::Link | PathForm::Backticks => self.not_embedded(written, own_files),
        }
    }

    /// Where a link or a path in backticks leads, if that is to nothing that is embedded.
    fn not_embedded(
        &self,
        written: WrittenPath,
        own_files: &FilesByName,
    ) -> Option<PathDestination<'a>> {
        let WrittenPath { skill, path, .. } = written;
        // As in `skills/notes/a.md`, from the skill `notes`. Outside a link, a shell may well find that.
        if let Some(file) =
            installed_path(&path.written, &skill.names()).filter(|file| skill.has(file))
        {
            let correction =
                Some(Correction { path: written.rewritten_to(skill, file), is_certain: true });
            return (path.form == PathForm::Link)
                .then_some(PathDestination::Nowhere { correction });
        }
        if let Some(outside) = self.outside(written) {
            return Some(outside);
        }
        let correction =
            self.correct_to_named_skill(written).or_else(|| own_files.correct(written));
        Some(PathDestination::Nowhere { correction })
    }

    /// The skill of the set that has what `candidate` names from the folder of `from`.
    fn in_set<'s>(&'s self, from: &Outline, candidate: &'s str) -> Option<PathDestination<'s>> {
        let merged_path = from.merged_path();
        for prefix in prefixes(candidate) {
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
                return Some(PathDestination::Skill { skill, relative_path: prefix });
            }
        }
        None
    }

    /// The shared file that `candidate` names from the folder of `from`.
    fn in_shared<'s>(&self, from: &SkillPlace, candidate: &'s str) -> Option<PathDestination<'s>> {
        if self.shared.is_empty() {
            return None;
        }
        let named = lexical(&self.anchor(from).join(candidate));
        let real = self.fs.resolve(&from.dir.join(candidate)).ok();
        let index = self
            .shared
            .iter()
            .position(|file| file.link_target == real || self.disk_path_of(file) == named)?;
        Some(PathDestination::Shared { index, relative_path: candidate })
    }

    /// What the path names on disk, outside its skill.
    fn outside(&self, written: WrittenPath) -> Option<PathDestination<'a>> {
        let from = &written.skill.place;
        for candidate in &written.path.candidates {
            // What is in the skill's own folder, and not bundled, was left out on purpose.
            if path::climbs(candidate) == 0 && from.kind != PlaceKind::File {
                continue;
            }
            // After a symbolic link, `..` leads elsewhere on disk than it does in the text.
            let joined = from.dir.join(candidate);
            for path in [lexical(&joined), joined] {
                if let Ok(metadata) = self.fs.metadata(&path) {
                    return Some(PathDestination::Outside { path, kind: metadata.kind });
                }
            }
        }
        None
    }

    /// The right path, if a part of this one is the name of just one other skill that has the rest.
    fn correct_to_named_skill(&self, written: WrittenPath) -> Option<Correction> {
        let candidate = written.path.candidates.last()?;
        let mut only_fit = None;
        for prefix in prefixes(candidate) {
            let (_, name) = path::split(prefix);
            let rest = path::inside(prefix, candidate).unwrap_or_default();
            for &skill in self.by_name.get(name).into_iter().flatten() {
                if std::ptr::eq(skill, written.skill) || !skill.has(rest) {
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
        Some(Correction { path: written.rewritten_to(skill, rest), is_certain: !rest.is_empty() })
    }
}

/// Each folder above `path`, the outermost first, and then `path` itself.
fn prefixes(path: &str) -> impl Iterator<Item = &str> {
    path::folders(path).chain([path])
}
