//! Looks past the skills that are being checked, to those that they affect or depend on.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use skills_core::path::{climbs, lexical};
use skills_core::spec::SKILL_MD;

use crate::config::{Root, RootKind};
use crate::fs::{EntryKind, FileSystem};
use crate::load::{self, FoundSkill, Linker, Outline, SkillPlace, Tree};

/// The skills beside those that were picked on the command line.
pub(super) fn find<'a>(tree: &'a Tree, roots: &[Root], checked: &[Outline]) -> Vec<FoundSkill<'a>> {
    if !roots.iter().any(|root| matches!(root.kind, RootKind::Picked { .. })) {
        return Vec::new();
    }
    let known: HashSet<_> = checked.iter().map(|skill| &skill.place.skill_md).collect();
    let mut found = load::discover(tree, &roots_around(tree, roots, checked)).skills;
    found.retain(|skill| !known.contains(&skill.place.skill_md));
    found
}

/// The neighbours that the first `picked` skills of `whole_set` require, directly or not.
pub(super) fn required(linker: &Linker, whole_set: &[Outline], picked: usize) -> Vec<Root> {
    let (picked, neighbours) = whole_set.split_at(picked);
    if neighbours.is_empty() {
        return Vec::new();
    }
    // Of two with one name, the first counts.
    let mut by_name: HashMap<_, _> =
        neighbours.iter().rev().filter_map(|skill| Some((skill.name()?, skill))).collect();
    let mut seen: HashSet<_> = picked.iter().filter_map(|skill| skill.name()).collect();
    let mut pending: Vec<&Outline> = picked.iter().collect();
    let mut roots = Vec::new();
    while let Some(skill) = pending.pop() {
        let linked = linker.linked_skills(&linker.follow(skill));
        let declared =
            skill.required().iter().filter_map(|required| by_name.remove(&*required.name));
        for other in linked.into_iter().map(|(other, _)| other).chain(declared) {
            if other.name().is_some_and(|name| seen.insert(name)) {
                roots.push(root_of(&other.place));
                pending.push(other);
            }
        }
    }
    roots
}

/// The root that picks only the skill at `place`.
fn root_of(place: &SkillPlace) -> Root {
    let path = place.own_path();
    let depth = Path::new(&place.path_in_source).iter().count();
    let home = path.ancestors().nth(depth).map(PathBuf::from);
    let kind = if depth == 0 { RootKind::Source } else { RootKind::Picked { home } };
    Root { kind, ..Root::at(path) }
}

/// The folders in which the picked `roots` have neighbours. A root's home is its skills directory.
fn roots_around(tree: &Tree, roots: &[Root], checked: &[Outline]) -> Vec<Root> {
    let Tree { fs, settings, .. } = *tree;
    let mut homes = BTreeSet::new();
    let mut has_pick_without_home = false;
    for root in roots {
        match &root.kind {
            RootKind::Picked { home: Some(home) } => {
                homes.insert(home.as_path());
            }
            RootKind::Picked { home: None } => has_pick_without_home = true,
            _ => {}
        }
    }

    let package_roots = if settings.package_dir.is_some() { settings.roots() } else { Vec::new() };
    let is_package_root = |home: &&Path| package_roots.iter().any(|root| root.path == *home);
    if !has_pick_without_home && homes.iter().all(is_package_root) {
        return package_roots;
    }
    // With no package to say what the set is, any skill that a path leads into is in it.
    let mut around: Vec<_> = homes.into_iter().map(Root::at).collect();
    around.extend(linked_skill_dirs(fs, checked).into_iter().map(Root::at));
    around
}

/// The folder of each skill on disk that a `../` path in `skills` leads into.
fn linked_skill_dirs(fs: &dyn FileSystem, skills: &[Outline]) -> BTreeSet<PathBuf> {
    let is_skill = |dir: &&Path| fs.is(EntryKind::File, &dir.join(SKILL_MD));
    let mut dirs = BTreeSet::new();
    for skill in skills {
        let candidates = skill.outward.iter().flat_map(|path| &path.candidates);
        for path in candidates.filter(|path| climbs(path) > 0) {
            let target = lexical(&skill.place.dir.join(path));
            if let Some(dir) = target.ancestors().find(is_skill) {
                dirs.insert(dir.to_owned());
            }
        }
    }
    dirs
}
