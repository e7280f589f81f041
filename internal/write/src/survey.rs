//! Compares a folder with its record, and with the files that are wanted in it. It writes nothing.

use std::collections::BTreeSet;
use std::fs::Metadata;
use std::io;
use std::path::Path;

use fs_err as fs;
use skills_core::path;
use skills_core::spec::has_shebang;

use crate::change::{Change, FileAction, Mode, Operation};
use crate::contents::{WantedFile, WantedFiles};
use crate::digest::{self, Digest};
use crate::git;
use crate::inspect::{Occupant, execute_bit, occupant};
use crate::record::Record;

/// What it means if a file of ours is gone, and is still wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deleted {
    /// It is written again.
    Restore,
    /// It counts as the user's edit, unless git never committed it.
    IsEdit,
}

/// How a folder differs from what is wanted in it.
pub(crate) struct Survey<'a> {
    /// What it takes if edits are overwritten.
    pub change: Change<'a>,
    pub edited: BTreeSet<String>,
    pub in_the_way: BTreeSet<String>,
}

impl<'a> Survey<'a> {
    /// Looks at each path of `record` and of `wanted`. `folder` may be a link, or not exist.
    pub fn of(
        folder: &Path,
        record: &Record,
        wanted: &'a WantedFiles<'a>,
        deleted: Deleted,
    ) -> io::Result<Self> {
        let change = Change {
            folder: folder.into(),
            operations: Vec::new(),
            before: record.clone(),
            after: Record::default(),
        };
        let mut surveyor = Surveyor {
            folder,
            record,
            our_folders: record.folders(),
            missing: Vec::new(),
            survey: Self { change, edited: BTreeSet::new(), in_the_way: BTreeSet::new() },
        };
        let unwanted: BTreeSet<_> =
            record.paths().filter(|path| !wanted.contains_key(*path)).collect();
        for path in unwanted {
            surveyor.look_at_unwanted(path)?;
        }
        for (path, file) in wanted {
            surveyor.look_at_wanted(path, file)?;
        }
        if deleted == Deleted::IsEdit {
            surveyor.mark_missing_as_edited();
        }
        Ok(surveyor.survey)
    }
}

/// A survey that is being made, one path at a time.
struct Surveyor<'a, 'r> {
    folder: &'r Path,
    record: &'r Record,
    our_folders: BTreeSet<&'r str>,
    /// The files of ours that are wanted, and gone.
    missing: Vec<String>,
    survey: Survey<'a>,
}

