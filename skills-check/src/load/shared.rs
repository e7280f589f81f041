//! Reads the files of the `shared` setting.

use std::path::Path;

use skills_core::path;

use super::left_out::{LeftOut, LeftOutReason};
use super::leftovers::is_leftover;
use super::named::is_hidden;
use super::place::{PlaceKind, SkillPlace};
use super::problem::{Cause, Problem};
use super::read::read_file;
use super::references::PathIndex;
use super::repository::{Chooser, Repositories};
use super::secrets::is_secret_path;
use super::shipping::is_evals;
use super::skill::{LoadedFile, LoadedSkill};
use crate::config::{Settings, Size};
use crate::fs::{EntryKind, FileSystem};

/// The shared files, as the resources of a skill in the package's folder, for the rules about files.
pub(crate) fn load_shared(
    fs: &dyn FileSystem,
    settings: &Settings,
    repositories: &Repositories,
) -> LoadedSkill {
    let dir = settings.package_dir();
    let place = SkillPlace {
        dir: dir.into(),
        resolved_dir: dir.into(),
        folder: None,
        skill_md: dir.into(),
        category: None,
        kind: PlaceKind::Folder,
        is_generated: false,
        is_linked: false,
        path_in_source: String::new(),
    };
    let mut as_skill = LoadedSkill::unread(place, Vec::new());
    for written in &settings.shared {
        match read(fs, settings, repositories, written) {
            Ok(file) => as_skill.files.push(file),
            Err(problem) => as_skill.problems.push(problem),
        }
    }
    as_skill
}

fn read(
    fs: &dyn FileSystem,
    settings: &Settings,
    repositories: &Repositories,
    written: &str,
) -> Result<LoadedFile, Problem> {
    let relative = settings.root(written).map_or(written.into(), |root| root.relative);
    let path = settings.package_dir().join(&relative);
    let unreadable = |error| Problem::unreadable(fs, &path, error);
    let metadata = fs.metadata(&path).map_err(unreadable)?;
    let real = fs.resolve(&path).map_err(unreadable)?;
    if let Some(left_out) = why_private(fs, repositories, &path, &real) {
        return Err(Problem::at(&path, Cause::PrivateShared(left_out)));
    }
    match metadata.kind {
        EntryKind::File => {}
        EntryKind::Folder => return Err(Problem::at(&path, Cause::SharedFolder)),
        kind => return Err(Problem::at(&path, Cause::NotAFile(kind))),
    }
    if is_secret_path(&relative) || is_secret_path(&path::display(&real)) {
        return Err(Problem::at(&path, Cause::Secret));
    }
    if let Some(problem) = Problem::too_large(&settings.limits, Size::File, &path, metadata.size) {
        return Err(problem);
    }
    let file = LoadedFile::unread(relative, metadata, Some(real));
    read_file(fs, settings, settings.package_dir(), file, &PathIndex::new(Vec::new()))
}

/// Why the file at `path` does not ship. To name it in `shared` says nothing for a link's target.
fn why_private(
    fs: &dyn FileSystem,
    repositories: &Repositories,
    path: &Path,
    real: &Path,
) -> Option<LeftOut> {
    let is_link = fs.link_text(path).is_some();
    let left_out = |reason| LeftOut { path: path::display(path), reason, is_for_target: is_link };
    if real.ancestors().any(|above| is_evals(fs, above)) {
        return Some(left_out(LeftOutReason::Eval));
    }
    if !is_link {
        return None;
    }
    let own_folder = fs.resolve(path.parent()?).ok()?;
    let way = path::between(&own_folder, real);
    if way.split('/').any(is_leftover) {
        return Some(left_out(LeftOutReason::Leftover));
    }
    let choosers = choosers_on_way(fs, repositories, &own_folder, real);

    // A name that the target shares with the link is one that the author wrote in `shared`.
    let (folders, _) = path::split(&way);
    let unnamed = if real.file_name() == path.file_name() { folders } else { &way };
    let is_outside_git = choosers.iter().any(|chooser| matches!(chooser, Chooser::Dots));
    if is_outside_git && is_hidden(unnamed.trim_start_matches("../")) {
        return Some(left_out(LeftOutReason::Hidden));
    }

    let is_target_ignored = choosers.iter().any(|chooser| chooser.ignores(|| real.into()));
    // If git ignores the link's own folder too, it says nothing about this one target.
    let own_chooser = repositories.chooser(fs, &own_folder, &own_folder);
    if is_target_ignored && !own_chooser.ignores(|| own_folder.clone()) {
        return Some(left_out(LeftOutReason::Ignored));
    }
    None
}

/// The chooser of each folder above `target`, up to one that has `start` in it too. Each has a say,
/// since a clone does not know that it is ignored or hidden.
fn choosers_on_way(
    fs: &dyn FileSystem,
    repositories: &Repositories,
    start: &Path,
    target: &Path,
) -> Vec<Chooser> {
    let mut choosers = Vec::new();
    for folder in target.ancestors().skip(1) {
        choosers.push(repositories.chooser(fs, folder, folder));
        if start.starts_with(folder) {
            break;
        }
    }
    choosers
}
