//! Recognises what git leaves in place of a link or a submodule.

use std::path::Path;

use skills_core::path;

use super::problem::{Cause, Problem};
use crate::fs::FileSystem;

/// A file with more bytes is not the text of a link.
pub(super) const MAX_LINK_BYTES: u64 = 300;

/// The problem with the file at `path`, if `contents` are those of a link that was checked out as text.
pub(super) fn link_stub(fs: &dyn FileSystem, path: &Path, contents: &[u8]) -> Option<Problem> {
    let is_one_line =
        (1..=MAX_LINK_BYTES).contains(&(contents.len() as u64)) && !contents.contains(&b'\n');
    let target = str::from_utf8(contents)
        .ok()
        .filter(|text| is_one_line && text.contains(char::is_alphanumeric))?;
    let leads_somewhere = path
        .parent()
        .map(|dir| dir.join(target))
        .is_some_and(|to| to != path && fs.metadata(&to).is_ok());
    (leads_somewhere || (target.starts_with("../") && !target.contains(' ')))
        .then(|| Problem::at(path, Cause::LinkStub { target: target.into() }))
}

/// The problem with the empty folder `dir`, if git has a submodule there.
pub(super) fn empty_submodule(fs: &dyn FileSystem, dir: &Path) -> Option<Problem> {
    let real = fs.resolve(dir).ok()?;
    let (top, modules) = real
        .ancestors()
        .find_map(|top| Some((top, fs.read_all(&top.join(".gitmodules")).ok()?)))?;
    let (own, modules) = (path::between(top, &real), String::from_utf8_lossy(&modules));
    let mut settings = modules.lines().filter_map(|line| line.split_once('='));
    settings
        .any(|(key, value)| key.trim() == "path" && value.trim().trim_matches('"') == own)
        .then(|| Problem::at(dir, Cause::EmptySubmodule))
}