impl<'a> Surveyor<'a, '_> {
    /// `path` is in the record, and no longer wanted.
    fn look_at_unwanted(&mut self, path: &str) -> io::Result<()> {
        match occupant(self.folder, path)? {
            Occupant::File(_) => {
                let bytes = fs::read(path::join(self.folder, path))?;
                if !self.record.wrote(path, &bytes) {
                    self.mark_edited(path);
                }
                self.plan(path, FileAction::Remove(Digest::of(bytes)));
            }
            // The link itself is the user's, and stays.
            Occupant::Link(_) if self.record.files.contains_key(path) => {
                self.mark_edited(path);
            }
            _ => {}
        }
        Ok(())
    }

    fn look_at_wanted(&mut self, path: &str, file: &'a WantedFile<'a>) -> io::Result<()> {
        match occupant(self.folder, path)? {
            Occupant::File(_) if self.is_ours_in_another_case(path) => self.create(path, file),
            Occupant::File(found) if self.record.has(path) => self.update(path, file, &found)?,
            // An identical file that we did not write stays the user's.
            Occupant::File(_) if self.reads_as(path, file) => {}
            Occupant::File(_) => self.mark_in_the_way(path),
            Occupant::Nothing => self.create(path, file),
            Occupant::FileAbove(above) if self.record.has(above) => self.create(path, file),
            Occupant::FileAbove(above) => self.mark_in_the_way(above),
            Occupant::Folder => self.replace_folder(path, file)?,
            Occupant::Link(link) => self.look_at_link(link, path, file),
        }
        Ok(())
    }

    fn create(&mut self, path: &str, file: &'a WantedFile<'a>) {
        // After a kill, the file may be gone because we removed it.
        if self.record.files.contains_key(path) && !self.record.is_interrupted() {
            self.missing.push(path.into());
        }
        self.plan(path, FileAction::Create(file));
        self.claim(path, file);
    }

    /// A file of ours is at `path`, where `file` is wanted.
    fn update(&mut self, path: &str, file: &'a WantedFile<'a>, found: &Metadata) -> io::Result<()> {
        let bytes = fs::read(path::join(self.folder, path))?;
        let is_same_text = digest::is_same_text(&bytes, &file.bytes);
        if !is_same_text && !self.record.wrote(path, &bytes) {
            self.mark_edited(path);
        }
        let mode = self.mode_change(path, file, found, &bytes);
        let may_stay =
            bytes == *file.bytes || (is_same_text && self.may_stay_converted(path, file));
        if !may_stay {
            self.plan(path, FileAction::Replace { old: Digest::of(bytes), new: file, mode });
        } else if mode != Mode::Same {
            self.plan(path, FileAction::SetMode(mode));
        }
        self.claim(path, file);
        Ok(())
    }

    /// Whether other line ends than those of `file` are git's doing, and harmless. They are neither
    /// if the source has changed its own, or if a Unix shell would meet a carriage return.
    fn may_stay_converted(&self, path: &str, file: &WantedFile) -> bool {
        let wanted = Digest::of(&file.bytes);
        let is_unchanged = self.record.digests_of(path).iter().all(|known| **known == wanted);
        let is_unix_script = cfg!(unix) && (file.is_executable || path.ends_with(".sh"));
        is_unchanged && (!is_unix_script || file.bytes.contains(&b'\r'))
    }

    /// The execute bit changes only when the source changes it.
    fn mode_change(&self, path: &str, file: &WantedFile, found: &Metadata, old: &[u8]) -> Mode {
        let was_executable = match &self.record.executable {
            Some(paths) => paths.contains(path),
            None => has_shebang(old),
        };
        match execute_bit(found) {
            Some(false) if file.is_executable && !was_executable => Mode::Executable,
            Some(true) if !file.is_executable && was_executable => Mode::NotExecutable,
            _ => Mode::Same,
        }
    }

    /// A folder is at `path`, where a file is wanted.
    fn replace_folder(&mut self, path: &str, file: &'a WantedFile<'a>) -> io::Result<()> {
        if !self.our_folders.contains(path) {
            self.mark_in_the_way(path);
            return Ok(());
        }
        let additions = self.record.additions(self.folder, path, &self.our_folders)?;
        self.survey.in_the_way.extend(additions);
        self.create(path, file);
        Ok(())
    }

    /// A link is at `link`, which is `path` or a folder above it.
    fn look_at_link(&mut self, link: &str, path: &str, file: &'a WantedFile<'a>) {
        // A link that already gives the wanted text stays.
        if self.reads_as(path, file) {
            if self.record.has(path) {
                self.claim(path, file);
            }
            return;
        }
        // A link to a folder is never removed, since other files may be reached through it.
        let is_link_to_folder = link != path;
        let was_our_file = self.record.files.contains_key(path);
        if is_link_to_folder || !was_our_file {
            self.mark_in_the_way(link);
            return;
        }
        self.mark_edited(path);
        self.plan(path, FileAction::RemoveLink);
        self.plan(path, FileAction::Create(file));
        self.claim(path, file);
    }

    /// Whether whoever opens `path` gets `file`, apart from its line ends.
    fn reads_as(&self, path: &str, file: &WantedFile) -> bool {
        let path = path::join(self.folder, path);
        path.is_file()
            && fs::read(path).is_ok_and(|bytes| digest::is_same_text(&bytes, &file.bytes))
    }

    /// Where case does not count, a file whose name changes only in case seems to be there already.
    fn is_ours_in_another_case(&self, path: &str) -> bool {
        if self.record.has(path) {
            return false;
        }
        let real = |path| path::join(self.folder, path).canonicalize().ok();
        self.record.paths().any(|ours| ours.eq_ignore_ascii_case(path) && real(ours) == real(path))
    }

    fn mark_edited(&mut self, path: &str) {
        self.survey.edited.insert(path.into());
    }

    fn mark_in_the_way(&mut self, path: &str) {
        self.survey.in_the_way.insert(path.into());
    }

    fn plan(&mut self, path: &str, action: FileAction<'a>) {
        self.survey.change.operations.push(Operation { path: path.into(), action });
    }

    /// Puts `file` in the record that the change will leave.
    fn claim(&mut self, path: &str, file: &WantedFile) {
        let after = &mut self.survey.change.after;
        after.files.insert(path.into(), Digest::of(&file.bytes));
        let may_be_run = file.is_executable || has_shebang(&file.bytes);
        if !may_be_run {
            return;
        }
        // A record without this list says that each file with a `#!` line got the execute bit. So
        // the list is made here even if it stays empty.
        let given_the_bit = after.executable.get_or_insert_default();
        // On Windows no bit is set, so a checkout on Unix must still get it.
        if file.is_executable && cfg!(unix) {
            given_the_bit.insert(path.into());
        }
    }

    fn mark_missing_as_edited(&mut self) {
        let never_committed = git::left_out_of_commits(self.folder, &self.missing);
        let deleted = self.missing.drain(..).filter(|path| !never_committed.contains(path));
        self.survey.edited.extend(deleted);
    }
}
