//! Gives each skill what it needs to follow its own links at run time.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use skills_core::{path, value};

use crate::load::{
    Linker, LoadedFile, PathDestination, PathReference, SharedFile, SharedLinkTarget, UsableSkill,
};

/// The skills that one skill requires: the name of each, and a path to it from that skill's folder.
type RequiredSkills<'a> = BTreeSet<(&'a str, String)>;

pub(super) struct Attacher<'a, 'set> {
    linker: &'a Linker<'set>,
    package_dir: &'a Path,
    shared: &'a [Arc<LoadedFile>],
    /// The shared files as the skills in each folder reach them.
    shared_by_parent: HashMap<PathBuf, Arc<[SharedFile]>>,
}

impl<'a, 'set> Attacher<'a, 'set> {
    pub fn new(
        linker: &'a Linker<'set>,
        package_dir: &'a Path,
        shared: &'a [Arc<LoadedFile>],
    ) -> Self {
        Self { linker, package_dir, shared, shared_by_parent: HashMap::new() }
    }

    /// `needed` are the skills that its text asks for by name.
    pub fn attach(
        &mut self,
        skill: &mut UsableSkill,
        references: &[PathReference],
        needed: &[&str],
    ) {
        skill.shared = self.shared_files(skill, references);

        let mut required = self.linked_skills(references);
        for &name in needed {
            let is_linked = required.iter().any(|(linked, _)| *linked == name);
            if !is_linked {
                required.insert((name, format!("../{name}")));
                skill.needed_by_name.push(name.into());
            }
        }
        skill.links =
            value::strings(required.iter().flat_map(|(name, path)| [path.as_str(), name]));
    }

    /// The skills that `references` lead to, directly or through shared files.
    fn linked_skills<'r>(&'r self, references: &[PathReference<'r>]) -> RequiredSkills<'r> {
        let mut required = RequiredSkills::new();
        let mut shared_to_follow = Vec::new();
        for reference in references {
            match reference.destination {
                PathDestination::Skill { skill, relative_path } => {
                    if let Some(name) = skill.name() {
                        required.insert((name, relative_path.to_owned()));
                    }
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
            for (path, target) in self.linker.follow_shared(index, &path_to_file) {
                match target {
                    SharedLinkTarget::Skill(skill) => {
                        if let Some(name) = skill.name() {
                            required.insert((name, path));
                        }
                    }
                    SharedLinkTarget::Shared(index) => shared_to_follow.push((index, path)),
                }
            }
        }
        required
    }

    /// Every shared file by its shortest path from `skill`, and by each other path that the text uses.
    fn shared_files(
        &mut self,
        skill: &UsableSkill,
        references: &[PathReference],
    ) -> Arc<[SharedFile]> {
        let usual = self.by_shortest_paths(skill);
        let mut others = Vec::new();
        for reference in references {
            if let PathDestination::Shared { index, relative_path } = reference.destination
                && usual.iter().all(|file| file.path != relative_path)
            {
                let file = self.shared[index].clone();
                others.push(SharedFile { path: relative_path.into(), file });
            }
        }
        if others.is_empty() { usual } else { sorted(usual.iter().cloned().chain(others)) }
    }

    fn by_shortest_paths(&mut self, skill: &UsableSkill) -> Arc<[SharedFile]> {
        if self.shared.is_empty() {
            return Arc::default();
        }
        let mut parent = self.linker.anchor(&skill.place);
        parent.pop();
        let list = self.shared_by_parent.entry(parent).or_insert_with_key(|parent| {
            sorted(self.shared.iter().map(|file| {
                let on_disk = path::lexical(&self.package_dir.join(&file.path));
                let from_parent = path::between(parent, &on_disk);
                SharedFile { path: format!("../{from_parent}"), file: file.clone() }
            }))
        });
        list.clone()
    }
}

fn sorted(files: impl Iterator<Item = SharedFile>) -> Arc<[SharedFile]> {
    let mut files: Vec<_> = files.collect();
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files.dedup_by(|a, b| a.path == b.path);
    files.into()
}
