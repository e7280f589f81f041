//! Gives each skill what it needs to follow its own links at run time.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use skills_core::{path, value};

use super::linker::{Linker, PathDestination, PathReference};
use super::outline::Requirement;
use crate::load::parse::skill::LoadedFile;
use crate::load::parse::usable::{SharedFile, UsableSkill};

pub(crate) struct Attacher<'a, 'set> {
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

    /// `declared` are the skills that it declares that it requires.
    pub fn attach(
        &mut self,
        skill: &mut UsableSkill,
        references: &[PathReference],
        declared: &[Requirement],
    ) {
        skill.shared = self.shared_files(skill, references);

        let linked = self.linker.linked_skills(references).into_iter();
        let mut required: BTreeSet<_> =
            linked.filter_map(|(other, path)| Some((other.name()?, path))).collect();
        let mut names: HashSet<_> = required.iter().map(|(name, _)| *name).collect();
        for Requirement { name, .. } in declared {
            if *name != skill.name && names.insert(name) {
                required.insert((name, format!("../{name}")));
                skill.needed_by_name.push(name.clone());
            }
        }
        skill.links =
            value::strings(required.iter().flat_map(|(name, path)| [path.as_str(), name]));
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
