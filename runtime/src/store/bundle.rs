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

/// A skill is written wherever a path expects it. This ends a cycle that never meets itself.
const MAX_COPIES: usize = 4;

pub(crate) struct Bundle<'a> {
    skill: &'a Skill,
    /// The skill's folder in the tree. It is empty if the skill is alone.
    home: String,
    /// Every file, with its path in the tree.
    files: WantedFiles<'a>,
}

impl<'a> Bundle<'a> {
    /// `skill`, with the shared files and the skills that it requires and that `find` gives.
    pub fn new(skill: &'a Skill, find: impl Fn(&str) -> Option<&'a Skill>) -> io::Result<Self> {
        let home = path::normalize(skill.category().unwrap_or_default(), folder_for(skill));
        let places = places(skill, &home, find);
        if places.len() == 1 && skill.shared().is_empty() {
            return Ok(Self { skill, home: String::new(), files: files::served_files(skill)? });
        }
        let mut files = WantedFiles::new();
        for (place, skill) in places {
            for (path, file) in files::served_files(skill)? {
                files.entry(path::normalize(&place, &path)).or_insert(file);
            }
            for shared in skill.shared() {
                files.entry(path::normalize(&place, shared.path())).or_insert(shared.to_file()?);
            }
        }
        // Some paths climb above the skills, so the tree starts that many folders down.
        let depth = files.keys().map(|path| path::climbs(path)).max().unwrap_or(0);
        let margin = format!("{}/", path::ANY_FOLDER).repeat(depth);
        let files = files.into_iter().map(|(path, file)| (path::normalize(&margin, &path), file));
        let files = files.filter(|(path, _)| path::is_writable(path)).collect();
        Ok(Self { skill, home: path::normalize(&margin, &home), files })
    }

    /// Writes the tree under `cache_dir`, and returns the skill's own folder in it.
    pub fn extract(&self, cache_dir: &Path) -> io::Result<PathBuf> {
        let tree = extract::write(cache_dir, self.skill, &self.files)?;
        Ok(if self.home.is_empty() { tree } else { path::join(&tree, &self.home) })
    }

    /// What the tree is called in the cache.
    pub(super) fn folder_name(&self) -> String {
        extract::folder_name(self.skill, &self.files)
    }
}

/// Where each skill goes: beside the first under its name, and wherever a path leads to it.
fn places<'a>(
    first: &'a Skill,
    home: &str,
    find: impl Fn(&str) -> Option<&'a Skill>,
) -> BTreeMap<String, &'a Skill> {
    let (mut places, mut copies) = (BTreeMap::new(), HashMap::<&str, usize>::new());
    let beside = first.with_required(&find).into_iter();
    let mut pending: VecDeque<_> = beside
        .map(|skill| (path::normalize(home, &format!("../{}", folder_for(skill))), skill))
        .collect();
    while let Some((place, skill)) = pending.pop_front() {
        let count = copies.entry(skill.name()).or_default();
        if *count == MAX_COPIES || places.contains_key(&place) {
            continue;
        }
        *count += 1;
        for (via, name) in skill.links().filter(|(via, _)| path::climbs(via) > 0) {
            let target = if name == first.name() { Some(first) } else { find(name) };
            pending.extend(target.map(|target| (path::normalize(&place, via), target)));
        }
        places.insert(place, skill);
    }
    places
}

fn folder_for(skill: &Skill) -> &str {
    skills_write::folder_name(name::without_namespace(skill.name())).unwrap_or("skill")
}
