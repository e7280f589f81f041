//! Reads one skill.

use std::sync::Arc;

use skills_core::delimiters::{DelimiterError, Delimiters};
use skills_core::path;
use skills_core::spec::{SKILL_MD, has_shebang};

use super::document::SkillDocument;
use super::fields::Fields;
use super::index::PathIndex;
use super::policy::{self, Policy};
use super::skill::{LoadedContents, LoadedFile, LoadedSkill};
use crate::config::{Settings, Size};
use crate::diagnostic::Location;
use crate::fs::{Bytes, FileSystem};
use crate::load::find::discover::FoundSkill;
use crate::load::left_out::{LeftOut, LeftOutReason};
use crate::load::problem::{Cause, Problem};
use crate::load::ship::checkout::{MAX_LINK_BYTES, link_stub};
use crate::load::ship::list::{FileListing, ListedFile, OutsideLinks, list};
use crate::load::ship::secrets::has_secret_contents;
use crate::load::ship::shipping::Shipping;
use crate::text_file::TextFile;

/// How much is read of a file that is not Markdown: enough for a key after its certificates.
const HEAD_BYTES: u64 = 16 * 1024;

pub(crate) fn load(
    fs: &dyn FileSystem,
    settings: &Settings,
    found: &FoundSkill,
    outside_links: OutsideLinks,
) -> LoadedSkill {
    let place = &found.place;
    let shipping = Shipping::new(fs, settings, &found.source.facts, place);
    let FileListing { skill_md_size, files, left_out, problems } =
        list(fs, settings, &found.entries, &shipping, outside_links);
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

    skill.index = PathIndex::new(files.iter().map(|file| file.path.clone()).collect());
    for file in files {
        add_resource(fs, settings, &shipping, &mut skill, file);
    }
    let policy_file = skill.files.iter().find(|file| file.path == policy::PATH);
    skill.policy = policy_file.and_then(|file| Policy::read(&place.dir, file.head()));
    add_body_and_fields(fs, settings, &mut skill, &skill_md);
    skill.find_mentions_of_left_out();
    LoadedSkill { skill_md: Some(skill_md), ..skill }
}

/// Reads as much of `file` as the rules need, and adds it to `skill` unless it has a secret in it.
pub(crate) fn add_resource(
    fs: &dyn FileSystem,
    settings: &Settings,
    shipping: &Shipping,
    skill: &mut LoadedSkill,
    file: ListedFile,
) {
    let size = file.metadata.size;
    let path = skill.place.dir.join(&file.path);
    let is_markdown =
        path::is_markdown(&file.path) && size <= settings.limits.of(Size::SkillMd).as_u64();
    let mut read = fs.read(&path, if is_markdown { size } else { size.min(HEAD_BYTES) });
    if read.as_ref().is_ok_and(|head| has_shebang(head) && (head.len() as u64) < size) {
        read = fs.read(&path, size);
    }
    let bytes = match read {
        Ok(bytes) => bytes,
        Err(error) => return skill.problems.push(Problem::unreadable(fs, &path, error)),
    };

    let head = &bytes[..bytes.len().min(HEAD_BYTES as usize)];
    let real_name = file.link_target.as_deref().and_then(|target| target.file_name()?.to_str());
    let is_secret = |name| has_secret_contents(name, head);
    if (is_secret(path::split(&file.path).1) || real_name.is_some_and(is_secret))
        && !shipping.is_named_exactly(&path)
    {
        return skill.left_out.push(LeftOut { path: file.path, ..LeftOutReason::Secret.into() });
    }
    if size <= MAX_LINK_BYTES {
        skill.problems.extend(link_stub(fs, &path, &bytes));
    }

    let is_executable = file.metadata.is_executable || has_shebang(&bytes);
    let (size, contents) = if is_markdown {
        let decoded = TextFile::decode(path, &bytes).with_vars_filled(&settings.vars);
        let size = decoded.bytes().len() as u64;
        let delimiters = if decoded.text.starts_with("---") {
            Delimiters::find(&decoded.text).ok()
        } else {
            None
        };
        let mut document =
            SkillDocument::read(Arc::new(decoded), delimiters, &file.path, &skill.index);
        document.is_linked = file.link_target.is_some();
        (size, LoadedContents::Markdown(Box::new(document)))
    } else if let Some(script) = script_with_line_feeds(&bytes) {
        (script.len() as u64, LoadedContents::Converted(script))
    } else {
        (size, LoadedContents::Head(bytes))
    };
    skill.files.push(LoadedFile {
        path: file.path,
        size,
        is_executable,
        link_target: file.link_target,
        contents,
    });
}

/// A script with CRLF, as it is with LF, which Unix needs to start it. One with a NUL carries an
/// archive, and git never converts it either.
fn script_with_line_feeds(bytes: &[u8]) -> Option<Bytes> {
    if !has_shebang(bytes) || !bytes.contains(&b'\r') || bytes.contains(&0) {
        return None;
    }
    let mut script = Vec::with_capacity(bytes.len());
    for &byte in bytes {
        while byte == b'\n' && script.last() == Some(&b'\r') {
            script.pop();
        }
        script.push(byte);
    }
    (script.len() < bytes.len()).then(|| script.into())
}

fn add_body_and_fields(
    fs: &dyn FileSystem,
    settings: &Settings,
    skill: &mut LoadedSkill,
    skill_md: &Arc<TextFile>,
) {
    let Some(delimiters) = find_delimiters(skill_md, &mut skill.problems) else { return };
    let mut body =
        SkillDocument::read(skill_md.clone(), Some(delimiters.clone()), SKILL_MD, &skill.index);
    body.is_linked = fs.link_text(&skill.place.skill_md).is_some();
    skill.body = Some(body);
    match Fields::read(skill_md, delimiters, &skill.place, &settings.limits) {
        Ok(fields) => skill.fields = Some(fields),
        Err(problem) => skill.problems.push(problem),
    }
}

/// The frontmatter's `---` lines, if the file can be read. What is wrong goes into `problems`.
fn find_delimiters(skill_md: &Arc<TextFile>, problems: &mut Vec<Problem>) -> Option<Delimiters> {
    let problem = |span, cause| Problem::new(Location::span(skill_md, span), cause);
    let delimiters = Delimiters::find(&skill_md.text);
    if let Some(damage) = skill_md.damage.clone() {
        // Stray bytes leave the rest readable, unless a NUL shows that it is all something else.
        let is_readable = delimiters.is_ok() && &skill_md.text[damage.clone()] != "\0";
        if !is_readable {
            problems.push(problem(damage, Cause::Undecodable).fatal());
            return None;
        }
        problems.push(problem(damage, Cause::Undecodable));
    }
    let (span, cause) = match delimiters {
        Ok(delimiters) => return Some(delimiters),
        Err(DelimiterError::Absent) => (0..skill_md.text.len(), Cause::NoFrontmatter),
        Err(DelimiterError::Unclosed(span)) => (span, Cause::UnclosedFrontmatter),
    };
    problems.push(problem(span, cause).fatal());
    None
}
