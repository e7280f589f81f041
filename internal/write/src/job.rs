//! A change to one folder, and the job that carries out changes in steps of which any can be the last.
//!
//! Every new file is first written in full under another name, so a full disk changes nothing.
//! The records then learn what is about to happen, each file takes its place by a rename, and the
//! records learn that it has happened.

use std::collections::{BTreeSet, VecDeque};
use std::fs::Permissions;
use std::io;
use std::path::{Path, PathBuf};

use fs_err as fs;
use skills_core::path;
use skills_core::spec::SKILL_MD;

use crate::contents::{Digest, WantedFile};
use crate::lock::Lock;
use crate::paths::{
    Existing, changed_error, existing, is_bytecode, names_in, nearest_folder, remove_file,
};
use crate::record::Record;
use crate::single::Partial;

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
}

/// Changes that are being carried out.
pub struct Job<'a> {
    lock: &'a Lock,
    steps: VecDeque<Step<'a>>,
    /// The files that are written and not yet in place, in the order of the steps that place them.
    written: VecDeque<Partial>,
}

impl<'a> Job<'a> {
    /// Puts the steps of `changes` in order. Their surveys must have been made under `lock`.
    pub fn new(lock: &'a Lock, changes: impl IntoIterator<Item = &'a Change<'a>>) -> Self {
        let changes: Vec<_> = changes.into_iter().collect();
        let file_steps: Vec<_> = changes.iter().flat_map(|change| file_steps(change)).collect();

        let mut steps = VecDeque::new();
        steps.extend(folders_to_clean(lock, &changes).into_iter().map(Step::RemovePartials));
        steps.extend(file_steps.iter().filter_map(write_needed_by));
        if changes.iter().any(|change| !change.is_empty()) {
            steps.push_back(Step::Store(Progress::Starting));
        }
        steps.extend(file_steps);
        steps.push_back(Step::Store(Progress::Finished));
        Self { lock, steps, written: VecDeque::new() }
    }

    /// Takes every step. `store` must write the records, each in one step.
    pub fn run(mut self, mut store: impl FnMut(Progress) -> io::Result<()>) -> io::Result<()> {
        while !self.is_finished() {
            self.step(&mut store)?;
        }
        Ok(())
    }

    /// Whether no step is left.
    pub fn is_finished(&self) -> bool {
        self.steps.is_empty()
    }

    /// Takes one step. Tests stop between two, as a kill would.
    pub fn step(&mut self, store: impl FnOnce(Progress) -> io::Result<()>) -> io::Result<()> {
        let Some(step) = self.steps.pop_front() else { return Ok(()) };
        match step {
            Step::RemovePartials(dir) => self.lock.clean(&dir),
            Step::WritePartial { folder, path, file } => {
                // In the skill's own folder if it has one, since a link may lead to another disk.
                let dir = nearest_folder(folder);
                self.written.push_back(Partial::write(&dir, file, &path::join(folder, path))?);
                Ok(())
            }
            Step::Store(progress) => store(progress),
            Step::Perform { folder, operation } => self.perform(folder, operation),
            Step::MakeFoldersAbove { folder, path } => make_folders_above(folder, path),
            Step::RemoveIfEmpty { folder, inner } => remove_if_empty(folder, inner),
        }
    }

    /// Compares with what the survey saw, and then acts.
    fn perform(&mut self, folder: &Path, Operation { path, action }: &Operation) -> io::Result<()> {
        let file = path::join(folder, path);
        let still_has = |old: &Digest| fs::read(&file).is_ok_and(|bytes| Digest::of(bytes) == *old);
        match (action, existing(folder, path)?) {
            (FileAction::Remove(old), Existing::File(_)) if still_has(old) => remove_file(&file),
            (FileAction::Remove(_), Existing::Nothing) => Ok(()),
            (FileAction::RemoveLink, Existing::Link(link)) if link == path => remove_file(&file),
            (FileAction::Create(_), Existing::Nothing) => self.next_written().create(&file),
            (FileAction::Replace { old, mode, .. }, Existing::File(found)) if still_has(old) => {
                let partial = self.next_written();
                partial.inherit(&found, with_mode(found.permissions(), *mode))?;
                partial.replace(&file)
            }
            (FileAction::SetMode(mode), Existing::File(found)) => {
                fs::set_permissions(&file, with_mode(found.permissions(), *mode))
            }
            _ => Err(changed_error(&file)),
        }
    }

    fn next_written(&mut self) -> Partial {
        self.written.pop_front().expect("a step has written each new file")
    }
}

/// Makes the folders above `path`, and never goes through a link below `folder`.
fn make_folders_above(folder: &Path, path: &str) -> io::Result<()> {
    let (above, _) = path::split(path);
    match existing(folder, path)? {
        Existing::Nothing => fs::create_dir_all(path::join(folder, above)),
        _ => Err(changed_error(&path::join(folder, path))),
    }
}

