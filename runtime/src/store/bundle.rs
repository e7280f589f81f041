//! Writes a skill to the cache together with all that its text points to.
//!
//! The whole tree is one folder of the cache, so it appears and is repaired as a lone skill is.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::io;
use std::path::{Path, PathBuf};

use skills_core::{name, path};
use skills_write::WantedFiles;

use super::{extract, files};
use crate::skill::Skill;

/// A skill is written wherever a path expects it. Without a limit, skills that link to each other
/// could ask for new places for ever.
const MAX_COPIES: usize = 4;

pub(crate) struct Bundle<'a> {
    skill: &'a Skill,
    /// The skill's folder in the tree. It is empty if the skill is alone.
    own_folder: String,
    /// Every file, with its path in the tree.
    files: WantedFiles<'a>,
}

impl<'a> Bundle<'a> {
    /// `skill`, with the shared files and the skills that it requires and that `find` gives.
    pub fn new(skill: &'a Skill, find: impl Fn(&str) -> Option<&'a Skill>) -> io::Result<Self> {
        let own_folder = path::normalize(skill.category().unwrap_or_default(), folder_for(skill));
        let places = places(skill, &own_folder, find);
        let is_alone = places.len() == 1 && skill.shared().is_empty();
        if is_alone {
            let files = files::served_files(skill)?;
            return Ok(Self { skill, own_folder: String::new(), files });
        }
        let unrooted = files_at(places)?;

        // Some paths climb above the skills, so the skills start that many folders down.
        let depth = unrooted.keys().map(|path| path::climbs(path)).max().unwrap_or(0);
        let skills_root = format!("{}/", path::ANY_FOLDER).repeat(depth);
        let mut files = WantedFiles::new();
        for (path, file) in unrooted {
            let path = path::normalize(&skills_root, &path);
            if path::is_writable(&path) {
                files.insert(path, file);
            }
        }
        Ok(Self { skill, own_folder: path::normalize(&skills_root, &own_folder), files })
    }

    /// Writes the tree under `cache_dir`, and returns the skill's own folder in it.
    pub fn extract(&self, cache_dir: &Path) -> io::Result<PathBuf> {
        let tree = extract::write(cache_dir, self.skill, &self.files)?;
        Ok(if self.own_folder.is_empty() { tree } else { path::join(&tree, &self.own_folder) })
    }

    /// What the tree is called in the cache.
    pub(super) fn folder_name(&self) -> String {
        extract::folder_name(self.skill, &self.files)
    }
}

/// Where each skill goes: beside `first` under its name, and wherever a path leads to it.
fn places<'a>(
    first: &'a Skill,
    first_folder: &str,
    find: impl Fn(&str) -> Option<&'a Skill>,
) -> BTreeMap<String, &'a Skill> {
    let mut pending = VecDeque::new();
    for skill in first.with_required(&find) {
        let beside_first = path::normalize(first_folder, &format!("../{}", folder_for(skill)));
        pending.push_back((beside_first, skill));
    }

    let mut places = BTreeMap::new();
    let mut copies = HashMap::<&str, usize>::new();
    while let Some((place, skill)) = pending.pop_front() {
        let count = copies.entry(skill.name()).or_default();
        if *count == MAX_COPIES || places.contains_key(&place) {
            continue;
        }
        *count += 1;
        for link in skill.links().filter(|link| path::climbs(link.path) > 0) {
            let target = if link.skill == first.name() { Some(first) } else { find(link.skill) };
            if let Some(target) = target {
                pending.push_back((path::normalize(&place, link.path), target));
            }
        }
        places.insert(place, skill);
    }
    places
}

/// The own and the shared files of each skill, under its place. Of two at one path, the first stays.
fn files_at(places: BTreeMap<String, &Skill>) -> io::Result<WantedFiles<'_>> {
    let mut files = WantedFiles::new();
    for (place, skill) in places {
        for (path, file) in files::served_files(skill)? {
            files.entry(path::normalize(&place, &path)).or_insert(file);
        }
        for shared in skill.shared() {
            files.entry(path::normalize(&place, shared.path())).or_insert(shared.to_file()?);
        }
    }
    Ok(files)
}

fn folder_for(skill: &Skill) -> &str {
    skills_write::folder_name(name::without_namespace(skill.name())).unwrap_or("skill")
}
