//! Follows the paths that leave a skill, through the whole set.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use skills_core::path::{self, lexical};

use super::correction::{Correction, Namesakes, way_to};
use super::outline::{Outline, Page};
use super::place::{PlaceKind, SkillPlace};
use super::references::{Form, Outward, decode, installed_path};
use super::skill::LoadedFile;
use crate::config::{DEFAULT_DIR, Settings};
use crate::fs::{EntryKind, FileSystem};

/// A path that leaves its skill, and where it leads.
pub(crate) struct Reference<'a> {
    pub page: &'a Page,
    pub path: &'a Outward,
    pub destination: Destination<'a>,
}

pub(crate) enum Destination<'a> {
    /// Into a skill of the set, whose folder is `via` from that of the skill that refers to it.
    Skill { skill: &'a Outline, via: &'a str },
    /// To the shared file of this index, which is `via` from the skill's folder.
    Shared { index: usize, via: &'a str },
    /// To something that exists, and is not embedded.
    Outside { path: PathBuf, kind: EntryKind },
    /// To nothing. If one skill and file fit, this is what to write.
    Nowhere { correction: Option<Correction> },
}

/// What a shared file links to.
pub(crate) enum Onward<'a> {
    Skill(&'a Outline),
    /// The shared file of this index.
    Shared(usize),
}

/// A path that more skills have says nothing about any of them.
const MAX_HOLDERS: usize = 20;

pub(crate) struct Linker<'a> {
    fs: &'a dyn FileSystem,
    package_dir: &'a Path,
    shared: &'a [Arc<LoadedFile>],
    /// By where each is on disk.
    on_disk: HashMap<OsString, &'a Outline>,
    /// By where each would be if all the sources were one folder.
    merged: HashMap<String, &'a Outline>,
    /// By the name and by the folder of each.
    called: HashMap<&'a str, Vec<&'a Outline>>,
    /// By the path of each file that they have.
    holders: OnceCell<HashMap<&'a str, Vec<&'a Outline>>>,
}

impl<'a> Linker<'a> {
    pub fn new(
        fs: &'a dyn FileSystem,
        settings: &'a Settings,
        skills: impl Iterator<Item = &'a Outline>,
        shared: &'a [Arc<LoadedFile>],
    ) -> Self {
        let (on_disk, merged, called) = Default::default();
        let mut linker = Self {
            fs,
            package_dir: settings.package_dir(),
            shared,
            on_disk,
            merged,
            called,
            holders: OnceCell::new(),
        };
        for skill in skills {
            linker.on_disk.entry(lexical(skill.place.own_path()).into()).or_insert(skill);
            linker.merged.entry(skill.merged_path()).or_insert(skill);
            for name in skill.names() {
                linker.called.entry(name).or_default().push(skill);
            }
        }
        linker
    }

