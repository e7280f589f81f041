//! Finds and removes the copies that a tool wrote before it used this installer.

use std::io;

use fs_err as fs;
use skills_core::path;
use skills_core::spec::SKILL_MD;
use skills_write::{Job, Record, WantedFiles, names_in, single};

use super::installer::Installer;
use super::record::{Claim, RECORDS_DIR};
use super::status::{Conflict, Outcome};
use crate::skill::Skill;
use crate::store::files::portable_files;

impl Installer {
    /// The names of the folders that have no record and that the tool claims, sorted.
    #[doc(hidden)]
    pub fn earlier_installs(&self) -> Vec<String> {
        let mut names = names_in(&self.dir).unwrap_or_default();
        names.retain(|name| self.has_earlier_install(name));
        // `with_earlier_installs(|_| true)` is meant only for the folders that have the names of the
        // tool's skills. Here it would claim the user's skills too.
        if !names.is_empty() && self.claims_any_skill().unwrap_or(true) {
            return Vec::new();
        }
        names.sort();
        names
    }

    /// Whether the tool's test is true even for a made-up skill.
    fn claims_any_skill(&self) -> io::Result<bool> {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join(SKILL_MD), "---\nname: a\ndescription: A.\n---\n")?;
        Ok((self.is_earlier_install)(folder.path()))
    }

    fn has_earlier_install(&self, name: &str) -> bool {
        let Ok(folder) = self.folder(name) else { return false };
        !folder.is_symlink()
            && folder.join(SKILL_MD).is_file()
            && matches!(self.records().claim(name), Ok(Claim::Nobody))
            && (self.is_earlier_install)(&folder)
    }

    /// Removes the earlier install called `name`.
    ///
    /// Nothing says which of its files the tool wrote, so a file goes only if one of `skills` has
    /// its path. It may be the user's own or edited even so, and so each is saved first.
    #[doc(hidden)]
    pub fn remove_earlier_install(&self, skills: &[&Skill], name: &str) -> io::Result<Outcome> {
        let lock = self.lock()?;
        if !self.has_earlier_install(name) {
            return Ok(Outcome::Unchanged);
        }
        let folder = self.folder(name)?;
        let mut shipped = WantedFiles::new();
        for skill in skills {
            shipped.extend(portable_files(skill)?);
        }
        let record = Record::default().taking_over(&folder, &shipped)?;
        let sources = self.sources(skills);
        let change = match self.skill_folder(&folder, Some(&record), &sources).plan_removal()? {
            Ok(change) => change,
            Err(refusal) => return Ok(Outcome::Refused(Conflict::of(refusal))),
        };
        let outcome = Outcome::of_removing(&record, &folder)?;
        if let Some(lock) = &lock {
            self.save_copies(name, &record)?;
            Job::new(lock, [&change]).run(|_| Ok(()))?;
        }
        Ok(outcome)
    }

    /// Saves the files of `record` among the records. The name of each copy ends in its digest, so
    /// that no agent takes it for a skill, and no copy replaces another.
    fn save_copies(&self, name: &str, record: &Record) -> io::Result<()> {
        self.records().check_writable(name)?;
        let saved = self.dir.join(RECORDS_DIR).join("removed").join(name);
        for (file, digest) in &record.files {
            let copy = path::join(&saved, &format!("{file}.{}", &digest.as_str()[..8]));
            // A cloned project may have a link anywhere on the way.
            let mut way = copy.ancestors().take_while(|part| *part != self.dir);
            if let Some(link) = way.find(|part| part.is_symlink()) {
                let cause = "is a link, and saved copies need a real folder";
                return Err(io::Error::other(format!("{} {cause}", link.display())));
            }
            if !copy.exists() {
                let bytes = fs::read(path::join(&self.folder(name)?, file))?;
                single::create_private(&copy, &bytes)?;
            }
        }
        Ok(())
    }
}
