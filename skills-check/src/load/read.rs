//! Reads one skill.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use skills_core::path;
use skills_core::spec::{SKILL_MD, has_shebang};

use super::checkout::{MAX_LINK_BYTES, link_stub};
use super::discover::FoundSkill;
use super::document::SkillDocument;
use super::fields::Fields;
use super::left_out::{LeftOut, LeftOutReason};
use super::list::{FileListing, OutsideLinks, list};
use super::named::NamedPaths;
use super::policy::{self, Policy};
use super::problem::{Cause, Problem};
use super::references::PathIndex;
use super::secrets::has_secret_contents;
use super::skill::{LoadedContents, LoadedFile, LoadedSkill};
use crate::config::{Settings, Size};
use crate::diagnostic::Location;
use crate::fs::FileSystem;
use crate::syntax::fence::{Fence, FenceError};
use crate::text_file::TextFile;

/// How much is read of a file that is not Markdown: enough for a key after its certificates.
const HEAD_BYTES: u64 = 16 * 1024;

pub(crate) fn load(
    fs: &dyn FileSystem,
    settings: &Settings,
    found: &FoundSkill,
    outside_links: OutsideLinks,
) -> LoadedSkill {
    let FileListing { skill_md_size, files, left_out, problems } =
        list_with_named(fs, settings, found, outside_links);
    let place = &found.place;
    let mut skill = LoadedSkill { left_out, ..LoadedSkill::unread(place.clone(), problems) };
    let Some(size) = skill_md_size else { return skill };
    let bytes = match fs.read(&place.skill_md, size) {
        Ok(bytes) => bytes,
        Err(error) => {
            skill.problems.push(Problem::unreadable(fs, &place.skill_md, error).fatal());
            return skill;
        }
    };
    let skill_md =
        Arc::new(TextFile::decode(&place.skill_md, &bytes).with_vars_filled(&settings.vars));

    let index = PathIndex::new(files.iter().map(|file| file.path.clone()).collect());
    for file in files {
        add_resource(fs, settings, &index, &mut skill, file);
    }
    let policy_file = skill.files.iter().find(|file| file.path == policy::PATH);
    skill.policy = policy_file.and_then(|file| Policy::read(&place.dir, file.head()));
    add_body_and_fields(fs, settings, &index, &mut skill, &skill_md);
    skill.find_mentions_of_left_out();
    LoadedSkill { skill_md: Some(skill_md), ..skill }
}

/// Lists the skill, and again if its text names a hidden file or a backup, which then ships.
fn list_with_named(
    fs: &dyn FileSystem,
    settings: &Settings,
    found: &FoundSkill,
    outside_links: OutsideLinks,
) -> FileListing {
    let mut named = NamedPaths::default();
    let mut searched = HashSet::new();
    // A hidden Markdown file that is named ships, and may name more.
    loop {
        let listing = list(fs, settings, found, outside_links, &named);
        if !listing.left_out.iter().any(would_ship_if_named) {
            return listing;
        }
        let mut unsearched = markdown_files(settings, found, &listing);
        unsearched.retain(|(path, _)| !searched.contains(path));
        if unsearched.is_empty() {
            return listing;
        }
        for (path, size) in unsearched {
            let bytes = fs.read(&path, size).unwrap_or_default();
            named.add_from(&TextFile::decode(&path, &bytes).text);
            searched.insert(path);
        }
    }
}

/// The path and the size of each Markdown file. A skill that cannot be read has none.
fn markdown_files(
    settings: &Settings,
    found: &FoundSkill,
    listing: &FileListing,
) -> Vec<(PathBuf, u64)> {
    let Some(skill_md_size) = listing.skill_md_size else { return Vec::new() };
    let resources = listing.files.iter().filter(|file| is_read_as_markdown(settings, file));
    let mut files: Vec<_> =
        resources.map(|file| (found.place.dir.join(&file.path), file.size)).collect();
    files.push((found.place.skill_md.clone(), skill_md_size));
    files
}

fn would_ship_if_named(left_out: &LeftOut) -> bool {
    matches!(left_out.reason, LeftOutReason::Hidden | LeftOutReason::Backup)
}

fn is_read_as_markdown(settings: &Settings, file: &LoadedFile) -> bool {
    path::is_markdown(&file.path) && file.size <= settings.limits.of(Size::SkillMd).as_u64()
}

