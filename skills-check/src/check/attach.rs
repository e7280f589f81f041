//! Gives each skill what it needs to follow its own links at run time.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use skills_core::{path, value};

use crate::load::{Destination, Linker, LoadedFile, Onward, Reference, SharedFile, UsableSkill};

pub(super) struct Attacher<'a> {
    pub linker: &'a Linker<'a>,
    pub package_dir: &'a Path,
    pub shared: &'a [Arc<LoadedFile>],
    /// The shared files as the skills in each folder reach them.
    pub lists: HashMap<PathBuf, Arc<[SharedFile]>>,
}

impl Attacher<'_> {
    /// `needed` are the skills that its text asks for by name.
    pub fn attach(&mut self, skill: &mut UsableSkill, references: &[Reference], needed: &[&str]) {
        let (mut links, mut own_ways) = (BTreeSet::new(), Vec::new());
        let mut pending = Vec::new();
        skill.shared = self.usual_list(skill);
        for reference in references {
            match reference.destination {
                Destination::Skill { skill, via } => {
                    links.extend(skill.name().map(|name| (name, via.to_owned())))
                }
                Destination::Shared { index, via } => {
                    pending.push((index, via.to_owned()));
                    if skill.shared.iter().all(|usual| usual.path != via) {
                        own_ways.push(SharedFile {
                            path: via.into(),
                            file: self.shared[index].clone(),
                        });
                    }
                }
                _ => {}
            }
        }
        // A shared file travels with the skill, so what it links to must be there too.
        let mut followed = HashSet::new();
        while let Some((index, via)) = pending.pop() {
            if !followed.insert(index) {
                continue;
            }
            for (way, onward) in self.linker.follow_shared(index, &via) {
                match onward {
                    Onward::Skill(skill) => links.extend(skill.name().map(|name| (name, way))),
                    Onward::Shared(index) => pending.push((index, way)),
                }
            }
        }
        for &name in needed {
            if links.iter().all(|(linked, _)| *linked != name) {
                links.insert((name, format!("../{name}")));
                skill.needed_by_name.push(name.into());
            }
        }
        skill.links = value::strings(links.iter().flat_map(|(name, via)| [via.as_str(), name]));
        if !own_ways.is_empty() {
            skill.shared = sorted(skill.shared.iter().cloned().chain(own_ways));
        }
    }

    fn usual_list(&mut self, skill: &UsableSkill) -> Arc<[SharedFile]> {
        if self.shared.is_empty() {
            return Arc::default();
        }
        let mut parent = self.linker.anchor(&skill.place);
        parent.pop();
        let list = self.lists.entry(parent).or_insert_with_key(|parent| {
            sorted(self.shared.iter().map(|file| {
                let way = path::between(parent, &path::lexical(&self.package_dir.join(&file.path)));
                SharedFile { path: format!("../{way}"), file: file.clone() }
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
