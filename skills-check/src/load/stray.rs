//! Looks at the files that are in no skill, for those that were meant to be one.

use std::path::Path;

use skills_core::path::is_markdown;

use super::checkout::{MAX_LINK_BYTES, link_stub};
use super::problem::{Cause, Problem};
use crate::fs::{FileSystem, Kind};
use crate::source::Source;
use crate::syntax::fence::{Fence, FenceError};

/// How much of a file is searched for a frontmatter.
const PEEK_BYTES: u64 = 64 * 1024;
/// Clients keep other things with a name and a description in these folders, and in `*.agent.md` and the like.
const OTHER_KINDS: [&str; 7] =
    ["agent", "command", "prompt", "rule", "instruction", "chatmode", "output-style"];

pub(super) fn opens_with_frontmatter(fs: &dyn FileSystem, path: &Path) -> bool {
    peek(fs, path).is_some_and(|head| !matches!(Fence::find(&head.text), Err(FenceError::Absent)))
}

/// The problem with the file at `path`, which is `below_top` in its source and in no skill.
pub(super) fn inspect(fs: &dyn FileSystem, path: &Path, below_top: &str) -> Option<Problem> {
    let name = path.file_name()?.to_str()?.to_lowercase();
    let is_like_skill_md = name.starts_with("skill");
    if !is_markdown(&name) && !is_like_skill_md && fs.metadata(path).ok()?.size > MAX_LINK_BYTES {
        return None;
    }
    let head = peek(fs, path)?;
    let Ok(fence) = Fence::find(&head.text) else { return link_stub(fs, path, head.bytes()) };
    let has = |key| head.text[fence.yaml.clone()].lines().any(|line| line.starts_with(key));
    let (folders, _) = below_top.rsplit_once('/').unwrap_or_default();
    let mut marks = folders.split('/').chain(name.split('.').skip(1));
    let is_other = marks.any(|mark| OTHER_KINDS.contains(&mark.strip_suffix('s').unwrap_or(mark)));
    let is_like_folder = name.strip_suffix(".md") == folders.rsplit('/').next();
    let is_named =
        if is_other { has("name:") && is_like_folder } else { has("name:") || is_like_folder };
    let is_skill = has("description:") && (is_like_skill_md || (is_named && is_markdown(&name)));
    is_skill.then(|| Problem::at(path, Cause::StraySkill))
}

fn peek(fs: &dyn FileSystem, path: &Path) -> Option<Source> {
    let file = fs.metadata(path).ok().filter(|found| found.kind == Kind::File)?;
    Some(Source::decode(path, &fs.read(path, file.size.min(PEEK_BYTES)).ok()?))
}
