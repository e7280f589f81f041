//! Reads the files of the `shared` setting.

use std::sync::Arc;

use super::read::add_resource;
use super::skill::LoadedSkill;
use crate::config::{RootKind, Settings, Size};
use crate::fs::{EntryKind, FileSystem};
use crate::load::place::SkillPlace;
use crate::load::problem::{Cause, Problem};
use crate::load::ship::list::ListedFile;
use crate::load::ship::shipping::{Item, Shipping, SourceFacts, TreeFacts};

/// The shared files, as the resources of a skill in the package's folder, for the rules about files.
pub(crate) fn load_shared(
    fs: &dyn FileSystem,
    settings: &Settings,
    tree: &Arc<TreeFacts>,
) -> LoadedSkill {
    let mut as_skill = LoadedSkill::unread(SkillPlace::at(settings.package_dir()), Vec::new());
    for written in &settings.shared {
        let root = settings.root(written).ok();
        let is_generated = root.as_ref().is_some_and(|root| root.kind == RootKind::Generated);
        let relative = root.map_or(written.into(), |root| root.relative);
        if let Err(problem) = add(fs, settings, tree, relative, is_generated, &mut as_skill) {
            as_skill.problems.push(problem);
        }
    }
    as_skill
}

fn add(
    fs: &dyn FileSystem,
    settings: &Settings,
    tree: &Arc<TreeFacts>,
    relative: String,
    is_generated: bool,
    as_skill: &mut LoadedSkill,
) -> Result<(), Problem> {
    let path = settings.package_dir().join(&relative);
    let unreadable = |error| Problem::unreadable(fs, &path, error);
    let metadata = fs.metadata(&path).map_err(unreadable)?;
    match metadata.kind {
        EntryKind::File => {}
        EntryKind::Folder => return Err(Problem::at(&path, Cause::SharedFolder)),
        kind => return Err(Problem::at(&path, Cause::NotAFile(kind))),
    }
    let real = fs.resolve(&path).map_err(unreadable)?;

    // This folder stands for the source and for the skill, and the file is judged as if it had a link to it.
    let dir =
        &if is_generated { path.with_file_name(".") } else { settings.package_dir().join(".") };
    let source = SourceFacts::new(fs, settings, tree, dir.clone(), dir).map_err(unreadable)?;
    let place =
        SkillPlace { resolved_dir: source.resolved.clone(), is_generated, ..SkillPlace::at(dir) };
    let shipping = Shipping::new(fs, settings, &source, &place);
    let item = Item {
        path_in_skill: &relative,
        path: &path,
        real: &real,
        kind: EntryKind::Link,
        entries: None,
        link_target: Some(&real),
        in_left_out: None,
    };
    if let Some(mut left_out) = shipping.judge_shared(&item, fs.link_text(&path).is_some()) {
        left_out.recorded_in = shipping.record_of(&left_out, &path, &real);
        as_skill.left_out.push(left_out);
        return Ok(());
    }
    let git = real.parent().and_then(|dir| shipping.ask_git(dir));
    if git.is_some_and(|git| shipping.ignored_here(&item, &git).is_some()) {
        let path_in_source = relative.clone();
        as_skill.problems.push(Problem::at(&path, Cause::IgnoredOnlyHere { path_in_source }));
    }
    if let Some(problem) = Problem::too_large(&settings.limits, Size::File, &path, metadata.size) {
        return Err(problem);
    }
    let file = ListedFile { path: relative, metadata, link_target: Some(real) };
    add_resource(fs, settings, &shipping, as_skill, file);
    Ok(())
}
