//! Recognises what git leaves in place of a link or a submodule.

use std::path::Path;

use super::ignore::submodules;
use crate::fs::FileSystem;
use crate::load::problem::{Cause, Problem};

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

/// The problem with the empty folder `dir`, if git has a submodule there.
pub(crate) fn empty_submodule(fs: &dyn FileSystem, dir: &Path) -> Option<Problem> {
    let real = fs.resolve(dir).ok()?;
    for top in real.ancestors() {
        if submodules(fs, top).contains(&real) {
            return Some(Problem::at(dir, Cause::EmptySubmodule));
        }
    }
    None
}
