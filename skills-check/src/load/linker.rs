//! Follows the paths that leave a skill, through the whole set.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use skills_core::path::{self, lexical};

use super::outline::{Outline, Page};
use super::place::{Place, Standing};
use super::references::{Form, Outward, encode};
use super::skill::File;
use crate::config::{DEFAULT_DIR, Settings};
use crate::fs::{FileSystem, Kind};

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
    Outside { path: PathBuf, kind: Kind },
    /// To nothing. If one skill and file fit, this is what to write.
    Nowhere { correction: Option<String> },
}

pub(crate) struct Linker<'a> {
    fs: &'a dyn FileSystem,
    package_dir: &'a Path,
    shared: &'a [Arc<File>],
    /// By where each is on disk.
    on_disk: HashMap<OsString, &'a Outline>,
    /// By where each would be if all the sources were one folder.
    merged: HashMap<String, &'a Outline>,
    /// By the name and by the folder of each.
    called: HashMap<&'a str, Vec<&'a Outline>>,
}

impl<'a> Linker<'a> {
    pub fn new(
        fs: &'a dyn FileSystem,
        settings: &'a Settings,
        skills: impl Iterator<Item = &'a Outline>,
        shared: &'a [Arc<File>],
    ) -> Self {
        let (on_disk, merged, called) = Default::default();
        let mut linker =
            Self { fs, package_dir: settings.package_dir(), shared, on_disk, merged, called };
        for skill in skills {
            let place = &skill.place;
            let own = if place.standing == Standing::File { &place.skill_md } else { &place.dir };
            linker.on_disk.entry(lexical(own).into()).or_insert(skill);
            linker.merged.entry(merged_path(skill)).or_insert(skill);
            let folder = place.folder.as_deref().filter(|folder| Some(*folder) != skill.name());
            for name in skill.name().into_iter().chain(folder) {
                linker.called.entry(name).or_default().push(skill);
            }
        }
        linker
    }

    /// Where each of the outward paths of `skill` leads.
    pub fn follow(&self, skill: &'a Outline) -> Vec<Reference<'a>> {
        let mut references = Vec::new();
        for page in &skill.pages {
            for path in &page.outward {
                let mut readings = path.readings.iter();
                let embedded = readings.find_map(|reading| {
                    self.in_set(skill, reading).or_else(|| self.in_shared(&skill.place, reading))
                });
                let destination = match embedded {
                    Some(destination) => destination,
                    None if path.form == Form::Mention => continue,
                    None => self.outside(&skill.place, path).unwrap_or_else(|| {
                        Destination::Nowhere { correction: self.correction(skill, page, path) }
                    }),
                };
                references.push(Reference { page, path, destination });
            }
        }
        references
    }

    /// The folder from which a skill reaches the shared files. A generated one reaches them as if
    /// it were in the package's `skills`, so that no path of the build machine is embedded.
    pub fn anchor(&self, place: &Place) -> PathBuf {
        match place.is_generated {
            true => self
                .package_dir
                .join(DEFAULT_DIR)
                .join(place.category.as_deref().unwrap_or_default())
                .join("_"),
            false => lexical(&place.dir),
        }
    }

    fn in_set(&self, from: &Outline, reading: &'a str) -> Option<Destination<'a>> {
        let (dir, merged) = (&from.place.dir, merged_path(from));
        let is_file = from.place.standing == Standing::File;
        let mut ways =
            path::folders(reading).chain([reading]).filter(|via| is_file || via.starts_with(".."));
        ways.find_map(|via| {
            let on_disk = self.on_disk.get(lexical(&dir.join(via)).as_os_str());
            let skill = *on_disk.or_else(|| self.merged.get(&path::normalize(&merged, via)))?;
            skill.has(path::inside(via, reading)?).then_some(Destination::Skill { skill, via })
        })
    }

    fn in_shared(&self, from: &Place, via: &'a str) -> Option<Destination<'a>> {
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

    fn outside(&self, from: &Place, path: &Outward) -> Option<Destination<'a>> {
        // What is in the skill's own folder, and not bundled, was left out on purpose.
        let leaving = path
            .readings
            .iter()
            .filter(|reading| path::climbs(reading) > 0 || from.standing == Standing::File);
        let mut paths =
            leaving.map(|reading| from.dir.join(reading)).flat_map(|path| [lexical(&path), path]);
        paths.find_map(|path| {
            Some(Destination::Outside { kind: self.fs.metadata(&path).ok()?.kind, path })
        })
    }

    fn correction(&self, from: &Outline, page: &Page, path: &Outward) -> Option<String> {
        let reading = path.readings.last()?;
        let mut fits = path::folders(reading).chain([reading.as_str()]).flat_map(|via| {
            let rest = path::inside(via, reading).unwrap_or_default();
            let named = self.called.get(path::split(via).1).into_iter().flatten();
            named
                .filter(move |skill| !std::ptr::eq(**skill, from) && skill.has(rest))
                .map(move |skill| (skill, rest))
        });
        let (skill, rest) = fits.next().filter(|_| fits.next().is_none())?;
        let variable = path::split_variable(&path.written).unwrap_or_default().0;
        let start = path::normalize(
            &merged_path(from),
            if variable.is_empty() { &page.folder } else { "" },
        );
        let way = path::between(
            Path::new(&start),
            Path::new(&path::normalize(&merged_path(skill), rest)),
        );
        Some([variable, &if path.form == Form::Link { encode(&way) } else { way }].concat())
    }
}

/// Where a skill would be if all the sources were one folder.
fn merged_path(skill: &Outline) -> String {
    let Place { category, folder, standing, .. } = &skill.place;
    let own = skill.name().filter(|_| *standing != Standing::Member).or(folder.as_deref());
    path::normalize(category.as_deref().unwrap_or_default(), own.unwrap_or("_"))
}
