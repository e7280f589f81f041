//! What is to be done in one folder.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::contents::WantedFile;
use crate::digest::Digest;
use crate::record::Record;

/// When the caller must store each [`Change::record_at`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// Files are about to change.
    Starting,
    /// They have changed, if any had to.
    Finished,
}

/// The writes and removals that bring one folder up to date.
#[derive(Debug)]
pub struct Change<'a> {
    pub(crate) folder: PathBuf,
    pub(crate) operations: Vec<Operation<'a>>,
    pub(crate) before: Record,
    pub(crate) after: Record,
}

#[derive(Debug)]
pub(crate) struct Operation<'a> {
    pub path: String,
    pub action: FileAction<'a>,
}

/// What is done to one file. A digest is that of the file which the survey saw, and which must
/// still be there.
#[derive(Debug)]
pub(crate) enum FileAction<'a> {
    Remove(Digest),
    /// The user put a link in place of a file or a folder of ours, and has asked to undo that.
    RemoveLink,
    Create(&'a WantedFile<'a>),
    Replace {
        old: Digest,
        new: &'a WantedFile<'a>,
        mode: Mode,
    },
    SetMode(Mode),
}

/// What becomes of a file's execute bits. The rest of its mode always stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Same,
    Executable,
    NotExecutable,
}

impl Change<'_> {
    /// Whether every file is already as it should be.
    pub fn is_empty(&self) -> bool {
        self.operations.is_empty()
    }

    /// Whether no finished change has left a file of ours in the folder.
    pub fn is_first(&self) -> bool {
        self.before.files.is_empty()
    }

    /// The paths that it writes or removes.
    pub fn paths(&self) -> BTreeSet<&str> {
        self.operations.iter().map(|operation| operation.path.as_str()).collect()
    }

    /// The record to store when the job has come to `progress`.
    pub fn record_at(&self, progress: Progress) -> Record {
        if progress == Progress::Finished {
            return self.after.clone();
        }
        let mut record = self.before.clone();
        if !self.is_empty() && !record.pending.contains(&self.after.files) {
            record.pending.push(self.after.files.clone());
        }
        record
    }

    /// The folders inside this one that had files of ours, and are to have none. The deepest are first.
    pub(crate) fn vacated_folders(&self) -> Vec<&str> {
        let before = self.before.folders();
        let after = self.after.folders();
        before.into_iter().rev().filter(|folder| !after.contains(folder)).collect()
    }
}
