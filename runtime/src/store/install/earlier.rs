//! Finds and removes the copies that a tool wrote before it used this installer.

use std::io;

use fs_err as fs;
use skills_core::spec::SKILL_MD;
use skills_write::{Edits, Files, Job, Record, Survey};

use super::installer::Installer;
use super::record::Claim;
use super::status::{Conflict, Outcome};
use crate::skill::Skill;
use crate::store::files::portable_files;

impl Installer {
    /// The names of their folders, sorted.
    pub(crate) fn earlier_installs(&self) -> Vec<String> {
        let entries = fs::read_dir(self.dir()).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let mut names: Vec<_> = names.filter(|name| self.has_earlier_install(name)).collect();
        names.sort();
        names
    }

    fn has_earlier_install(&self, name: &str) -> bool {
        let Ok(folder) = self.folder(name) else { return false };
        !folder.is_symlink()
            && folder.join(SKILL_MD).is_file()
            && matches!(self.records().read(name), Ok(Claim::Nobody))
            && (self.is_earlier_install)(&folder)
    }

    /// Nothing says which of its files the tool wrote, so only those go that one of `skills` has too.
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
        let mut shipped = Files::new();
        for skill in skills {
            shipped.extend(portable_files(skill)?);
        }
        let record = Record::taking_over(&folder, &shipped)?;
        let nothing = Files::new();
        let survey = Survey::of(&folder, &record, &nothing)?;
        let change = match survey.into_change(Edits::Keep, &self.sources(skills.iter().copied())) {
            Ok(change) => change,
            Err(refusal) => return Ok(Outcome::Refused(Conflict::of(refusal))),
        };
        let has_additions = record.has_additions(&folder)?;
        if let Some(lock) = &lock {
            Job::new(lock, [&change]).run(|_| Ok(()))?;
        }
        Ok(if has_additions { Outcome::RemovedExceptAdditions } else { Outcome::Removed })
    }
}
