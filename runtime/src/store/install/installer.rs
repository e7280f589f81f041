//! Installs, updates and removes one tool's skills.

use std::io;
use std::path::{Path, PathBuf};

use fs_err as fs;
use skills_core::path;

use super::record::{self, Digests, Records};
use super::status::{Conflict, Outcome, Status};
use super::survey;
use crate::skill::Skill;
use crate::store::files::{self, Entry};

/// Installs one tool's skills in one skills directory.
#[derive(Clone, Debug)]
#[must_use]
pub struct Installer {
    owner: String,
    dir: PathBuf,
    force: bool,
}

impl Installer {
    /// An installer for the tool called `owner`, working in the skills directory `dir`: one from
    /// [`Client`](crate::Client), or any other. Keep `owner` the same across releases.
    pub fn new(owner: impl Into<String>, dir: impl Into<PathBuf>) -> Self {
        Self { owner: owner.into(), dir: dir.into(), force: false }
    }

    /// Overwrites and removes the user's edits, and skills of the same name from elsewhere.
    pub fn force(self) -> Self {
        Self { force: true, ..self }
    }

    /// The skills directory.
    #[must_use]
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// The names of the skills that this tool has installed here, in any version, sorted.
    ///
    /// # Errors
    ///
    /// If the records cannot be read.
    pub fn installed(&self) -> io::Result<Vec<String>> {
        self.records().names()
    }

    /// Compares what is installed with `skill`. It writes nothing.
    ///
    /// # Errors
    ///
    /// If a file or the record cannot be read, or the skill's name cannot be a folder's.
    pub fn status(&self, skill: &Skill) -> io::Result<Status> {
        let entries = files::entries(skill)?;
        let (folder, recorded) = (self.folder(skill.name())?, self.recorded(skill.name())?);
        Ok(match survey::status(&folder, recorded.as_ref(), &entries)? {
            Status::Outdated if is_leftover(recorded.as_ref()) => Status::NotInstalled,
            status => status,
        })
    }

    /// Installs or updates `skill`. If it is interrupted, running it again finishes the work.
    ///
    /// # Errors
    ///
    /// As for [`status`](Self::status), and if a file cannot be written.
    pub fn install(&self, skill: &Skill) -> io::Result<Outcome> {
        let (name, entries) = (skill.name(), files::entries(skill)?);
        let folder = self.folder(name)?;
        let records = self.records();
        let _lock = records.lock()?;
        let recorded = self.recorded(name)?;
        let outcome = match survey::status(&folder, recorded.as_ref(), &entries)? {
            Status::Conflict(conflict) if !self.force => return Ok(Outcome::Refused(conflict)),
            Status::Current => Outcome::Unchanged,
            Status::Outdated | Status::Conflict(Conflict::Edited(_)) => {
                update(&folder, &recorded.clone().unwrap_or_default(), &entries)?;
                if is_leftover(recorded.as_ref()) { Outcome::Installed } else { Outcome::Updated }
            }
            status => {
                files::remove_all(&folder)?;
                // Recorded first: a folder without a record would be taken for someone else's.
                records.write(name, &record::digests(&entries))?;
                files::write_folder(records.dir(), &folder, &entries)?;
                return Ok(if status == Status::NotInstalled {
                    Outcome::Installed
                } else {
                    Outcome::Updated
                });
            }
        };
        let digests = record::digests(&entries);
        if recorded.as_ref() != Some(&digests) {
            records.write(name, &digests)?;
        }
        Ok(outcome)
    }

    /// Removes the skill called `name`, which the program need not still have.
    ///
    /// # Errors
    ///
    /// As for [`status`](Self::status), and if a file cannot be removed.
    pub fn uninstall(&self, name: &str) -> io::Result<Outcome> {
        let folder = self.folder(name)?;
        let is_absent = files::inspect(&folder)?.is_none();
        if self.recorded(name)?.is_none() && (is_absent || !self.force) {
            return Ok(if is_absent {
                Outcome::Unchanged
            } else {
                Outcome::Refused(Conflict::Foreign)
            });
        }
        let records = self.records();
        let _lock = records.lock()?;
        if self.force {
            files::remove_all(&folder)?;
        } else if !is_absent {
            let recorded = self.recorded(name)?.unwrap_or_default();
            if let Some(conflict) = survey::removal_conflict(&folder, &recorded)? {
                return Ok(Outcome::Refused(conflict));
            }
            remove_files(&folder, recorded.keys())?;
            remove_empty(&folder);
        }
        if files::inspect(&folder)?.is_some() {
            records.write(name, &Digests::new())?;
            return Ok(Outcome::RemovedExceptAdditions);
        }
        records.remove(name)?;
        Ok(Outcome::Removed)
    }

    fn records(&self) -> Records<'_> {
        Records::new(&self.dir, &self.owner)
    }

    /// With force, a record that cannot be read is as good as none.
    fn recorded(&self, name: &str) -> io::Result<Option<Digests>> {
        self.records().read(name).or_else(|error| if self.force { Ok(None) } else { Err(error) })
    }

    fn folder(&self, name: &str) -> io::Result<PathBuf> {
        if name.contains('/') || name.starts_with('.') || !path::is_writable(name) {
            return Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                format!("the name {name:?} cannot be a folder's"),
            ));
        }
        Ok(self.dir.join(name))
    }
}

/// A record of no files marks a folder that an uninstall had to leave, and that may be used again.
fn is_leftover(recorded: Option<&Digests>) -> bool {
    recorded.is_some_and(Digests::is_empty)
}

fn update(folder: &Path, recorded: &Digests, entries: &[Entry]) -> io::Result<()> {
    let wanted: std::collections::BTreeSet<_> = entries.iter().map(|entry| entry.path).collect();
    remove_files(folder, recorded.keys().filter(|path| !wanted.contains(path.as_str())))?;
    entries
        .iter()
        .filter(|entry| !files::is_intact(folder, entry))
        .try_for_each(|entry| files::write(folder, entry))
}

/// Removes those of `paths` that are plain files, and the subfolders that this empties.
fn remove_files<'a>(folder: &Path, paths: impl Iterator<Item = &'a String>) -> io::Result<()> {
    for path in paths {
        if let files::Occupant::File(_) = files::occupant(folder, path)? {
            files::remove_file(&path::join(folder, path))?;
            path::folders(path).rev().for_each(|dir| remove_empty(&path::join(folder, dir)));
        }
    }
    Ok(())
}

/// Removes `dir` if it holds nothing, or only the bytecode that running a script left there.
fn remove_empty(dir: &Path) {
    let is_bytecode = |entry: io::Result<fs::DirEntry>| {
        entry.is_ok_and(|entry| entry.file_name() == "__pycache__")
    };
    if fs::read_dir(dir).is_ok_and(|mut entries| entries.all(is_bytecode)) {
        let _ = files::remove_all(&dir.join("__pycache__"));
        let _ = fs::remove_dir(dir);
    }
}
