//! Finds and removes the copies that a tool wrote before it used this installer.

use std::io;

use fs_err as fs;
use skills_core::path;
use skills_core::spec::SKILL_MD;
use skills_write::{Edits, Job, Record, Survey, WantedFiles, single};

use super::installer::Installer;
use super::record::{Claim, RECORDS_DIR};
use super::status::{Conflict, Outcome};
use crate::skill::Skill;
use crate::store::files::portable_files;

impl Installer {
    /// The names of their folders, sorted.
    pub(crate) fn earlier_installs(&self) -> Vec<String> {
        let entries = fs::read_dir(self.dir()).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let mut names: Vec<_> = names.filter(|name| self.has_earlier_install(name)).collect();
        // Such a test was written when it was asked only about the folders with the tool's own names.
        if !names.is_empty() && self.claims_any_skill().unwrap_or(true) {
            return Vec::new();
        }
        names.sort();
        names
    }

    fn claims_any_skill(&self) -> io::Result<bool> {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join(SKILL_MD), "---\nname: a\ndescription: A.\n---\n")?;
        Ok((self.is_earlier_install)(folder.path()))
    }

    fn has_earlier_install(&self, name: &str) -> bool {
        let Ok(folder) = self.folder(name) else { return false };
        !folder.is_symlink()
            && folder.join(SKILL_MD).is_file()
            && matches!(self.records().read(name), Ok(Claim::Nobody))
            && (self.is_earlier_install)(&folder)
    }

    /// Nothing says which of its files the tool wrote, so only those go that one of `skills` has too.
    /// Under a name that none of them has, it may be a user's own after all, so its files are saved first.
    pub(crate) fn remove_earlier_install(
        &self,
        skills: &[&Skill],
        name: &str,
    ) -> io::Result<Outcome> {
        let lock = self.lock()?;
        if !self.has_earlier_install(name) {
            return Ok(Outcome::Unchanged);
        }
        let folder = self.folder(name)?;
        let mut shipped = WantedFiles::new();
        for skill in skills {
            shipped.extend(portable_files(skill)?);
        }
        let record = Record::taking_over(&folder, &shipped)?;
        let nothing = WantedFiles::new();
        let survey = Survey::of(&folder, &record, &nothing)?;
        let change = match survey.into_change(Edits::Keep, &self.sources(skills.iter().copied())) {
            Ok(change) => change,
            Err(refusal) => return Ok(Outcome::Refused(Conflict::of(refusal))),
        };
        let has_additions = record.has_additions(&folder)?;
        if let Some(lock) = &lock {
            if skills.iter().all(|skill| skill.name() != name) {
                self.save_copies(name, &record)?;
            }
            Job::new(lock, [&change]).run(|_| Ok(()))?;
        }
        Ok(if has_additions { Outcome::RemovedExceptAdditions } else { Outcome::Removed })
    }

    /// Each gets its digest as an ending, so that no agent takes it for a skill, and no copy replaces another.
    fn save_copies(&self, name: &str, record: &Record) -> io::Result<()> {
        self.records().check_writable(name)?;
        let saved = self.dir().join(RECORDS_DIR).join("removed").join(name);
        for (file, digest) in &record.files {
            let copy = path::join(&saved, &format!("{file}.{}", &digest.as_str()[..8]));
            if !copy.exists() {
                single::create(&copy, &fs::read(path::join(&self.folder(name)?, file))?)?;
            }
        }
        Ok(())
    }
}
