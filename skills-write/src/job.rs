//! Carries out changes, in steps of which any can be the last.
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

use crate::change::{Action, Change, Mode, Operation};
use crate::contents::WantedFile;
use crate::digest::Digest;
use crate::disposable::remove_file;
use crate::inspect::{Occupant, is_bytecode, names_in, occupant};
use crate::lock::Lock;
use crate::partial::{Partial, is_bare_partial, remove_partials};

/// When the caller must store the records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// Files are about to change. Store each [`Change::starting_record`].
    Starting,
    /// They have changed, if any had to. Store each [`Change::finished_record`].
    Finished,
}

/// Changes that are being carried out.
pub struct Job<'a> {
    steps: VecDeque<Step<'a>>,
    /// The files that are written and not yet in place, in the order of the steps that place them.
    written: VecDeque<Partial>,
}

enum Step<'a> {
    RemovePartials(PathBuf),
    /// Those that the installer of release 810769f left.
    RemoveBarePartials(PathBuf),
    Write(&'a Change<'a>, &'a str, &'a WantedFile<'a>),
    Store(Progress),
    Perform(&'a Change<'a>, &'a Operation<'a>),
    MakeFolders(&'a Change<'a>, &'a str),
    RemoveIfEmpty(&'a Change<'a>, &'a str),
}

impl<'a> Job<'a> {
    /// Puts the steps of `changes` in order. Their surveys must have been made under `lock`.
    pub fn new(lock: &'a Lock, changes: impl IntoIterator<Item = &'a Change<'a>>) -> Self {
        let mut steps = VecDeque::new();
        let mut used_folders = BTreeSet::new();
        let mut renames = Vec::new();
        for change in changes {
            let own_folders = existing_folders(change);
            if change.before.is_interrupted() {
                steps.extend(own_folders.iter().cloned().map(Step::RemoveBarePartials));
            }
            used_folders.extend(own_folders);
            // A killed run may have written above the folder, before that existed.
            let above = change.folder.ancestors().take_while(|above| above.starts_with(&lock.dir));
            used_folders.extend(above.map(PathBuf::from));
            renames.extend(steps_of(change));
        }
        steps.extend(used_folders.into_iter().map(Step::RemovePartials));
        for step in &renames {
            if let Step::Perform(change, Operation { path, action }) = step
                && let Action::Create(file) | Action::Replace { new: file, .. } = action
            {
                steps.push_back(Step::Write(change, path, file));
            }
        }
        if renames.iter().any(|step| matches!(step, Step::Perform(..))) {
            steps.push_back(Step::Store(Progress::Starting));
        }
        steps.extend(renames);
        steps.push_back(Step::Store(Progress::Finished));
        Self { steps, written: VecDeque::new() }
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
        match self.steps.pop_front() {
            None => {}
            Some(Step::RemovePartials(dir)) => remove_partials(&dir)?,
            Some(Step::RemoveBarePartials(dir)) => {
                for name in names_in(&dir)?.iter().filter(|name| is_bare_partial(name)) {
                    remove_file(&dir.join(name))?;
                }
            }
            Some(Step::Write(change, path, file)) => {
                let destination = path::join(&change.folder, path);
                // In the skill's own folder if it has one, since a link may lead to another disk.
                let dir = nearest_folder(&change.folder);
                self.written.push_back(Partial::write(&dir, file, &destination)?);
            }
            Some(Step::Store(progress)) => store(progress)?,
            Some(Step::MakeFolders(change, path)) => make_folders(&change.folder, path)?,
            Some(Step::Perform(change, operation)) => self.perform(&change.folder, operation)?,
            Some(Step::RemoveIfEmpty(change, inner)) => remove_if_empty(&change.folder, inner)?,
        }
        Ok(())
    }

    /// Compares with what the survey saw, and then acts.
    fn perform(&mut self, folder: &Path, Operation { path, action }: &Operation) -> io::Result<()> {
        let file = path::join(folder, path);
        let still_has = |old: &Digest| fs::read(&file).is_ok_and(|bytes| Digest::of(bytes) == *old);
        match (action, occupant(folder, path)?) {
            (Action::Remove(old), Occupant::File(_)) if still_has(old) => remove_file(&file),
            (Action::Remove(_), Occupant::Nothing) => Ok(()),
            (Action::RemoveLink, Occupant::Link(link)) if link == path => remove_file(&file),
            (Action::Create(_), Occupant::Nothing) => self.next_written().create(&file),
            (Action::Replace { old, mode, .. }, Occupant::File(found)) if still_has(old) => {
                let partial = self.next_written();
                partial.inherit(&found, with_mode(found.permissions(), *mode))?;
                partial.replace(&file)
            }
            (Action::SetMode(mode), Occupant::File(found)) => {
                fs::set_permissions(&file, with_mode(found.permissions(), *mode))
            }
            _ => Err(changed(&file)),
        }
    }

    fn next_written(&mut self) -> Partial {
        self.written.pop_front().expect("a step has written each new file")
    }
}

/// The steps that change files. An agent goes by the `SKILL.md`, so that leaves first and comes last.
fn steps_of<'a>(change: &'a Change<'a>) -> Vec<Step<'a>> {
    let (mut removals, mut others): (Vec<_>, Vec<_>) = (change.operations.iter())
        .partition(|operation| matches!(operation.action, Action::Remove(_)));
    removals.sort_by_key(|operation| operation.path != SKILL_MD);
    others.sort_by_key(|operation| operation.path == SKILL_MD);

    let mut steps: Vec<_> = removals.into_iter().map(|own| Step::Perform(change, own)).collect();
    for inner in change.vacated_folders() {
        steps.push(Step::RemoveIfEmpty(change, inner));
    }
    if change.after.is_empty() && !change.before.is_empty() {
        steps.push(Step::RemoveIfEmpty(change, ""));
    }
    for operation in others {
        if let Action::Create(_) = operation.action {
            steps.push(Step::MakeFolders(change, &operation.path));
        }
        steps.push(Step::Perform(change, operation));
    }
    steps
}

/// The folder of `change` and those of ours in it, as far as they exist.
fn existing_folders(change: &Change) -> Vec<PathBuf> {
    let is_real = |inner: &&str| matches!(occupant(&change.folder, inner), Ok(Occupant::Folder));
    let inner = change.before.folders().into_iter().filter(is_real);
    inner
        .map(|inner| path::join(&change.folder, inner))
        .chain([nearest_folder(&change.folder)])
        .collect()
}

/// `dir`, or the nearest folder above it that exists.
fn nearest_folder(dir: &Path) -> PathBuf {
    dir.ancestors().find(|above| above.is_dir()).unwrap_or(Path::new(".")).into()
}

/// Makes the folders above `path`, and never goes through a link below `folder`.
fn make_folders(folder: &Path, path: &str) -> io::Result<()> {
    let (above, _) = path::split(path);
    match occupant(folder, path)? {
        Occupant::Nothing => fs::create_dir_all(path::join(folder, above)),
        _ => Err(changed(&path::join(folder, path))),
    }
}

/// Removes a folder that has nothing left in it, or only the bytecode of our scripts.
fn remove_if_empty(folder: &Path, inner: &str) -> io::Result<()> {
    let (dir, is_real) = if inner.is_empty() {
        (folder.to_owned(), !folder.is_symlink())
    } else {
        (path::join(folder, inner), matches!(occupant(folder, inner)?, Occupant::Folder))
    };
    if !is_real {
        return Ok(());
    }
    if let [only] = &names_in(&dir)?[..]
        && is_bytecode(&dir.join(only))
    {
        fs::remove_dir_all(dir.join(only))?;
    }
    // It fails if anything is left, which is then the user's.
    let _ = fs::remove_dir(dir);
    Ok(())
}

fn changed(file: &Path) -> io::Error {
    io::Error::other(format!("`{}` changed while this was running; run it again", file.display()))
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
