//! Reads one skill.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use skills_core::path;
use skills_core::spec::{SKILL_MD, has_shebang};

use super::checkout::{MAX_LINK_BYTES, link_stub};
use super::discover::Located;
use super::document::Document;
use super::fields::Fields;
use super::left_out::{LeftOut, LeftOutReason};
use super::list::{Listing, OutsideLinks, list};
use super::named::Named;
use super::policy::{self, Policy};
use super::problem::{Cause, Problem};
use super::references::Index;
use super::secrets::has_secret_contents;
use super::skill::{Contents, LoadedFile, LoadedSkill};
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
    located: &Located,
    outside_links: OutsideLinks,
) -> LoadedSkill {
    let Listing { skill_md, files, left_out, problems } =
        list_with_named(fs, settings, located, outside_links);
    let place = &located.place;
    let mut skill = LoadedSkill { left_out, ..LoadedSkill::unread(place.clone(), problems) };
    let source = match skill_md.map(|size| fs.read(&place.skill_md, size)) {
        Some(Ok(bytes)) => {
            Arc::new(TextFile::decode(&place.skill_md, &bytes).with_vars_filled(&settings.vars))
        }
        Some(Err(error)) => {
            skill.problems.push(Problem::unreadable(fs, &place.skill_md, error).fatal());
            return skill;
        }
        None => return skill,
    };

    let index = Index::new(files.iter().map(|file| file.path.clone()).collect());
    for file in files {
        add(fs, settings, &index, &mut skill, file);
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
    skill.find_mentions_of_left_out();
    LoadedSkill { skill_md: Some(source), ..skill }
}

/// Lists the skill, and again if its text names a hidden file or a backup, which then ships.
fn list_with_named(
    fs: &dyn FileSystem,
    settings: &Settings,
    located: &Located,
    outside_links: OutsideLinks,
) -> Listing {
    let mut named = Named::default();
    let mut read = HashSet::new();
    loop {
        let listing = list(fs, settings, located, outside_links, &named);
        let may_be_named = |left_out: &LeftOut| {
            matches!(left_out.reason, LeftOutReason::Hidden | LeftOutReason::Backup)
        };
        let Some(size) = listing.skill_md.filter(|_| listing.left_out.iter().any(may_be_named))
        else {
            return listing;
        };
        let pages = listing.files.iter().filter(|file| is_page(settings, file));
        let pages = pages.map(|file| (located.place.dir.join(&file.path), file.size));
        let count = read.len();
        for (path, size) in pages.chain([(located.place.skill_md.clone(), size)]) {
            if read.insert(path.clone()) {
                named
                    .read(&TextFile::decode(&path, &fs.read(&path, size).unwrap_or_default()).text);
            }
        }
        if read.len() == count {
            return listing;
        }
    }
}

/// Whether `file` is read as Markdown.
fn is_page(settings: &Settings, file: &LoadedFile) -> bool {
    path::is_markdown(&file.path) && file.size <= settings.limits.of(Size::SkillMd).as_u64()
}

fn add(
    fs: &dyn FileSystem,
    settings: &Settings,
    index: &Index,
    to: &mut LoadedSkill,
    file: LoadedFile,
) {
    let path = file.path.clone();
    match read_file(fs, settings, &to.place.dir, file, index) {
        Ok(file) => {
            if let Some(bytes) = file.bytes().filter(|_| file.size <= MAX_LINK_BYTES) {
                to.problems.extend(link_stub(fs, &to.place.dir.join(&file.path), bytes));
            }
            to.files.push(file);
        }
        Err(problem) => {
            if let Cause::Secret = problem.cause {
                to.left_out.push(LeftOut {
                    path,
                    reason: LeftOutReason::Secret,
                    is_for_target: false,
                });
            }
            to.problems.push(problem);
        }
    }
}

fn find_fence(source: &Arc<TextFile>, problems: &mut Vec<Problem>) -> Option<Fence> {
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
    file: LoadedFile,
    index: &Index,
) -> Result<LoadedFile, Problem> {
    let path = dir.join(&file.path);
    let is_markdown = is_page(settings, &file);
    let length = if is_markdown { file.size } else { file.size.min(HEAD_BYTES) };
    let bytes = fs.read(&path, length).map_err(|error| Problem::unreadable(fs, &path, error))?;
    let head = &bytes[..bytes.len().min(HEAD_BYTES as usize)];
    let real_name = file.link_target.as_deref().and_then(|target| target.file_name()?.to_str());
    let is_secret = |name| has_secret_contents(name, head);
    if is_secret(path::split(&file.path).1) || real_name.is_some_and(is_secret) {
        return Err(Problem::at(&path, Cause::Secret));
    }
    let is_executable = file.is_executable || has_shebang(&bytes);
    let mut size = file.size;
    let contents = if is_markdown {
        let source = TextFile::decode(path, &bytes).with_vars_filled(&settings.vars);
        size = source.bytes().len() as u64;
        let fence = source.text.starts_with("---").then(|| Fence::find(&source.text).ok());
        let document = Document::read(Arc::new(source), fence.flatten(), &file.path, index);
        Contents::Markdown(Box::new(Document { is_linked: file.link_target.is_some(), ..document }))
    } else {
        Contents::Head(bytes)
    };
    Ok(LoadedFile { size, is_executable, contents, ..file })
}