    /// Where each of the outward paths of `skill` leads.
    pub fn follow(&self, skill: &'a Outline) -> Vec<Reference<'a>> {
        let (mut references, namesakes) = (Vec::new(), Namesakes::of(skill));
        for page in &skill.pages {
            for path in &page.outward {
                let mut readings = path.readings.iter();
                let embedded = readings.find_map(|reading| {
                    self.in_set(skill, reading).or_else(|| self.in_shared(&skill.place, reading))
                });
                let destination = match (embedded, path.form) {
                    (Some(_), Form::InPlugin) => None,
                    (None, Form::InPlugin) => self.outside(&skill.place, path),
                    (Some(destination), _) => Some(destination),
                    (None, Form::Mention) => None,
                    (None, Form::Own | Form::Unplaced) => self.misplaced(skill, page, path),
                    // `hard-coded-path` reports these.
                    (None, _)
                        if installed_path(&path.written, &skill.names())
                            .is_some_and(|rest| skill.has(rest)) =>
                    {
                        None
                    }
                    (None, _) => self.outside(&skill.place, path).or_else(|| {
                        let in_sibling = self.in_sibling(skill, page, path);
                        Some(Destination::Nowhere {
                            correction: in_sibling.or_else(|| namesakes.correct(page, path)),
                        })
                    }),
                };
                let Some(destination) = destination else { continue };
                references.push(Reference { page, path, destination });
            }
        }
        references
    }

    /// Where the links of a shared file lead. That file has this `index`, and is `via` from a skill's
    /// folder. Each result has its own way from that folder.
    pub fn follow_shared(&self, index: usize, via: &str) -> Vec<(String, Onward<'a>)> {
        let Some(document) = self.shared[index].document() else { return Vec::new() };
        let on_disk = |way: &str| lexical(&self.package_dir.join(&document.folder).join(way));
        let mut found = Vec::new();
        for (link, _) in &document.links {
            let written = path::normalize("", &decode(&link.path));
            for way in path::folders(&written).chain([&*written]).filter(|way| !way.is_empty()) {
                let target = on_disk(way);
                let is_target =
                    |file: &Arc<LoadedFile>| lexical(&self.package_dir.join(&file.path)) == target;
                let skill = self.on_disk.get(target.as_os_str()).map(|skill| Onward::Skill(skill));
                let onward =
                    skill.or_else(|| self.shared.iter().position(is_target).map(Onward::Shared));
                found.extend(
                    onward.map(|onward| (path::normalize(path::split(via).0, way), onward)),
                );
            }
        }
        found
    }

    /// The folder from which a skill reaches the shared files. A generated one reaches them as if
    /// it were in the package's `skills`, so that no path of the build machine is embedded.
    pub fn anchor(&self, place: &SkillPlace) -> PathBuf {
        match place.is_generated {
            true => self
                .package_dir
                .join(DEFAULT_DIR)
                .join(place.category.as_deref().unwrap_or_default())
                .join(path::ANY_FOLDER),
            false => lexical(&place.dir),
        }
    }

    fn in_set(&self, from: &Outline, reading: &'a str) -> Option<Destination<'a>> {
        let (dir, merged) = (&from.place.dir, from.merged_path());
        let is_file = from.place.kind == PlaceKind::File;
        let mut ways =
            path::folders(reading).chain([reading]).filter(|via| is_file || via.starts_with(".."));
        ways.find_map(|via| {
            let on_disk = self.on_disk.get(lexical(&dir.join(via)).as_os_str());
            let skill = *on_disk.or_else(|| self.merged.get(&path::normalize(&merged, via)))?;
            skill.has(path::inside(via, reading)?).then_some(Destination::Skill { skill, via })
        })
    }

    fn in_shared(&self, from: &SkillPlace, via: &'a str) -> Option<Destination<'a>> {
        if self.shared.is_empty() {
            return None;
        }
        let (named, real) =
            (lexical(&self.anchor(from).join(via)), self.fs.resolve(&from.dir.join(via)).ok());
        let index = self.shared.iter().position(|file| {
            file.link_target == real || lexical(&self.package_dir.join(&file.path)) == named
        })?;
        Some(Destination::Shared { index, via })
    }

    fn outside(&self, from: &SkillPlace, path: &Outward) -> Option<Destination<'a>> {
        // What is in the skill's own folder, and not bundled, was left out on purpose.
        let leaving = path
            .readings
            .iter()
            .filter(|reading| path::climbs(reading) > 0 || from.kind == PlaceKind::File);
        let mut paths =
            leaving.map(|reading| from.dir.join(reading)).flat_map(|path| [lexical(&path), path]);
        paths.find_map(|path| {
            Some(Destination::Outside { kind: self.fs.metadata(&path).ok()?.kind, path })
        })
    }

    fn in_sibling(&self, from: &Outline, page: &Page, path: &Outward) -> Option<Correction> {
        let reading = path.readings.last()?;
        let mut fits = path::folders(reading).chain([reading.as_str()]).flat_map(|via| {
            let rest = path::inside(via, reading).unwrap_or_default();
            let named = self.called.get(path::split(via).1).into_iter().flatten();
            named
                .filter(move |skill| !std::ptr::eq(**skill, from) && skill.has(rest))
                .map(move |skill| (skill, rest))
        });
        let (skill, rest) = fits.next().filter(|_| fits.next().is_none())?;
        // A bare `docs/` may be any folder of that name.
        let is_certain = !rest.is_empty();
        Some(Correction { path: way_to(from, page, path, skill, rest), is_certain })
    }

    /// The file that `path` names from a folder above the skill, up to the one that has its source.
    fn above(&self, from: &SkillPlace, path: &str) -> Option<PathBuf> {
        let depth = from.category.as_ref().map_or(0, |category| category.split('/').count());
        let folders = from.dir.ancestors().skip(1).take(depth + 2);
        folders.map(|folder| folder.join(path)).find(|file| self.fs.is(EntryKind::File, file))
    }

    /// What is wrong with a path that names no file of its skill, unless it is the user's own file
    /// or that of a skill which the text names.
    fn misplaced(&self, from: &Outline, page: &Page, path: &Outward) -> Option<Destination<'a>> {
        let own = path.readings.first()?;
        // A script there is one of the project that the skill is about.
        if let Some(found) = self.above(&from.place, own) {
            let is_needed = path.form == Form::Own && own.starts_with("references/");
            return is_needed
                .then_some(Destination::Outside { path: found, kind: EntryKind::File });
        }
        let holders = self.holders.get_or_init(|| {
            let mut holders = HashMap::<_, Vec<_>>::new();
            for &skill in self.on_disk.values() {
                skill
                    .paths
                    .iter()
                    .for_each(|path| holders.entry(path.as_str()).or_default().push(skill));
            }
            holders
        });
        let holders = holders.get(own.as_str()).map_or(&[][..], Vec::as_slice);
        let is_named =
            |skill: &&Outline| skill.names().iter().any(|name| page.source.text.contains(name));
        match holders {
            _ if holders.len() <= MAX_HOLDERS && holders.iter().any(is_named) => None,
            [skill] => Some(Destination::Nowhere {
                correction: Some(Correction {
                    path: way_to(from, page, path, skill, own),
                    is_certain: false,
                }),
            }),
            _ => (path.form == Form::Own).then_some(Destination::Nowhere { correction: None }),
        }
    }
}
