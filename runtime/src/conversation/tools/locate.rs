//! Finds the file that a model means by a path.
//!
//! A path is only ever compared with the checked lists. It is never joined to a folder on disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use percent_encoding::percent_decode_str;
use skills_core::escape::one_line;
use skills_core::path;
use skills_core::spec::SKILL_MD;

use crate::conversation::reply::{ErrorKind, ToolError, quoted};
use crate::conversation::view::View;
use crate::skill::{Resource, Skill};

pub(super) struct LocatedFile<'a> {
    pub skill: &'a Skill,
    /// `None` for its `SKILL.md`.
    pub file: Option<Resource<'a>>,
}

/// The file that the model means when it names `skill` and the path `asked`. For a folder, the
/// error lists its files, and skips the first `offset` of them.
pub(super) fn locate<'a>(
    view: &'a View,
    skill: &'a Skill,
    asked: &str,
    offset: usize,
) -> Result<LocatedFile<'a>, ToolError> {
    // A file's real name may have a `#`, a `%` or a backslash in it.
    if let Some(file) = skill.served_resource(asked.strip_prefix("./").unwrap_or(asked)) {
        return Ok(LocatedFile { skill, file: Some(file) });
    }
    #[cfg(feature = "extract")]
    if let Some(found) = in_cache(view, skill, asked) {
        return Ok(found);
    }
    let Some(relative) = relative_path(view, skill, asked) else {
        return Err(no_such_file(skill, asked, asked));
    };
    let path = path::normalize("", &relative);
    if let Some(found) = find(view, skill, &path) {
        return Ok(found);
    }

    // The model may have copied the path from a Markdown file in a subfolder.
    let mut matches = find_from_subfolders(view, skill, &relative);
    if matches.len() > 1 {
        let statement = format!("{} could be more than one file.", quoted(asked));
        return Err(ToolError::not_found(&statement, asked, matches.keys().map(String::as_str)));
    }
    if let Some((_, found)) = matches.pop_first() {
        return Ok(found);
    }
    Err(match in_other_skill(view, skill, &path) {
        Some((other, rest)) => as_folder(view, other, asked, rest, offset)
            .unwrap_or_else(|| no_such_file(other, rest, rest)),
        None => as_folder(view, skill, asked, &path, offset)
            .unwrap_or_else(|| no_such_file(skill, asked, &path)),
    })
}

/// The file for a path under any folder of the cache. The model may have been told `notes-HASH1`,
/// which became `notes-HASH2` when a skill that `notes` requires changed.
#[cfg(feature = "extract")]
fn in_cache<'a>(view: &'a View, skill: &'a Skill, asked: &str) -> Option<LocatedFile<'a>> {
    let below_cache = path_below_cache(view, asked)?;
    let (top_folder, below_top) = below_cache.split_once('/')?;

    // A skill that is alone has its files straight in `NAME-HASH`.
    if let Some((label, _hash)) = top_folder.rsplit_once('-')
        && label == crate::store::cache::label(skill.name())
        && let Some(found) = find(view, skill, below_top)
    {
        return Some(found);
    }
    // Skills that are written together each have a folder further down.
    for folder in path::folders(below_top) {
        let (_, folder_name) = path::split(folder);
        if let Some(owner) = skill_of_folder(view, skill, folder_name)
            && let Some(path_in_owner) = path::inside(folder, below_top)
            && let Some(found) = find(view, owner, path_in_owner)
        {
            return Some(found);
        }
    }
    None
}

/// `asked` as a plain path from the cache directory, if it is in there.
#[cfg(feature = "extract")]
fn path_below_cache(view: &View, asked: &str) -> Option<String> {
    let cache_dir = std::path::absolute(view.options.cache_dir.as_ref()?).ok()?;
    let target = path::lexical(Path::new(asked.trim()));
    let relative = target.strip_prefix(path::lexical(&cache_dir)).ok()?;
    Some(without_link_syntax(&path::display(relative)))
}

/// `asked` as a plain path from the folder of `skill`. It is `None` for an absolute path if the
/// skill has no folder.
fn relative_path(view: &View, skill: &Skill, asked: &str) -> Option<String> {
    let asked = asked.trim();
    if Path::new(asked).has_root() {
        let dir = view.directory(skill)?.ok()?;
        let target = path::lexical(Path::new(asked));
        return Some(without_link_syntax(&path::between(&path::lexical(&dir), &target)));
    }
    let path = without_link_syntax(asked);
    match path::split_variable(&path) {
        Some((_, after_variable)) => Some(after_variable.into()),
        None => Some(path),
    }
}

/// The file at `path` from the folder of `skill`: its own, a shared one, or another skill's.
fn find<'a>(view: &'a View, skill: &'a Skill, path: &str) -> Option<LocatedFile<'a>> {
    if let Some(found) = own_file(skill, path) {
        return Some(found);
    }
    if let Some(file) = skill.shared().into_iter().find(|file| file.path() == path) {
        return Some(LocatedFile { skill, file: Some(file) });
    }
    let (other, rest) = in_other_skill(view, skill, path)?;
    own_file(other, if rest.is_empty() { SKILL_MD } else { rest })
}