fn add_resource(
    fs: &dyn FileSystem,
    settings: &Settings,
    index: &PathIndex,
    skill: &mut LoadedSkill,
    file: LoadedFile,
) {
    let path = file.path.clone();
    match read_file(fs, settings, &skill.place.dir, file, index) {
        Ok(file) => {
            if file.size <= MAX_LINK_BYTES
                && let Some(bytes) = file.bytes()
            {
                skill.problems.extend(link_stub(fs, &skill.place.dir.join(&file.path), bytes));
            }
            skill.files.push(file);
        }
        Err(problem) => {
            if let Cause::Secret = problem.cause {
                skill.left_out.push(LeftOut::new(path, LeftOutReason::Secret));
            }
            skill.problems.push(problem);
        }
    }
}

fn add_body_and_fields(
    fs: &dyn FileSystem,
    settings: &Settings,
    index: &PathIndex,
    skill: &mut LoadedSkill,
    skill_md: &Arc<TextFile>,
) {
    let Some(fence) = find_fence(skill_md, &mut skill.problems) else { return };
    let mut body = SkillDocument::read(skill_md.clone(), Some(fence.clone()), SKILL_MD, index);
    body.is_linked = fs.link_text(&skill.place.skill_md).is_some();
    skill.body = Some(body);
    match Fields::read(skill_md, fence, &skill.place, &settings.limits) {
        Ok(fields) => skill.fields = Some(fields),
        Err(problem) => skill.problems.push(problem),
    }
}

/// The frontmatter's `---` lines, if the file can be read. What is wrong goes into `problems`.
fn find_fence(skill_md: &Arc<TextFile>, problems: &mut Vec<Problem>) -> Option<Fence> {
    let problem = |span, cause| Problem::new(Location::span(skill_md, span), cause);
    let fence = Fence::find(&skill_md.text);
    if let Some(damage) = skill_md.damage.clone() {
        // Stray bytes leave the rest readable, unless a NUL shows that it is all something else.
        let is_readable = fence.is_ok() && &skill_md.text[damage.clone()] != "\0";
        if !is_readable {
            problems.push(problem(damage, Cause::Undecodable).fatal());
            return None;
        }
        problems.push(problem(damage, Cause::Undecodable));
    }
    let (span, cause) = match fence {
        Ok(fence) => return Some(fence),
        Err(FenceError::Absent) => (0..skill_md.text.len(), Cause::NoFrontmatter),
        Err(FenceError::Unclosed(span)) => (span, Cause::UnclosedFrontmatter),
    };
    problems.push(problem(span, cause).fatal());
    None
}

/// Reads as much of `file`, which is in `dir`, as the rules need. A secret is a problem.
pub(super) fn read_file(
    fs: &dyn FileSystem,
    settings: &Settings,
    dir: &Path,
    file: LoadedFile,
    index: &PathIndex,
) -> Result<LoadedFile, Problem> {
    let path = dir.join(&file.path);
    let is_markdown = is_read_as_markdown(settings, &file);
    let length = if is_markdown { file.size } else { file.size.min(HEAD_BYTES) };
    let bytes = fs.read(&path, length).map_err(|error| Problem::unreadable(fs, &path, error))?;
    let head = &bytes[..bytes.len().min(HEAD_BYTES as usize)];
    let real_name = file.link_target.as_deref().and_then(|target| target.file_name()?.to_str());
    let is_secret = |name| has_secret_contents(name, head);
    if is_secret(path::split(&file.path).1) || real_name.is_some_and(is_secret) {
        return Err(Problem::at(&path, Cause::Secret));
    }
    let is_executable = file.is_executable || has_shebang(&bytes);
    if !is_markdown {
        return Ok(LoadedFile { is_executable, contents: LoadedContents::Head(bytes), ..file });
    }

    let decoded = TextFile::decode(path, &bytes).with_vars_filled(&settings.vars);
    let size = decoded.bytes().len() as u64;
    let fence =
        if decoded.text.starts_with("---") { Fence::find(&decoded.text).ok() } else { None };
    let mut document = SkillDocument::read(Arc::new(decoded), fence, &file.path, index);
    document.is_linked = file.link_target.is_some();
    let contents = LoadedContents::Markdown(Box::new(document));
    Ok(LoadedFile { size, is_executable, contents, ..file })
}
