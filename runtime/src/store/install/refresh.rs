//! Brings what an older version of a tool installed up to date, unasked.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::io;

use fs_err as fs;
use skills_core::spec::SKILL_MD;
use skills_write::Lock;

use super::installer::Installer;
use super::record::Claim;
use super::removal::{Outcomes, Reason};
use super::status::{Conflict, Outcome, Status};
use crate::skill::Skill;

/// The share of their words that two versions of a renamed skill have in common. Git asks the same
/// of a renamed file.
const MIN_LIKENESS: f64 = 0.5;

impl Installer {
    /// Updates `skill` only if an older version of the tool installed it, and it is unedited.
    /// Usually it reads one small file. It does not wait for another installer. It looks at no other
    /// skill; [`refresh_all`](Self::refresh_all) does.
    ///
    /// # Errors
    ///
    /// As for [`install`](Self::install).
    pub fn refresh(&self, skill: &Skill) -> io::Result<Outcome> {
        if !self.is_from_older_version(skill.name())? {
            return Ok(Outcome::Unchanged);
        }
        let Some(lock) = Lock::if_free(self.dir())? else { return Ok(Outcome::Unchanged) };
        let lock = if self.dry_run { None } else { Some(&lock) };
        self.unforced().update_if_unedited(lock, skill)
    }

    /// [Refreshes](Self::refresh) each of `skills`, which are all that the program has, and returns
    /// what changed or failed.
    ///
    /// It also installs what an updated skill now requires, and retires the unedited skills that
    /// only an older version had. If one of those was renamed, it is installed under its new name.
    ///
    /// # Errors
    ///
    /// If the records cannot be listed. An error with one skill is in its own result.
    pub fn refresh_all<'a>(
        &self,
        skills: impl IntoIterator<Item = &'a Skill>,
    ) -> io::Result<Vec<(String, io::Result<Outcome>)>> {
        let skills: BTreeMap<_, _> =
            skills.into_iter().map(|skill| (skill.name(), skill)).collect();
        let names = self.records().all_names()?;
        if names.iter().all(|name| matches!(self.is_from_older_version(name), Ok(false))) {
            return Ok(Vec::new());
        }
        let Some(lock) = Lock::if_free(self.dir())? else { return Ok(Vec::new()) };
        let lock = if self.dry_run { None } else { Some(&lock) };
        let mut refresh =
            Refresh { installer: self.unforced(), lock, skills, outcomes: Vec::new() };
        refresh.run(names)?;
        let mut outcomes = refresh.outcomes;
        outcomes
            .retain(|(_, result)| !matches!(result, Ok(Outcome::Unchanged | Outcome::Refused(_))));
        Ok(outcomes)
    }

    /// Whether an older version installed the skill called `name`, or may have.
    fn is_from_older_version(&self, name: &str) -> io::Result<bool> {
        // This refuses a name that cannot be a folder's.
        self.folder(name)?;
        let Claim::Ours(install) = self.records().read(name)? else { return Ok(false) };
        let is_older = match (&install.tool_version, &self.version) {
            (Some(installed), Some(own)) => installed.cmp_precedence(own).is_lt(),
            _ => true,
        };
        Ok(is_older && !install.record.is_empty())
    }

    fn update_if_unedited(&self, lock: Option<&Lock>, skill: &Skill) -> io::Result<Outcome> {
        match self.status(skill)? {
            Status::Outdated => self.install_under(lock, skill),
            Status::Current => {
                // Recording the version only spares the next call this survey.
                let _ = self.install_under(lock, skill);
                Ok(Outcome::Unchanged)
            }
            _ => Ok(Outcome::Unchanged),
        }
    }
}

/// One run of [`Installer::refresh_all`]. What is needed is installed before anything that would
/// tell the next run that the job is done.
struct Refresh<'a> {
    installer: Installer,
    lock: Option<&'a Lock>,
    skills: BTreeMap<&'a str, &'a Skill>,
    outcomes: Outcomes,
}

impl<'a> Refresh<'a> {
    /// Updates or retires each of the skills called `names` that an older version installed.
    fn run(&mut self, names: Vec<String>) -> io::Result<()> {
        let mut retired = Vec::new();
        for name in names {
            let in_this_version = self.skills.get(name.as_str()).copied();
            match (self.installer.is_from_older_version(&name), in_this_version) {
                (Ok(true), Some(skill)) => self.update(skill),
                (Ok(true), None) => retired.push(name),
                (Ok(false), _) => {}
                (Err(error), Some(_)) => self.outcomes.push((name, Err(error))),
                // A damaged record of another name may be any tool's.
                (Err(_), None) => {}
            }
        }
        self.retire(retired)
    }

    fn update(&mut self, skill: &'a Skill) {
        let will_be_current =
            matches!(self.installer.status(skill), Ok(Status::Outdated | Status::Current));
        if will_be_current {
            let mut required = self.with_required(skill);
            required.retain(|other| other.name() != skill.name());
            let are_installed = self.install_absent(&required);
            if !are_installed {
                // The error is among the outcomes. The old version stays, since it still works.
                return;
            }
        }
        let result = self.installer.update_if_unedited(self.lock, skill);
        self.outcomes.push((skill.name().into(), result));
    }

