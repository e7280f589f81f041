//! Reads the files of the `shared` setting.

use skills_core::path;

use super::place::{Place, Standing};
use super::problem::{Cause, Problem};
use super::read::read_file;
use super::references::Index;
use super::secrets::is_secret_path;
use super::skill::{File, LoadedSkill};
use crate::config::{Settings, Size};
use crate::fs::{FileSystem, Kind};

/// The shared files, as the resources of a skill in the package's folder, for the rules about files.
pub(crate) fn load_shared(fs: &dyn FileSystem, settings: &Settings) -> LoadedSkill {
    let dir = settings.package_dir();
    let place = Place {
        dir: dir.into(),
        resolved_dir: dir.into(),
        folder: None,
        skill_md: dir.into(),
        category: None,
        standing: Standing::Folder,
        is_generated: false,
        is_linked: false,
        path_in_source: String::new(),
    };
    let mut holder = LoadedSkill::unread(place, Vec::new());
    for written in &settings.shared {
        match read(fs, settings, written) {
            Ok(file) => holder.files.push(file),
            Err(problem) => holder.problems.push(problem),
        }
    }
    holder
}

fn read(fs: &dyn FileSystem, settings: &Settings, written: &str) -> Result<File, Problem> {
    let relative = settings.root(written).map_or(written.into(), |root| root.relative);
    let path = settings.package_dir().join(&relative);
    let unreadable = |error| Problem::unreadable(fs, &path, error);
    let (found, real) =
        (fs.metadata(&path).map_err(unreadable)?, fs.resolve(&path).map_err(unreadable)?);
    let cause = match found.kind {
        Kind::File if is_secret_path(&relative) || is_secret_path(&path::display(&real)) => {
            Cause::Secret
        }
        Kind::File => match Problem::too_large(&settings.limits, Size::File, &path, found.size) {
            Some(problem) => return Err(problem),
            None => {
                let file = File::unread(relative, found, Some(real));
                return read_file(
                    fs,
                    settings,
                    settings.package_dir(),
                    file,
                    &Index::new(Vec::new()),
                );
            }
        },
        Kind::Folder => Cause::SharedFolder,
        kind => Cause::NotAFile(kind),
    };
    Err(Problem::at(&path, cause))
}
