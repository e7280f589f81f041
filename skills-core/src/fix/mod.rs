//! Mends what can be mended by machine.
//!
//! A [`Plan`] is made in memory: apply the fixes, check again, and repeat until none is left.

mod apply;
mod verify;

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::report::Options;

/// One fix can uncover another, as re-encoding does. Real chains are three or four long.
const MAX_ROUNDS: usize = 64;

/// Whether a fix keeps what the author meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Safety {
    /// It does.
    Safe,
    /// It is a guess, or changes something that others may rely on.
    Unsafe,
}

/// A change that mends a finding.
#[derive(Clone, Debug)]
pub struct Fix {
    /// Whether it needs `--unsafe-fixes`.
    pub safety: Safety,
    /// What it does.
    pub change: Change,
}

/// What a fix does to the file of its finding.
#[derive(Clone, Debug)]
pub enum Change {
    /// Edits the frontmatter. Only the values of `keys` may read differently afterwards.
    Fields {
        /// The edit.
        edit: Edit,
        /// The keys that it is about.
        keys: Vec<String>,
    },
    /// Edits text outside the frontmatter. The edits are in order.
    Body(Vec<Edit>),
    /// Saves the same characters as plain UTF-8.
    ToUtf8,
    /// Reads the bytes as Windows-1252, and saves them as UTF-8.
    FromWindows1252,
    /// Gives the file this name.
    Rename(&'static str),
    /// Writes a new file, never over an existing one.
    Create {
        /// The file.
        path: PathBuf,
        /// Its text.
        text: String,
    },
}

impl Change {
    pub(crate) fn fields(edit: Edit, keys: &[&str]) -> Self {
        Self::Fields { edit, keys: keys.iter().map(|&key| key.into()).collect() }
    }
}

/// A replacement in a file's text as it is read: decoded, with LF line ends.
#[derive(Clone, Debug)]
pub struct Edit {
    span: Range<usize>,
    text: String,
}

impl Edit {
    pub(crate) fn new(span: Range<usize>, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }
}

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
                        plan.files.insert(path, FileChange { after: text.into(), fixed: 1, ..FileChange::default() });
                    }
                    Some(change) => by_file.entry(options.base.join(path)).or_default().push(change),
                    None => {}
                }
            }
            let mut needs_another_round = false;
            for (path, changes) in by_file {
                let mut file = match plan.files.remove(&path) {
                    Some(file) => file,
                    None => {
                        let bytes = read(&path)?;
                        FileChange { before: Some(bytes.clone()), after: bytes, ..FileChange::default() }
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