    fn retire(&mut self, names: Vec<String>) -> io::Result<()> {
        let all: Vec<_> = self.skills.values().copied().collect();
        let sources = self.installer.sources(&all);
        let mut to_try = Vec::new();
        for name in names {
            // A renamed skill stays under its old name until it is installed under the new one.
            if self.installer.would_remove(&name, Reason::Retired, &sources)
                && let Some(successor) = self.successor(&name)
            {
                let is_installed = self.install_successor(successor);
                if !is_installed {
                    continue;
                }
            }
            to_try.push(name);
        }
        // This refuses those that cannot go, such as an edited one.
        let outcomes = self.installer.remove_together(self.lock, &all, &to_try, Reason::Retired)?;
        self.outcomes.extend(outcomes);
        Ok(())
    }

    /// Returns whether `successor` is installed now, with all that it requires.
    fn install_successor(&mut self, successor: &'a Skill) -> bool {
        let can_use_name = match self.installer.status(successor) {
            // If its record cannot be read, the folder may be anyone's.
            Ok(Status::Conflict(Conflict::Foreign)) | Err(_) => false,
            // An edited copy of ours will do, but not a folder with only the user's files.
            Ok(Status::Conflict(_)) => self.has_skill_md(successor),
            Ok(_) => true,
        };
        if !can_use_name {
            return false;
        }
        self.install_absent(&self.with_required(successor))
    }

    /// Installs each of `skills` that is not there, and returns whether all of that succeeded.
    fn install_absent(&mut self, skills: &[&Skill]) -> bool {
        for skill in skills {
            let result = match self.needs_install(skill) {
                Ok(false) => continue,
                Ok(true) => self.installer.install_under(self.lock, skill),
                Err(error) => Err(error),
            };
            let has_failed = result.is_err();
            self.outcomes.push((skill.name().into(), result));
            if has_failed {
                return false;
            }
        }
        true
    }

    fn needs_install(&self, skill: &Skill) -> io::Result<bool> {
        let was_installed_in_this_run = self
            .outcomes
            .iter()
            .any(|(name, result)| name == skill.name() && matches!(result, Ok(Outcome::Installed)));
        // A dry run wrote nothing, so `status` would ask for it again.
        if was_installed_in_this_run {
            return Ok(false);
        }
        match self.installer.status(skill) {
            Ok(status) => Ok(status == Status::NotInstalled),
            // Only its record is damaged, and `run` reports that.
            Err(_) if self.has_skill_md(skill) => Ok(false),
            Err(error) => Err(error),
        }
    }

    fn has_skill_md(&self, skill: &Skill) -> bool {
        self.installer.dir().join(skill.name()).join(SKILL_MD).exists()
    }

    fn with_required(&self, skill: &'a Skill) -> Vec<&'a Skill> {
        // A skill that is for users only is installed only when a user asks for it.
        skill.with_required(|name| {
            self.skills.get(name).copied().filter(|other| other.is_model_invocable())
        })
    }

    /// The skill of this version that is most like the installed one called `name`, if it is like
    /// enough to be the same under another name.
    fn successor(&self, name: &str) -> Option<&'a Skill> {
        let old = fs::read(self.installer.folder(name).ok()?.join(SKILL_MD)).ok()?;
        let old = String::from_utf8_lossy(&old);
        let old_words = words(&old, name);
        let candidates = self.skills.values().map(|&skill| PossibleSuccessor {
            skill,
            likeness: likeness(&old_words, &words(skill.text(), skill.name())),
            is_absent: !self.has_skill_md(skill),
        });
        let best = candidates.max_by(PossibleSuccessor::compare)?;
        (best.likeness >= MIN_LIKENESS).then_some(best.skill)
    }
}

struct PossibleSuccessor<'a> {
    skill: &'a Skill,
    likeness: f64,
    is_absent: bool,
}

impl PossibleSuccessor<'_> {
    /// Of two that are equally like the old skill, one that is not installed yet is the better.
    fn compare(&self, other: &Self) -> Ordering {
        self.likeness.total_cmp(&other.likeness).then(self.is_absent.cmp(&other.is_absent))
    }
}

/// The share of the larger set of words that the smaller has too.
fn likeness(a: &BTreeSet<&str>, b: &BTreeSet<&str>) -> f64 {
    let common = a.intersection(b).count();
    let larger = a.len().max(b.len());
    common as f64 / larger.max(1) as f64
}

/// The words of a `SKILL.md`, less its name and the keys that every skill has.
fn words<'t>(text: &'t str, name: &str) -> BTreeSet<&'t str> {
    let all = text.split(|c: char| !c.is_alphanumeric() && c != '-');
    all.filter(|word| !["", "---", "name", "description", name].contains(word)).collect()
}
