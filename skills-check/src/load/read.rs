//! Reads one skill.

use std::path::Path;
use std::sync::Arc;

use skills_core::path;
use skills_core::spec::{SKILL_MD, has_shebang};

use super::checkout::{MAX_LINK_BYTES, link_stub};
use super::discover::Located;
use super::document::Document;
use super::fields::Fields;
use super::list::{Listing, OutsideLinks, list};
use super::policy::{self, Policy};
use super::problem::{Cause, Problem};
use super::references::Index;
use super::secrets::{is_private_key, is_secret_name};
use super::skill::{Contents, File, LoadedSkill};
use crate::config::{Settings, Size};
use crate::diagnostic::Location;
use crate::fs::FileSystem;
use crate::source::Source;
use crate::syntax::fence::{Fence, FenceError};

/// How much is read of a file that is not Markdown: enough for a key after its certificates.
const HEAD_BYTES: u64 = 16 * 1024;
/// Each is looked for in all of the text. A skill with more has them by accident.
const MAX_BACKUPS: usize = 1000;

pub(crate) fn load(
    fs: &dyn FileSystem,
    settings: &Settings,
    located: &Located,
    outside_links: OutsideLinks,
) -> LoadedSkill {
    let Listing { skill_md, files, backups, problems } = list(fs, settings, located, outside_links);
    let place = &located.place;
    let mut skill = LoadedSkill::unread(place.clone(), problems);
    let source = match skill_md.map(|size| fs.read(&place.skill_md, size)) {
        Some(Ok(bytes)) => {
            Arc::new(Source::decode(&place.skill_md, &bytes).stamped(&settings.vars))
        }
        Some(Err(error)) => {
            skill.problems.push(Problem::unreadable(fs, &place.skill_md, error).fatal());
            return skill;
        }
        None => return skill,
    };

    let mut paths: Vec<_> = files.iter().chain(&backups).map(|file| file.path.clone()).collect();
    paths.sort();
    let index = Index::new(paths);
    files.into_iter().for_each(|file| add(fs, settings, &index, &mut skill, file));
    for file in backups.into_iter().take(MAX_BACKUPS) {
        let is_named = |source: &Source| source.text.contains(path::split(&file.path).1);
        if is_named(&source) || skill.documents().any(|document| is_named(&document.source)) {
            let path = place.dir.join(&file.path);
            match Problem::too_large(&settings.limits, Size::File, &path, file.size) {
                Some(problem) => skill.problems.push(problem),
                None => add(fs, settings, &index, &mut skill, file),
            }
            skill.files.sort_by(|a, b| a.path.cmp(&b.path));
        }
    }
    let sidecar = skill.files.iter().find(|file| file.path == policy::PATH);
    skill.policy = sidecar.and_then(|file| Policy::read(&place.dir, file.head()));
    if let Some(fence) = find_fence(&source, &mut skill.problems) {
        let body = Document::read(source.clone(), Some(fence.clone()), SKILL_MD, &index);
        skill.body = Some(Document { is_linked: fs.link_text(&place.skill_md).is_some(), ..body });
        match Fields::read(&source, fence, place, &settings.limits) {
            Ok(fields) => skill.fields = Some(fields),
            Err(problem) => skill.problems.push(problem),
        }
    }
    LoadedSkill { skill_md: Some(source), ..skill }
}

fn add(fs: &dyn FileSystem, settings: &Settings, index: &Index, to: &mut LoadedSkill, file: File) {
    match read_file(fs, settings, &to.place.dir, file, index) {
        Ok(file) => {
            if let Some(bytes) = file.bytes().filter(|_| file.size <= MAX_LINK_BYTES) {
                to.problems.extend(link_stub(fs, &to.place.dir.join(&file.path), bytes));
            }
            to.files.push(file);
        }
        Err(problem) => to.problems.push(problem),
    }
}

fn find_fence(source: &Arc<Source>, problems: &mut Vec<Problem>) -> Option<Fence> {
    let problem = |span, cause| Problem::new(Location::span(source, span), cause);
    let fatal = match (Fence::find(&source.text), source.damage.clone()) {
        (Ok(fence), None) => return Some(fence),
        // Stray bytes leave the rest readable, unless a NUL shows that it is all something else.
        (Ok(fence), Some(span)) if &source.text[span.clone()] != "\0" => {
            problems.push(problem(span, Cause::Undecodable));
            return Some(fence);
        }
        (_, Some(span)) => problem(span, Cause::Undecodable),
        (Err(FenceError::Absent), None) => problem(0..source.text.len(), Cause::NoFrontmatter),
        (Err(FenceError::Unclosed(span)), None) => problem(span, Cause::UnclosedFrontmatter),
    };
    problems.push(fatal.fatal());
    None
}

pub(super) fn read_file(
    fs: &dyn FileSystem,
    settings: &Settings,
    dir: &Path,
    file: File,
    index: &Index,
) -> Result<File, Problem> {
    let path = dir.join(&file.path);
    let name = path::split(&file.path).1;
    if is_secret_name(name) {
        return Err(Problem::at(&path, Cause::Secret));
    }
    let is_markdown =
        path::is_markdown(name) && file.size <= settings.limits.of(Size::SkillMd).as_u64();
    let length = if is_markdown { file.size } else { file.size.min(HEAD_BYTES) };
    let bytes = fs.read(&path, length).map_err(|error| Problem::unreadable(fs, &path, error))?;
    if is_private_key(name, &bytes[..bytes.len().min(HEAD_BYTES as usize)]) {
        return Err(Problem::at(&path, Cause::Secret));
    }
    let is_executable = file.is_executable || has_shebang(&bytes);
    let mut size = file.size;
    let contents = if is_markdown {
        let source = Source::decode(path, &bytes).stamped(&settings.vars);
        size = source.bytes().len() as u64;
        let fence = source.text.starts_with("---").then(|| Fence::find(&source.text).ok());
        let document = Document::read(Arc::new(source), fence.flatten(), &file.path, index);
        Contents::Markdown(Box::new(Document { is_linked: file.link_target.is_some(), ..document }))
    } else {
        Contents::Head(bytes)
    };
    Ok(File { size, is_executable, contents, ..file })
}
