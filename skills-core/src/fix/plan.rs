//! Plans fixes in memory: apply them, check again, and repeat until none is left.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use super::{Change, Safety, apply};
use crate::diagnostic::Diagnostic;
use crate::report::Options;

/// One fix can uncover another, as re-encoding does. Real chains are three or four long.
const MAX_ROUNDS: usize = 64;

/// What is to become of one file.
#[derive(Clone, Debug, Default)]
pub struct FileChange {
    /// Its bytes now, or `None` if it is to be created.
    pub before: Option<Vec<u8>>,
    /// Its bytes afterwards.
    pub after: Vec<u8>,
    /// Its new name, in the same folder.
    pub rename: Option<&'static str>,
    /// How many findings this mends.
    pub fixed: usize,
}

/// Every change that the fixes make.
#[derive(Debug, Default)]
pub struct Plan {
    /// The files that change.
    pub files: BTreeMap<PathBuf, FileChange>,
}

impl Plan {
    /// Plans the fixes up to `safety` for what `check` finds, reading each file once with `read`.
    /// `check` must honour [`Options::overlay`].
    pub fn new(
        options: &Options,
        safety: Safety,
        check: impl Fn(&Options) -> Vec<Diagnostic>,
        read: impl Fn(&Path) -> io::Result<Vec<u8>>,
    ) -> io::Result<Self> {
        let mut options = options.clone();
        let mut plan = Self::default();
        for _ in 0..MAX_ROUNDS {
            let mut by_file = BTreeMap::<PathBuf, Vec<Change>>::new();
            for Diagnostic { path, fix, .. } in check(&options) {
                match fix.filter(|fix| fix.safety <= safety).map(|fix| fix.change) {
                    Some(Change::Create { path, text }) => {
                        plan.files.insert(
                            path,
                            FileChange { after: text.into(), fixed: 1, ..FileChange::default() },
                        );
                    }
                    Some(change) => {
                        by_file.entry(options.base.join(path)).or_default().push(change)
                    }
                    None => {}
                }
            }
            let mut needs_another_round = false;
            for (path, changes) in by_file {
                let mut file = match plan.files.remove(&path) {
                    Some(file) => file,
                    None => {
                        let bytes = read(&path)?;
                        FileChange {
                            before: Some(bytes.clone()),
                            after: bytes,
                            ..FileChange::default()
                        }
                    }
                };
                if apply::apply(&mut file, &changes) {
                    options.overlay.insert(path.clone(), file.after.clone());
                    needs_another_round = true;
                }
                if file.fixed > 0 {
                    plan.files.insert(path, file);
                }
            }
            if !needs_another_round {
                break;
            }
        }
        Ok(plan)
    }
}