/// Removes a folder that has nothing left in it, or only the bytecode of our scripts.
fn remove_if_empty(folder: &Path, inner: &str) -> io::Result<()> {
    let is_real_folder = if inner.is_empty() {
        !folder.is_symlink()
    } else {
        matches!(existing(folder, inner)?, Existing::Folder)
    };
    if !is_real_folder {
        return Ok(());
    }
    let dir = if inner.is_empty() { folder.to_owned() } else { path::join(folder, inner) };
    if let [only] = &names_in(&dir)?[..]
        && is_bytecode(&dir.join(only))
    {
        fs::remove_dir_all(dir.join(only))?;
    }
    // It fails if anything is left, which is then the user's.
    let _ = fs::remove_dir(dir);
    Ok(())
}

#[cfg(unix)]
fn with_mode(permissions: Permissions, mode: Mode) -> Permissions {
    use std::os::unix::fs::PermissionsExt;
    let bits = permissions.mode();
    Permissions::from_mode(match mode {
        Mode::Same => bits,
        // For whoever may read it.
        Mode::Executable => bits | (bits & 0o444) >> 2,
        Mode::NotExecutable => bits & !0o111,
    })
}

#[cfg(not(unix))]
fn with_mode(permissions: Permissions, _: Mode) -> Permissions {
    permissions
}

/// Each `folder` is that of a change, and each `path` or `inner` is relative to it.
enum Step<'a> {
    /// Removes the half-written files that a killed run left in this folder.
    RemovePartials(PathBuf),
    /// Writes a file under another name. A later `Perform` puts it in place.
    WritePartial {
        folder: &'a Path,
        path: &'a str,
        file: &'a WantedFile<'a>,
    },
    Store(Progress),
    Perform {
        folder: &'a Path,
        operation: &'a Operation<'a>,
    },
    MakeFoldersAbove {
        folder: &'a Path,
        path: &'a str,
    },
    /// An empty `inner` stands for `folder` itself.
    RemoveIfEmpty {
        folder: &'a Path,
        inner: &'a str,
    },
}

/// The folders in which a killed run may have left half-written files.
fn folders_to_clean(lock: &Lock, changes: &[&Change]) -> BTreeSet<PathBuf> {
    let mut folders = BTreeSet::new();
    for change in changes {
        for inner in change.before.folders() {
            if let Ok(Existing::Folder) = existing(&change.folder, inner) {
                folders.insert(path::join(&change.folder, inner));
            }
        }
        folders.insert(nearest_folder(&change.folder));
        // A killed run may have written above the folder, before that existed.
        let above = change.folder.ancestors().take_while(|above| above.starts_with(&lock.dir));
        folders.extend(above.map(PathBuf::from));
    }
    folders
}

/// The step that writes the file which `step` puts in place, if it puts one.
fn write_needed_by<'a>(step: &Step<'a>) -> Option<Step<'a>> {
    let Step::Perform { folder, operation } = *step else { return None };
    match operation.action {
        FileAction::Create(file) | FileAction::Replace { new: file, .. } => {
            Some(Step::WritePartial { folder, path: &operation.path, file })
        }
        FileAction::Remove(_) | FileAction::RemoveLink | FileAction::SetMode(_) => None,
    }
}

/// The steps that change the files of one folder. The removals come first, to make room.
fn file_steps<'a>(change: &'a Change<'a>) -> Vec<Step<'a>> {
    let folder = change.folder.as_path();
    // An agent goes by the `SKILL.md`, so that is removed first, and written last.
    let (skill_md, resources): (Vec<_>, Vec<_>) =
        change.operations.iter().partition(|operation| operation.path == SKILL_MD);
    // A `RemoveLink` is not among the removals. It stays right before the `Create` that replaces the link.
    let is_removal = |operation: &Operation| matches!(operation.action, FileAction::Remove(_));
    let removals = skill_md.iter().chain(&resources).filter(|operation| is_removal(operation));
    let others = resources.iter().chain(&skill_md).filter(|operation| !is_removal(operation));

    let mut steps = Vec::new();
    for operation in removals {
        steps.push(Step::Perform { folder, operation });
    }
    // In reverse order, `a/b` comes before `a`.
    let kept_folders = change.after.folders();
    for inner in change.before.folders().into_iter().rev() {
        if !kept_folders.contains(inner) {
            steps.push(Step::RemoveIfEmpty { folder, inner });
        }
    }
    let removes_all = change.after.is_empty() && !change.before.is_empty();
    if removes_all {
        steps.push(Step::RemoveIfEmpty { folder, inner: "" });
    }
    for operation in others {
        if let FileAction::Create(_) = operation.action {
            steps.push(Step::MakeFoldersAbove { folder, path: &operation.path });
        }
        steps.push(Step::Perform { folder, operation });
    }
    steps
}
