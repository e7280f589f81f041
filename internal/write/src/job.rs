//! Carries out changes, in steps of which any can be the last.
//!
//! Every new file is first written in full under another name, so a full disk changes nothing.
//! The records then learn what is about to happen, each file takes its place by a rename, and the
//! records learn that it has happened.

use std::collections::VecDeque;
use std::fs::Permissions;
use std::io;
use std::path::Path;

use fs_err as fs;
use skills_core::path;

use crate::change::{Change, FileAction, Mode, Operation, Progress};
use crate::contents::WantedFile;
use crate::digest::Digest;
use crate::disposable::remove_file;
use crate::inspect::{Occupant, changed_error, is_bytecode, names_in, nearest_folder, occupant};
use crate::lock::Lock;
use crate::partial::Partial;
use crate::steps::{JobStep, steps_in_order};

/// Changes that are being carried out.
pub struct Job<'a> {
    lock: &'a Lock,
    steps: VecDeque<JobStep<'a>>,
    /// The files that are written and not yet in place, in the order of the steps that place them.
    written: VecDeque<Partial>,
}

impl<'a> Job<'a> {
    /// Puts the steps of `changes` in order. Their surveys must have been made under `lock`.
    pub fn new(lock: &'a Lock, changes: impl IntoIterator<Item = &'a Change<'a>>) -> Self {
        let changes: Vec<_> = changes.into_iter().collect();
        Self { lock, steps: steps_in_order(lock, &changes).into(), written: VecDeque::new() }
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
            JobStep::RemovePartials(dir) => self.lock.clean(&dir),
            JobStep::WritePartial { folder, path, file } => self.write_partial(folder, path, file),
            JobStep::Store(progress) => store(progress),
            JobStep::Perform { folder, operation } => self.perform(folder, operation),
            JobStep::MakeFoldersAbove { folder, path } => make_folders_above(folder, path),
            JobStep::RemoveIfEmpty { folder, inner } => remove_if_empty(folder, inner),
        }
    }

    fn write_partial(&mut self, folder: &Path, path: &str, file: &WantedFile) -> io::Result<()> {
        // In the skill's own folder if it has one, since a link may lead to another disk.
        let dir = nearest_folder(folder);
        self.written.push_back(Partial::write(&dir, file, &path::join(folder, path))?);
        Ok(())
    }

    /// Compares with what the survey saw, and then acts.
    fn perform(&mut self, folder: &Path, Operation { path, action }: &Operation) -> io::Result<()> {
        let file = path::join(folder, path);
        let still_has = |old: &Digest| fs::read(&file).is_ok_and(|bytes| Digest::of(bytes) == *old);
        match (action, occupant(folder, path)?) {
            (FileAction::Remove(old), Occupant::File(_)) if still_has(old) => remove_file(&file),
            (FileAction::Remove(_), Occupant::Nothing) => Ok(()),
            (FileAction::RemoveLink, Occupant::Link(link)) if link == path => remove_file(&file),
            (FileAction::Create(_), Occupant::Nothing) => self.next_written().create(&file),
            (FileAction::Replace { old, mode, .. }, Occupant::File(found)) if still_has(old) => {
                let partial = self.next_written();
                partial.inherit(&found, with_mode(found.permissions(), *mode))?;
                partial.replace(&file)
            }
            (FileAction::SetMode(mode), Occupant::File(found)) => {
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
    match occupant(folder, path)? {
        Occupant::Nothing => fs::create_dir_all(path::join(folder, above)),
        _ => Err(changed_error(&path::join(folder, path))),
    }
}

/// Removes a folder that has nothing left in it, or only the bytecode of our scripts.
fn remove_if_empty(folder: &Path, inner: &str) -> io::Result<()> {
    let is_real_folder = if inner.is_empty() {
        !folder.is_symlink()
    } else {
        matches!(occupant(folder, inner)?, Occupant::Folder)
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
