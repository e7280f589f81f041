//! Finds the file that a model means by a path.
//!
//! A path is only ever compared with the checked lists. It is never joined to a folder on disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use percent_encoding::percent_decode_str;
use skills_core::path;
use skills_core::spec::SKILL_MD;

use crate::conversation::reply::{ToolError, quoted};
use crate::conversation::state::State;
use crate::conversation::view::View;
use crate::skill::{Resource, Skill};

pub(super) struct Found<'a> {
    pub skill: &'a Skill,
    /// `None` for its `SKILL.md`.
    pub file: Option<Resource<'a>>,
}

pub(super) fn locate<'a>(
    view: &'a View,
    state: &State,
    skill: &'a Skill,
    asked: &str,
) -> Result<Found<'a>, ToolError> {
    // A file's real name may have a `#`, a `%` or a backslash in it.
    if let Some(file) = skill.served_resource(asked.strip_prefix("./").unwrap_or(asked)) {
        return Ok(Found { skill, file: Some(file) });
    }
    #[cfg(feature = "extract")]
    if let Some(found) = in_cache(view, state, skill, asked) {
        return Ok(found);
    }
    let Some(written) = from_folder(view, state, skill, asked) else {
        return Err(no_such_file(skill, asked, asked));
    };
    let from_top = path::normalize("", &written);
    if let Some(found) = find(view, state, skill, &from_top) {
        return Ok(found);
    }
    // It may have been copied from a Markdown file in a subfolder.
    let pages =
        skill.served_resources().map(|file| file.path()).filter(|path| path::is_markdown(path));
    let folders: BTreeSet<_> = pages.map(|page| path::split(page).0).collect();
    let readings = folders.into_iter().map(|folder| path::normalize(folder, &written));
    let mut fits: BTreeMap<_, _> = readings
        .filter_map(|path| Some((path.clone(), find(view, state, skill, &path)?)))
        .collect();
    if fits.len() > 1 {
        let statement = format!("{} could be more than one file.", quoted(asked));
        return Err(ToolError::not_found(&statement, asked, fits.keys().map(String::as_str)));
    }
    fits.pop_first().map(|(_, found)| found).ok_or_else(|| {
        match in_other_skill(view, state, skill, &from_top) {
            Some((other, rest)) => no_such_file(other, rest, rest),
            None => no_such_file(skill, asked, &from_top),
        }
    })
}

/// A path under any folder of the cache. The one that the model was told may no longer be the
/// skill's, since the name of a folder changes with the skills that are in it.
#[cfg(feature = "extract")]
fn in_cache<'a>(view: &'a View, state: &State, skill: &'a Skill, asked: &str) -> Option<Found<'a>> {
    let cache_dir = path::lexical(&std::path::absolute(view.options.cache_dir.as_ref()?).ok()?);
    let target = path::lexical(Path::new(asked.trim()));
    let below = plain(&path::display(target.strip_prefix(cache_dir).ok()?));
    let (tree, inside) = below.split_once('/')?;
    let in_named_folder = path::folders(inside).find_map(|folder| {
        let named = in_folder_called(view, state, skill, path::split(folder).1)?;
        find(view, state, named, path::inside(folder, inside)?)
    });
    let is_own =
        tree.rsplit_once('-').is_some_and(|(label, _)| label == skill.name().replace(':', "-"));
    is_own.then(|| find(view, state, skill, inside)).flatten().or(in_named_folder)
}

/// `asked` as a plain path from the skill's folder. `None` for an absolute path that is elsewhere.
fn from_folder(view: &View, state: &State, skill: &Skill, asked: &str) -> Option<String> {
    let asked = asked.trim();
    if Path::new(asked).has_root() {
        let dir = view.directory(state, skill)?.ok()?;
        let target = path::lexical(Path::new(asked));
        return Some(plain(&path::between(&path::lexical(&dir), &target)));
    }
    let path = plain(asked);
    Some(path::split_variable(&path).map_or(&*path, |(_, rest)| rest).into())
}

/// A path without what a Markdown link or Windows adds to it.
fn plain(written: &str) -> String {
    let written = written.split('#').next().unwrap_or_default().replace('\\', "/");
    percent_decode_str(&written).decode_utf8_lossy().into()
}

fn find<'a>(view: &'a View, state: &State, skill: &'a Skill, path: &str) -> Option<Found<'a>> {
    let own = |skill: &'a Skill, path: &str| match skill.served_resource(path) {
        None if path == SKILL_MD => Some(Found { skill, file: None }),
        file => Some(Found { skill, file: Some(file?) }),
    };
    let shared = || {
        skill
            .shared()
            .into_iter()
            .find(|file| file.path() == path)
            .map(|file| Found { skill, file: Some(file) })
    };
    own(skill, path).or_else(shared).or_else(|| {
        let (other, rest) = in_other_skill(view, state, skill, path)?;
        own(other, if rest.is_empty() { SKILL_MD } else { rest })
    })
}

/// The usable skill whose folder `path` leads into, and the rest of the path.
fn in_other_skill<'a, 'p>(
    view: &'a View,
    state: &State,
    skill: &Skill,
    path: &'p str,
) -> Option<(&'a Skill, &'p str)> {
    if let Some((name, rest)) =
        skill.links().find_map(|(via, name)| Some((name, path::inside(via, path)?)))
    {
        return Some((view.find_usable(state, name)?, rest));
    }
    let own = path::normalize(skill.category().unwrap_or_default(), path::ANY_FOLDER);
    path::folders(path).chain([path]).filter(|via| path::climbs(via) > 0).find_map(|via| {
        let (folder, name) = path::split(via);
        let other = in_folder_called(view, state, skill, name)?;
        // Skills are side by side once they are installed, whatever their categories.
        let is_there = folder == "../"
            || path::normalize(&own, folder) == other.category().unwrap_or_default();
        is_there.then_some((other, path::inside(via, path)?))
    })
}

/// The usable skill in a folder of this name beside `skill`. No folder's name has a namespace.
fn in_folder_called<'a>(
    view: &'a View,
    state: &State,
    skill: &Skill,
    folder: &str,
) -> Option<&'a Skill> {
    let namespace = skill.name().rsplit_once(':').map(|(namespace, _)| namespace);
    let of_same_plugin =
        namespace.and_then(|own| view.find_usable(state, &format!("{own}:{folder}")));
    of_same_plugin.or_else(|| view.find_usable(state, folder))
}

fn no_such_file(skill: &Skill, asked: &str, path: &str) -> ToolError {
    let paths = skill.served_resources().map(|file| file.path());
    let inside = paths.clone().filter(|own| path::inside(path, own).is_some());
    if inside.clone().next().is_some() {
        return ToolError::not_found(
            &format!("{} is a folder. Name a file in it.", quoted(asked)),
            path,
            inside,
        );
    }
    let statement = format!("The skill {} has no file {}.", quoted(skill.name()), quoted(asked));
    ToolError::not_found(&statement, path, paths.chain([SKILL_MD]))
}
