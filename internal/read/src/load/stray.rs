//! Recognises what was meant to be a skill or a part of one, and is not: a `SKILL.md` under another
//! name, and a link that git checked out as text.

use std::collections::HashSet;
use std::path::Path;

use skills_core::delimiters::{DelimiterError, Delimiters};
use skills_core::name;
use skills_core::path::is_markdown;

use super::problem::{Cause, Problem, Reach};
use crate::fs::{EntryKind, FileSystem};
use crate::text_file::TextFile;

/// How much of a file is searched for a frontmatter.
const PEEK_BYTES: u64 = 64 * 1024;
/// Clients keep other things with a name and a description in these folders, and in `*.agent.md` and the like.
const OTHER_KINDS: [&str; 9] = [
    "agent",
    "command",
    "prompt",
    "rule",
    "instruction",
    "chatmode",
    "output-style",
    "template",
    "workflow",
];

pub(crate) fn opens_with_frontmatter(fs: &dyn FileSystem, path: &Path) -> bool {
    peek(fs, path)
        .is_some_and(|head| !matches!(Delimiters::find(&head.text), Err(DelimiterError::Absent)))
}

/// The problem with the file at `path`, which is `below_top` in its source and in no skill.
pub(crate) fn inspect(fs: &dyn FileSystem, path: &Path, below_top: &str) -> Option<Problem> {
    let name = path.file_name()?.to_str()?;
    let may_be_skill = is_markdown(&name.to_lowercase()) || is_like_skill_md(name);
    if !may_be_skill && fs.metadata(path).ok()?.size > MAX_LINK_BYTES {
        return None;
    }
    let head = peek(fs, path)?;
    let Ok(delimiters) = Delimiters::find(&head.text) else {
        return link_stub(fs, path, head.bytes());
    };
    let yaml = &head.text[delimiters.yaml];
    if !may_be_skill || value_after(yaml, "description:").is_none() {
        return None;
    }
    let reach = if is_like_skill_md(name) {
        Reach::Anywhere
    } else {
        let (folders, _) = below_top.rsplit_once('/').unwrap_or_default();
        reach_of_markdown(folders, &name.to_lowercase(), value_after(yaml, "name:"))?
    };
    Some(Problem::at(path, Cause::StraySkill { reach }))
}

fn is_like_skill_md(name: &str) -> bool {
    // `skill-ideas.md` and `SKILL_TEMPLATE.md` are pages about skills.
    name.to_lowercase().strip_prefix("skill").is_some_and(|rest| !rest.contains(['-', '_']))
}

/// The rest of the first line of `yaml` that starts with `key`, without quotes.
fn value_after<'a>(yaml: &'a str, key: &str) -> Option<&'a str> {
    let value = yaml.lines().find_map(|line| line.strip_prefix(key))?;
    Some(value.trim_matches([' ', '"', '\'']))
}

/// Where a Markdown file with a description would be meant as a skill. `None` if it is something
/// else. `stated_name` is the `name` in its frontmatter.
fn reach_of_markdown(folders: &str, file_name: &str, stated_name: Option<&str>) -> Option<Reach> {
    let stem = file_name.split('.').next();
    let folder = folders.rsplit('/').next();
    let is_named_after_folder = stem == folder;
    if is_marked_as_other_kind(folders, file_name) {
        // Both signs are needed to outweigh a place such as `commands/`.
        let has_both_signs = is_named_after_folder && stated_name.is_some();
        return if has_both_signs { Some(Reach::OneFolderDown) } else { None };
    }
    if is_named_after_folder || stated_name == stem || stated_name == folder {
        Some(Reach::OneFolderDown)
    } else if stated_name.is_some() {
        Some(Reach::BesideSkills)
    } else {
        None
    }
}

fn is_marked_as_other_kind(folders: &str, file_name: &str) -> bool {
    let mut marks = folders.split('/').chain(file_name.split('.').skip(1));
    marks.any(|mark| OTHER_KINDS.contains(&mark.strip_suffix('s').unwrap_or(mark)))
}

/// Whether `problem` is about something that could be a skill where it is. `homes` are the sources,
/// and the folders in which skills were found.
pub(crate) fn is_where_skills_are(problem: &Problem, homes: &HashSet<&Path>) -> bool {
    let path = problem.location.path();
    let reach = match problem.cause {
        Cause::StraySkill { reach } => reach,
        Cause::DanglingLink { .. } if problem.is_fatal => return true,
        Cause::DanglingLink { .. } if is_named_like_file(path) => return false,
        Cause::DanglingLink { .. } => reach_of_dangling_link(path),
        _ => return true,
    };
    let levels = match reach {
        Reach::BesideSkills => 1,
        Reach::OneFolderDown => 2,
        Reach::Anywhere => usize::MAX,
    };
    path.ancestors().skip(1).take(levels).any(|folder| homes.contains(folder))
}

fn is_named_like_file(link: &Path) -> bool {
    let name = link.file_name().unwrap_or_default().to_string_lossy();
    link.extension().is_some()
        || matches!(&*name, "license" | "licence" | "readme")
        || name.chars().all(|c| c.is_uppercase() || c == '-')
}

/// Where `link` would be meant to lead to a skill.
fn reach_of_dangling_link(link: &Path) -> Reach {
    let name = link.file_name().unwrap_or_default().to_string_lossy();
    let is_valid_skill_name = name::fault(&name).is_none();
    if is_valid_skill_name { Reach::OneFolderDown } else { Reach::BesideSkills }
}

fn peek(fs: &dyn FileSystem, path: &Path) -> Option<TextFile> {
    let file = fs.metadata(path).ok().filter(|found| found.kind == EntryKind::File)?;
    Some(TextFile::decode(path, &fs.read(path, file.size.min(PEEK_BYTES)).ok()?))
}

/// A file with more bytes is not the text of a link.
pub(crate) const MAX_LINK_BYTES: u64 = 300;

/// The problem with the file at `path`, if `contents` are those of a link that was checked out as text.
pub(crate) fn link_stub(fs: &dyn FileSystem, path: &Path, contents: &[u8]) -> Option<Problem> {
    if contents.len() as u64 > MAX_LINK_BYTES || contents.contains(&b'\n') {
        return None;
    }
    let target = str::from_utf8(contents).ok()?;
    if !target.contains(char::is_alphanumeric) {
        return None;
    }
    let leads_somewhere = path.parent().is_some_and(|dir| {
        let destination = dir.join(target);
        destination != path && fs.metadata(&destination).is_ok()
    });
    let looks_like_path = target.starts_with("../") && !target.contains(' ');
    (leads_somewhere || looks_like_path)
        .then(|| Problem::at(path, Cause::LinkStub { target: target.into() }))
}
