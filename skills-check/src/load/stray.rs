//! Looks at the files that are in no skill, for those that were meant to be one.

use std::collections::HashSet;
use std::path::Path;

use skills_core::name;
use skills_core::path::is_markdown;

use super::checkout::{MAX_LINK_BYTES, link_stub};
use super::problem::{Cause, Problem};
use crate::fs::{EntryKind, FileSystem};
use crate::syntax::fence::{Fence, FenceError};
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

pub(super) fn opens_with_frontmatter(fs: &dyn FileSystem, path: &Path) -> bool {
    peek(fs, path).is_some_and(|head| !matches!(Fence::find(&head.text), Err(FenceError::Absent)))
}

/// The problem with the file at `path`, which is `below_top` in its source and in no skill.
pub(super) fn inspect(fs: &dyn FileSystem, path: &Path, below_top: &str) -> Option<Problem> {
    let written = path.file_name()?.to_str()?;
    let name = written.to_lowercase();
    // `skill-ideas.md` is a page about skills.
    let is_like_skill_md = written.starts_with("SKILL")
        || name.strip_prefix("skill").is_some_and(|rest| !rest.contains(['-', '_']));
    if !is_markdown(&name) && !is_like_skill_md && fs.metadata(path).ok()?.size > MAX_LINK_BYTES {
        return None;
    }
    let head = peek(fs, path)?;
    let Ok(fence) = Fence::find(&head.text) else { return link_stub(fs, path, head.bytes()) };
    let value = |key| {
        let line = head.text[fence.yaml.clone()].lines().find_map(|line| line.strip_prefix(key));
        line.map(|value| value.trim_matches([' ', '"', '\'']))
    };
    value("description:")?;
    let (folders, _) = below_top.rsplit_once('/').unwrap_or_default();
    let (stem, folder) = (name.split('.').next(), folders.rsplit('/').next());
    let mut marks = folders.split('/').chain(name.split('.').skip(1));
    let is_other = marks.any(|mark| OTHER_KINDS.contains(&mark.strip_suffix('s').unwrap_or(mark)));
    let own_name = value("name:");
    let levels = if is_like_skill_md {
        usize::MAX
    } else if !is_markdown(&name) || (is_other && (own_name.is_none() || stem != folder)) {
        return None;
    } else if stem == folder || (own_name.is_some() && [stem, folder].contains(&own_name)) {
        2
    } else {
        own_name.map(|_| 1)?
    };
    Some(Problem::at(path, Cause::StraySkill { levels }))
}

/// Whether `problem` is about something that could be a skill where it is. `homes` are the sources,
/// and the folders in which skills were found.
pub(super) fn is_where_skills_are(problem: &Problem, homes: &HashSet<&Path>) -> bool {
    let path = problem.location.path();
    let levels = match problem.cause {
        Cause::StraySkill { levels } => levels,
        Cause::DanglingLink { .. } if !problem.is_fatal => {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_file = path.extension().is_some()
                || matches!(&*name, "license" | "licence" | "readme")
                || !name.contains(|c: char| !c.is_uppercase() && c != '-');
            match name::fault(&name) {
                _ if is_file => 0,
                Some(_) => 1,
                None => 2,
            }
        }
        _ => return true,
    };
    path.ancestors().skip(1).take(levels).any(|folder| homes.contains(folder))
}

fn peek(fs: &dyn FileSystem, path: &Path) -> Option<TextFile> {
    let file = fs.metadata(path).ok().filter(|found| found.kind == EntryKind::File)?;
    Some(TextFile::decode(path, &fs.peek(path, file.size.min(PEEK_BYTES)).ok()?))
}