/// Each file that `relative` leads to from a folder that has Markdown in it, by its path.
fn find_from_subfolders<'a>(
    view: &'a View,
    skill: &'a Skill,
    relative: &str,
) -> BTreeMap<String, LocatedFile<'a>> {
    let mut folders = BTreeSet::new();
    for page in skill.served_resources().filter(|file| path::is_markdown(file.path())) {
        let (folder, _) = path::split(page.path());
        folders.insert(folder);
    }
    let mut matches = BTreeMap::new();
    for folder in folders {
        let path = path::normalize(folder, relative);
        if let Some(found) = find(view, skill, &path) {
            matches.insert(path, found);
        }
    }
    matches
}

/// The usable skill whose folder `path` leads into from `skill`, and the rest of the path.
fn in_other_skill<'a, 'p>(
    view: &'a View,
    skill: &Skill,
    path: &'p str,
) -> Option<(&'a Skill, &'p str)> {
    for link in skill.links() {
        if let Some(rest) = path::inside(link.path, path) {
            return Some((view.find_usable(link.skill)?, rest));
        }
    }
    // No link was recorded for it, so each folder on the path is tried as a skill's.
    for folder in path::prefixes(path) {
        if path::climbs(folder) > 0
            && let Some(other) = skill_at(view, skill, folder)
            && let Some(rest) = path::inside(folder, path)
        {
            return Some((other, rest));
        }
    }
    None
}

/// The usable skill that is in `folder`, which is relative to the folder of `skill`.
fn skill_at<'a>(view: &'a View, skill: &Skill, folder: &str) -> Option<&'a Skill> {
    let (way_there, name) = path::split(folder);
    let other = skill_of_folder(view, skill, name)?;
    // Skills are side by side once they are installed, whatever their categories.
    let is_beside = way_there == "../";
    let is_in_its_category =
        category_reached(skill, way_there) == other.category().unwrap_or_default();
    (is_beside || is_in_its_category).then_some(other)
}

/// The usable skill whose folder has this name. From the skill `sales:brief`, the folder `leads`
/// means `sales:leads` if there is such a skill, or else `leads`.
fn skill_of_folder<'a>(view: &'a View, skill: &Skill, folder_name: &str) -> Option<&'a Skill> {
    if let Some((namespace, _)) = skill.name().rsplit_once(':')
        && let Some(other) = view.find_usable(&format!("{namespace}:{folder_name}"))
    {
        return Some(other);
    }
    view.find_usable(folder_name)
}

/// The category that `path` leads to from the folder of `skill`. From a skill in the category `web`,
/// `../../docs/` leads to `docs`.
fn category_reached(skill: &Skill, path: &str) -> String {
    // The path climbs out of the skill's folder at once, so any name does for that folder.
    let start = path::normalize(skill.category().unwrap_or_default(), path::ANY_FOLDER);
    path::normalize(&start, path)
}

fn own_file<'a>(skill: &'a Skill, path: &str) -> Option<LocatedFile<'a>> {
    match skill.served_resource(path) {
        Some(file) => Some(LocatedFile { skill, file: Some(file) }),
        None if path == SKILL_MD => Some(LocatedFile { skill, file: None }),
        None => None,
    }
}

/// A path without the anchor and the escapes of a Markdown link, and with `/` for Windows's `\`.
fn without_link_syntax(written: &str) -> String {
    let written = written.split('#').next().unwrap_or_default().replace('\\', "/");
    percent_decode_str(&written).decode_utf8_lossy().into()
}

/// The error with the files in `path`, if that is a folder of `skill`. The model wrote it as `asked`.
fn as_folder(
    view: &View,
    skill: &Skill,
    asked: &str,
    path: &str,
    offset: usize,
) -> Option<ToolError> {
    // For the offset and the next step, which follow the list.
    const KEPT_FREE: usize = 300;
    let inside = skill
        .served_resources()
        .filter(|file| path.is_empty() || path::inside(path, file.path()).is_some());
    let paths: Vec<_> = inside.map(|file| one_line(file.path())).collect();
    if paths.is_empty() {
        return None;
    }
    let mut text = format!("{} is a folder. Name a file in it:", quoted(asked));
    let room = view.options.result_bytes() - KEPT_FREE;
    for (index, path) in paths.iter().enumerate().skip(offset) {
        if index > offset && text.len() + path.len() > room {
            text +=
                &format!("\nFor the other {}, ask again with offset {index}.", paths.len() - index);
            break;
        }
        text += &format!("\n- {path}");
    }
    Some(ToolError::new(ErrorKind::NotFound, text))
}

/// The error for `path`, which the model wrote as `asked`.
fn no_such_file(skill: &Skill, asked: &str, path: &str) -> ToolError {
    let paths = skill.served_resources().map(|file| file.path());
    let statement = format!("The skill {} has no file {}.", quoted(skill.name()), quoted(asked));
    ToolError::not_found(&statement, path, paths.chain([SKILL_MD]))
}
