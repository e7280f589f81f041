//! Reads the files of the `shared` setting.

use std::path::Path;

use skills_core::path;

use super::left_out::{LeftOut, LeftOutReason};
use super::leftovers::is_leftover;
use super::place::{PlaceKind, SkillPlace};
use super::problem::{Cause, Problem};
use super::read::read_file;
use super::references::Index;
use super::repository::Repositories;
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
    let mut holder = LoadedSkill::unread(place, Vec::new());
    for written in &settings.shared {
        match read(fs, settings, repositories, written) {
            Ok(file) => holder.files.push(file),
            Err(problem) => holder.problems.push(problem),
        }
    }
    holder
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
    let (found, real) =
        (fs.metadata(&path).map_err(unreadable)?, fs.resolve(&path).map_err(unreadable)?);
    if let Some(left_out) = private(fs, repositories, &path, &real) {
        return Err(Problem::at(&path, Cause::PrivateShared(left_out)));
    }
    let cause = match found.kind {
        EntryKind::File if is_secret_path(&relative) || is_secret_path(&path::display(&real)) => {
            Cause::Secret
        }
        EntryKind::File => {
            match Problem::too_large(&settings.limits, Size::File, &path, found.size) {
                Some(problem) => return Err(problem),
                None => {
                    let file = LoadedFile::unread(relative, found, Some(real));
                    return read_file(
                        fs,
                        settings,
                        settings.package_dir(),
                        file,
                        &Index::new(Vec::new()),
                    );
                }
            }
        }
        EntryKind::Folder => Cause::SharedFolder,
        kind => Cause::NotAFile(kind),
    };
    Err(Problem::at(&path, cause))
}

/// Why the file at `path` does not ship. To name it in `shared` says nothing for a link's target.
fn private(
    fs: &dyn FileSystem,
    repositories: &Repositories,
    path: &Path,
    real: &Path,
) -> Option<LeftOut> {
    let is_link = fs.link_text(path).is_some();
    let (own_folder, folder) = (fs.resolve(path.parent()?).ok()?, real.parent()?);
    let reason = if real.ancestors().any(|above| is_evals(fs, above)) {
        LeftOutReason::Eval
    } else if !is_link {
        return None;
    } else if path::between(&own_folder, real).split('/').any(is_leftover) {
        LeftOutReason::Leftover
    } else if repositories.chooser(fs, folder, folder).ignores(|| real.into())
        && !repositories.chooser(fs, &own_folder, &own_folder).ignores(|| own_folder.clone())
    {
        LeftOutReason::Ignored
    } else {
        return None;
    };
    Some(LeftOut { path: path::display(path), reason, is_for_target: is_link })
}
