//! Puts the steps of a [`Job`](crate::Job) in order. It writes nothing.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use skills_core::path;
use skills_core::spec::SKILL_MD;

use crate::change::{Change, FileAction, Operation, Progress};
use crate::contents::WantedFile;
use crate::inspect::{Occupant, nearest_folder, occupant};
use crate::lock::Lock;

/// Each `folder` is that of a change, and each `path` or `inner` is relative to it.
pub(crate) enum JobStep<'a> {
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

pub(crate) fn steps_in_order<'a>(lock: &Lock, changes: &[&'a Change<'a>]) -> Vec<JobStep<'a>> {
    let file_steps: Vec<_> = changes.iter().flat_map(|change| file_steps(change)).collect();

    let mut steps = cleaning_steps(lock, changes);
    steps.extend(file_steps.iter().filter_map(write_needed_by));
    if changes.iter().any(|change| !change.is_empty()) {
        steps.push(JobStep::Store(Progress::Starting));
    }
    steps.extend(file_steps);
    steps.push(JobStep::Store(Progress::Finished));
    steps
}

/// The steps that remove what a killed run left.
fn cleaning_steps<'a>(lock: &Lock, changes: &[&Change]) -> Vec<JobStep<'a>> {
    let mut used_folders = BTreeSet::new();
    for change in changes {
        used_folders.extend(existing_folders(change));
        // A killed run may have written above the folder, before that existed.
        let above = change.folder.ancestors().take_while(|above| above.starts_with(&lock.dir));
        used_folders.extend(above.map(PathBuf::from));
    }
    used_folders.into_iter().map(JobStep::RemovePartials).collect()
}

/// The folder of `change` and our folders in it, as far as they exist.
fn existing_folders(change: &Change) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for inner in change.before.folders() {
        if let Ok(Occupant::Folder) = occupant(&change.folder, inner) {
            folders.push(path::join(&change.folder, inner));
        }
    }
    folders.push(nearest_folder(&change.folder));
    folders
}

/// The step that writes the file which `step` puts in place, if it puts one.
fn write_needed_by<'a>(step: &JobStep<'a>) -> Option<JobStep<'a>> {
    let JobStep::Perform { folder, operation } = *step else { return None };
    match operation.action {
        FileAction::Create(file) | FileAction::Replace { new: file, .. } => {
            Some(JobStep::WritePartial { folder, path: &operation.path, file })
        }
        FileAction::Remove(_) | FileAction::RemoveLink | FileAction::SetMode(_) => None,
    }
}

/// The steps that change the files of one folder. The removals come first, to make room.
fn file_steps<'a>(change: &'a Change<'a>) -> Vec<JobStep<'a>> {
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
        steps.push(JobStep::Perform { folder, operation });
    }
    for inner in change.vacated_folders() {
        steps.push(JobStep::RemoveIfEmpty { folder, inner });
    }
    let removes_all = change.after.is_empty() && !change.before.is_empty();
    if removes_all {
        steps.push(JobStep::RemoveIfEmpty { folder, inner: "" });
    }
    for operation in others {
        if let FileAction::Create(_) = operation.action {
            steps.push(JobStep::MakeFoldersAbove { folder, path: &operation.path });
        }
        steps.push(JobStep::Perform { folder, operation });
    }
    steps
}
