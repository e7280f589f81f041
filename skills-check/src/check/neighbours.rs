//! Looks past the skills that are being checked, to those that they affect or depend on.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use skills_core::path::{climbs, lexical};
use skills_core::spec::SKILL_MD;

use super::workers::Workers;
use crate::config::{Root, RootKind, Settings};
use crate::diagnostic::{Diagnostic, Fix, FixAction};
use crate::fs::{EntryKind, FileSystem};
use crate::load::{self, Located, Outline};
use crate::text_file::TextFile;

/// The skills beside those that were picked on the command line.
pub(super) fn find(
    fs: &dyn FileSystem,
    settings: &Settings,
    roots: &[Root],
    checked: &[Outline],
) -> Vec<Located> {
    let homes = roots.iter().filter_map(|root| match &root.kind {
        RootKind::Picked { home } => Some(home.as_deref()),
        _ => None,
    });
    let homes: BTreeSet<_> = homes.collect();
    let of_package = settings.package_dir.iter().flat_map(|_| settings.roots()).collect::<Vec<_>>();
    let is_of_package =
        |home: &Option<&Path>| of_package.iter().any(|root| Some(&*root.path) == *home);
    let around = if homes.is_empty() {
        return Vec::new();
    } else if homes.iter().all(is_of_package) {
        of_package
    } else {
        // With no package to say what the set is, any skill that a path leads into is in it.
        let targets = checked.iter().flat_map(|skill| {
            skill
                .readings()
                .filter(|path| climbs(path) > 0)
                .map(|path| lexical(&skill.place.dir.join(path)))
        });
        let holders = targets.filter_map(|target| {
            target
                .ancestors()
                .find(|dir| fs.is(EntryKind::File, &dir.join(SKILL_MD)))
                .map(Path::to_owned)
        });
        let holders: BTreeSet<_> = holders.collect();
        homes.into_iter().flatten().map(Root::at).chain(holders.into_iter().map(Root::at)).collect()
    };
    let known: HashSet<_> = checked.iter().map(|skill| &skill.place.skill_md).collect();
    let mut found = load::discover(fs, settings, &around).skills;
    found.retain(|skill| !known.contains(&skill.place.skill_md));
    found
}

/// Whether a fix gives its skill another name.
pub(super) fn renames(fix: &Fix) -> bool {
    matches!(&fix.change, FixAction::Fields { edit, keys } if keys == &["name"] && !edit.span.is_empty())
}

/// Takes back each fix that would change a name which the text of another skill has. `whole_set`
/// has the skills that were checked, and their neighbours.
pub(super) fn keep_used_names(
    fs: &dyn FileSystem,
    diagnostics: &mut [Diagnostic],
    whole_set: &[&Outline],
    workers: &impl Workers,
) {
    let mut renamings: Vec<_> =
        diagnostics.iter_mut().filter(|found| found.fix.as_ref().is_some_and(renames)).collect();
    let files: HashSet<_> = renamings.iter().map(|found| found.location.path()).collect();
    let renamed = whole_set.iter().filter(|skill| files.contains(&*skill.place.skill_md));
    let owners: HashMap<_, _> =
        renamed.filter_map(|skill| Some((skill.name()?, &*skill.place.skill_md))).collect();
    let used = workers.map(whole_set, |skill| {
        let mut mentioned = HashSet::new();
        // Keeping every text for this rare case would take four times the memory.
        for file in skill.markdown_files() {
            let source = TextFile::decode(&file, &fs.read_all(&file).unwrap_or_default());
            let words =
                source.text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_'));
            mentioned.extend(words.filter_map(|word| owners.get(word).copied()));
        }
        mentioned.remove(&*skill.place.skill_md);
        mentioned
    });
    let used: HashSet<_> = used.into_iter().flatten().collect();
    for found in &mut renamings {
        if used.contains(found.location.path()) {
            found.fix = None;
        }
    }
}
