//! Plans fixes in memory: apply them, check again, and repeat until none is left.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io;
use std::path::PathBuf;

use super::apply::{FileChange, apply};
use crate::diagnostic::{Change, Diagnostic, Safety};
use crate::fs::{FileSystem, Overlay};

/// One fix can uncover another, as re-encoding does. Real chains are three or four long.
const MAX_ROUNDS: usize = 64;

/// Every change that the fixes make.
#[derive(Debug, Default)]
pub struct Plan {
    /// The files that change.
    pub files: BTreeMap<PathBuf, FileChange>,
}

impl Plan {
    /// Plans the fixes up to `safety` for what `check` finds in the file system that it is given.
    pub fn new(
        fs: &dyn FileSystem,
        safety: Safety,
        check: impl Fn(&dyn FileSystem) -> Vec<Diagnostic>,
    ) -> io::Result<Self> {
        let mut overlay = Overlay::new(fs);
        let mut files = BTreeMap::new();
        for _ in 0..MAX_ROUNDS {
            let mut by_file = BTreeMap::<PathBuf, Vec<Change>>::new();
            for Diagnostic { location, fix, .. } in check(&overlay) {
                match fix.filter(|fix| fix.safety <= safety).map(|fix| fix.change) {
                    Some(Change::Create { path, text }) => {
                        files.insert(
                            path,
                            FileChange { after: text.into(), fixed: 1, ..FileChange::default() },
                        );
                    }
                    Some(change) => by_file.entry(location.path().into()).or_default().push(change),
                    None => {}
                }
            }
            let mut is_settled = true;
            for (path, changes) in by_file {
                let file = match files.entry(path.clone()) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(FileChange::of(fs.read_all(&path)?.into())),
                };
                if apply(file, &changes) {
                    overlay.edit(path, file.after.clone());
                    is_settled = false;
                }
            }
            if is_settled {
                break;
            }
        }
        files.retain(|_, file| file.fixed > 0);
        Ok(Self { files })
    }
}
