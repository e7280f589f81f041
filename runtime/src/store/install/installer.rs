//! Decides what to do with each of one tool's skills.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use fs_err as fs;
use semver::Version;
use skills_core::path;
use skills_core::spec::SKILL_MD;
use skills_write::{
    Change, Deleted, Digest, Edits, Job, Lock, Plan, Progress, Record, Refusal, SkillFolder,
    SourcePaths, WantedFiles, folder_name, has_files, metadata, real_path, single,
};

use super::codex;
use super::record::{Claim, Install, Records};
use super::status::{Conflict, Outcome, Status};
use crate::client::Client;
use crate::skill::Skill;
use crate::store::files::{portable_files, served_files};

/// Installs one tool's skills in one skills directory.
// Its hidden methods are for `skills-clap`, and may change in any release.
#[derive(Clone, Debug)]
#[must_use]
pub struct Installer {
    pub(super) owner: String,
    pub(super) dir: PathBuf,
    pub(super) version: Option<Version>,
    /// Which binary of the tool's package this is, where that is known.
    pub(super) binary: Option<String>,
    /// The names of the agents that it installs for.
    pub(super) agents: BTreeSet<String>,
    pub(super) deleted: Deleted,
    pub(super) is_earlier_install: fn(&Path) -> bool,
    pub(super) force: bool,
    pub(super) dry_run: bool,
}

/// What `install` is to do with one skill.
enum Decision<'a> {
    Refuse(Conflict),
    /// The same skill is there, and is not ours to record: the user's copy, a link, or the source.
    UseCopy,
    /// `old` is what is ours in the folder before `change`.
    Write {
        change: Box<Change<'a>>,
        old: Box<Install>,
        outcome: Outcome,
    },
}

impl Installer {
    /// An installer for the tool called `owner`, working in the skills directory `dir`: one from
    /// [`Client`](crate::Client), or any other. Keep `owner` the same across releases.
    pub fn new(owner: impl Into<String>, dir: impl Into<PathBuf>) -> Self {
        Self {
            owner: owner.into(),
            dir: dir.into(),
            version: None,
            binary: None,
            agents: BTreeSet::new(),
            deleted: Deleted::Restore,
            is_earlier_install: |_| false,
            force: false,
            dry_run: false,
        }
    }

    /// Records the tool's version, and refuses to replace what a later one installed.
    pub fn with_version(self, version: Version) -> Self {
        Self { version: Some(version), ..self }
    }

    /// Takes over the folders that the tool wrote before it used this installer.
    ///
    /// `is_ours` is given a skill's folder that has no record. If it returns true, the skill's
    /// files there are overwritten and any others stay, so return false if it may hold an edit.
    pub fn with_earlier_installs(self, is_ours: fn(&Path) -> bool) -> Self {
        Self { is_earlier_install: is_ours, ..self }
    }

    /// Overwrites the user's edits, newer installs, and skills of the same name from elsewhere, and
    /// uninstalls edited files. Files that the user added always stay.
    pub fn force(self) -> Self {
        Self { force: true, ..self }
    }

    /// Returns what would happen, and writes nothing.
    pub fn dry_run(self) -> Self {
        Self { dry_run: true, ..self }
    }

    /// Says which binary of the tool's package this is, so that it leaves the others' skills alone.
    #[doc(hidden)]
    pub fn with_binary(self, binary: Option<&str>) -> Self {
        Self { binary: binary.map(String::from), ..self }
    }

    /// Records that it installs for `agents`.
    #[doc(hidden)]
    pub fn with_agents(self, agents: &[Client]) -> Self {
        Self { agents: agents.iter().map(|client| client.name().into()).collect(), ..self }
    }

    /// The names of the skills that this tool has installed here, in any version, sorted. A skill
    /// whose record is damaged is left out, and [`status`](Self::status) says what is wrong.
    ///
    /// # Errors
    ///
    /// If the records cannot be listed.
    pub fn installed(&self) -> io::Result<Vec<String>> {
        Self { binary: None, ..self.clone() }.installed_with(&[])
    }

    /// The same, less the skills of the package's other binaries, unless they are among `skills` too.
    #[doc(hidden)]
    pub fn installed_with(&self, skills: &[&Skill]) -> io::Result<Vec<String>> {
        let shipped = all_names(skills);
        let mut installs = self.records().all_ours()?;
        installs.retain(|name, install| {
            !install.record.is_empty()
                && (shipped.contains(name.as_str()) || !self.is_of_other_binary(install))
        });
        Ok(installs.into_keys().collect())
    }

    /// Whether `name` has a record that is this tool's, or that is damaged and so may be.
    #[must_use]
    pub fn has_record(&self, name: &str) -> bool {
        match self.records().claim(name) {
            Ok(Claim::Ours(install)) => !install.record.is_empty(),
            Ok(_) => false,
            Err(_) => folder_name(name).is_ok(),
        }
    }

    /// The names of the agents that the skill called `name` is known to be installed for.
    #[doc(hidden)]
    pub fn agents_of(&self, name: &str) -> BTreeSet<String> {
        self.records().ours(name).map(|install| install.agents).unwrap_or_default()
    }

    /// The agents that any of the tool's skills here is known to be installed for.
    #[doc(hidden)]
    pub fn installed_agents(&self) -> Vec<Client> {
        let installs = self.records().all_ours().unwrap_or_default().into_values();
        let present = installs.filter(|install| !install.record.is_empty());
        let names: BTreeSet<_> = present.flat_map(|install| install.agents).collect();
        Client::all().filter(|client| names.contains(client.name())).collect()
    }

    /// Compares what is installed with `skill`. It writes nothing.
    ///
    /// # Errors
    ///
    /// If a file or the record cannot be read, or the skill's name cannot be a folder's.
    pub fn status(&self, skill: &Skill) -> io::Result<Status> {
        let files = files_to_install(skill)?;
        Ok(match self.unforced().decide(skill, &files)? {
            Decision::Refuse(conflict) => Status::Conflict(conflict),
            Decision::Write { outcome: Outcome::Installed, .. } => Status::NotInstalled,
            Decision::Write { outcome: Outcome::Updated, .. } => Status::Outdated,
            Decision::Write { .. } | Decision::UseCopy => Status::Current,
        })
    }

    /// Installs or updates `skill`. An identical copy that has no record stays the user's. A file
    /// that was deleted comes back, even if an edit to another stops the update. If this
    /// is interrupted, any version of the tool can install or uninstall afterwards.
    ///
    /// # Errors
    ///
    /// As for [`status`](Self::status), and if a file cannot be written.
    pub fn install(&self, skill: &Skill) -> io::Result<Outcome> {
        self.install_reusing_lock(&mut None, skill)
    }

    /// Takes `lock` if the caller has none yet, and leaves it held for the next skill.
    #[doc(hidden)]
    pub fn install_reusing_lock(
        &self,
        lock: &mut Option<Lock>,
        skill: &Skill,
    ) -> io::Result<Outcome> {
        // A name that cannot be a folder's is refused before anything is written.
        self.folder(skill.name())?;
        if lock.is_none() && !self.dry_run {
            fs::create_dir_all(&self.dir)?;
            *lock = self.lock()?;
        }
        self.install_with_lock(lock.as_ref(), skill)
    }

    /// Without a lock, it writes nothing, and returns what would happen.
    pub(super) fn install_with_lock(
        &self,
        lock: Option<&Lock>,
        skill: &Skill,
    ) -> io::Result<Outcome> {
        let files = files_to_install(skill)?;
        let (change, old, outcome) = match self.decide(skill, &files)? {
            Decision::Refuse(conflict) => {
                if let (Some(lock), Conflict::Edited(_), Deleted::Restore) =
                    (lock, &conflict, self.deleted)
                {
                    self.restore_deleted(lock, skill, files.clone())?;
                }
                return Ok(Outcome::Refused(conflict));
            }
            Decision::UseCopy => return Ok(Outcome::Unchanged),
            Decision::Write { change, old, outcome } => (change, old, outcome),
        };
        let records = self.records();
        records.check_writable(skill.name())?;
        let Some(lock) = lock else { return Ok(outcome) };

        let mut install = Install { uninstalled: false, ..*old };
        install.binaries.extend(self.binary.clone());
        install.agents.extend(self.agents.clone());
        for old_name in skill.old_names() {
            install.agents.extend(self.agents_of(old_name));
        }
        Job::new(lock, [&*change]).run(|progress| {
            install.record = change.record_at(progress);
            if progress == Progress::Finished {
                install.requires = skill.requires().map(String::from).collect();
                // An older tool that finds the same files must not lower the recorded version.
                if outcome != Outcome::Unchanged || install.tool_version < self.version {
                    install.tool_version.clone_from(&self.version);
                }
            }
            records.write(lock, skill.name(), install.clone())
        })?;
        Ok(outcome)
    }

    /// Writes those of `files` that are gone, and are just as the record has them.
    fn restore_deleted(
        &self,
        lock: &Lock,
        skill: &Skill,
        mut files: WantedFiles,
    ) -> io::Result<()> {
        let Some(install) = self.records().ours(skill.name()) else { return Ok(()) };
        let folder = self.folder(skill.name())?;
        files.retain(|file, wanted| {
            install.record.files.get(file) == Some(&Digest::of(&wanted.bytes))
                && path::join(&folder, file).symlink_metadata().is_err()
        });
        let sources = self.sources(&[skill]);
        let plan =
            self.skill_folder(&folder, Some(&Record::default()), &sources).plan(&files, &files)?;
        match plan {
            Plan::Write(change) => Job::new(lock, [&change]).run(|_| Ok(())),
            Plan::UseCopy | Plan::Refuse(_) => Ok(()),
        }
    }

    fn decide<'a>(&self, skill: &Skill, files: &'a WantedFiles) -> io::Result<Decision<'a>> {
        let folder = self.folder(skill.name())?;
        let claim = match self.records().claim(skill.name()) {
            Ok(Claim::Ours(mut install)) if install.tool_version == self.version => {
                // One release may be built from a checkout with LF, and from one with CRLF.
                install.record.accept_line_ends_of(files);
                // Two binaries of one release may each have a `notes`. If the files differ, the
                // other binary's is another skill, and must not be replaced.
                let is_other_skill = self.is_of_other_binary(&install)
                    && install.record.files != Record::of(files).files;
                if is_other_skill { Claim::AnotherTool } else { Claim::Ours(install) }
            }
            // Force replaces a record that cannot be read.
            Err(_) if self.force => Claim::AnotherTool,
            claim => claim?,
        };
        let original = served_files(skill)?;
        let sources = self.sources(&[skill]);
        // Even force does not write a source, or through a link, which may lead anywhere: `npx skills`
        // links one agent's folder to another's.
        let is_link_or_file = metadata(&folder)?.is_some_and(|found| !found.is_dir());
        if is_link_or_file || sources.contain(&folder) {
            let conflict = if !is_link_or_file {
                Conflict::Source
            } else if self.force {
                // `Foreign` tells the user to try force, so it is no answer once they have.
                Conflict::InTheWay(vec![skill.name().into()])
            } else {
                Conflict::Foreign
            };
            let is_copy =
                folder.is_dir() && (has_files(&folder, files)? || has_files(&folder, &original)?);
            return Ok(if is_copy { Decision::UseCopy } else { Decision::Refuse(conflict) });
        }

        let taken_over = || -> io::Result<_> {
            let record = Record::default().taking_over(&folder, files)?;
            Ok(Some(Box::new(Install { record, ..Install::default() })))
        };
        let changes_owner = matches!(claim, Claim::AnotherTool);
        let old = match claim {
            _ if !folder.exists() => None,
            Claim::Ours(install) => Some(install),
            Claim::Nobody if (self.is_earlier_install)(&folder) => taken_over()?,
            Claim::Nobody => None,
            Claim::AnotherTool if self.force => taken_over()?,
            Claim::AnotherTool => return Ok(Decision::Refuse(Conflict::Foreign)),
        };
        let record = old.as_ref().map(|install| &install.record);
        let change = match self.skill_folder(&folder, record, &sources).plan(files, &original)? {
            Plan::Write(change) => Box::new(change),
            Plan::UseCopy => return Ok(Decision::UseCopy),
            // A file of the user's where ours would go is reported as an edit at first. Only with
            // force are they told to move it.
            Plan::Refuse(Refusal::InTheWay(paths)) if !self.force => {
                return Ok(Decision::Refuse(Conflict::Edited(paths)));
            }
            Plan::Refuse(refusal) => return Ok(Decision::Refuse(Conflict::of(refusal))),
        };

        let old = old.unwrap_or_default();
        let outcome = if change.is_empty() && !changes_owner {
            Outcome::Unchanged
        } else if let Some(newer) = self.newer_version(&old) {
            return Ok(Decision::Refuse(Conflict::Newer(newer)));
        } else if change.is_first() {
            Outcome::Installed
        } else {
            Outcome::Updated
        };
        Ok(Decision::Write { change, old, outcome })
    }

    /// Whether only other binaries of the tool's package are known to ship the skill of `install`.
    pub(super) fn is_of_other_binary(&self, install: &Install) -> bool {
        let Some(binary) = &self.binary else { return false };
        !install.binaries.is_empty() && !install.binaries.contains(binary)
    }

    pub(super) fn skill_folder<'r>(
        &self,
        path: &'r Path,
        record: Option<&'r Record>,
        sources: &'r SourcePaths,
    ) -> SkillFolder<'r> {
        let edits = if self.force { Edits::Overwrite } else { Edits::Keep };
        SkillFolder { path, record, edits, deleted: self.deleted, sources }
    }

    pub(super) fn has_skill_md(&self, name: &str) -> bool {
        self.folder(name).is_ok_and(|folder| folder.join(SKILL_MD).exists())
    }

    pub(super) fn unforced(&self) -> Self {
        Self { force: false, ..self.clone() }
    }

    /// The later version that made `install`, unless force overrides it. After an interrupted change,
    /// no version is installed.
    pub(super) fn newer_version(&self, install: &Install) -> Option<Version> {
        if self.force || install.record.is_interrupted() {
            return None;
        }
        let installed = install.tool_version.as_ref()?;
        let is_later = installed.cmp_precedence(self.version.as_ref()?).is_gt();
        is_later.then(|| installed.clone())
    }

    /// Keeps other installers out. There is no lock in a dry run, or if nothing is there to change.
    #[doc(hidden)]
    pub fn lock(&self) -> io::Result<Option<Lock>> {
        if self.dry_run || !self.dir.is_dir() {
            return Ok(None);
        }
        Lock::wait(&self.dir).map(Some)
    }

    /// The folders that `skills` come from, as far as this directory could be among them. Even without
    /// a skill, that is the `skills` folder of a package which has the tool's name.
    #[doc(hidden)]
    pub fn sources(&self, skills: &[&Skill]) -> SourcePaths {
        let mut found = Vec::new();
        // Each is a package, with the paths to its manifest and to a source from one folder.
        let mut in_checkouts = BTreeSet::from([(self.owner.as_str(), "Cargo.toml", "skills")]);
        for skill in skills {
            found.extend(skill.location().and_then(Path::parent).map(PathBuf::from));
            if let Some(checkout) = skill.checkout() {
                for &(manifest, source) in checkout.sources {
                    in_checkouts.insert((checkout.package, manifest, source));
                }
            }
        }
        let dir = real_path(&self.dir);
        for (package, manifest, source) in in_checkouts {
            for ancestor in dir.ancestors() {
                if names_package(&path::join(ancestor, manifest), package) {
                    found.push(path::join(ancestor, source));
                }
            }
        }
        found.into_iter().collect()
    }

    pub(super) fn records(&self) -> Records<'_> {
        Records::new(&self.dir, &self.owner)
    }

    pub(super) fn folder(&self, name: &str) -> io::Result<PathBuf> {
        Ok(self.dir.join(folder_name(name)?))
    }
}

/// The names of `skills`, and their old names.
pub(super) fn all_names<'a>(skills: &[&'a Skill]) -> BTreeSet<&'a str> {
    skills.iter().flat_map(|skill| skill.old_names().into_iter().chain([skill.name()])).collect()
}

fn files_to_install(skill: &Skill) -> io::Result<WantedFiles<'_>> {
    let mut files = portable_files(skill)?;
    if !skill.is_model_invocable() {
        codex::forbid_implicit_invocation(&mut files);
    }
    Ok(files)
}

/// Whether `manifest` has the line `name = "PACKAGE"`. The runtime has no TOML parser.
fn names_package(manifest: &Path, package: &str) -> bool {
    let Ok(Some(bytes)) = single::read(manifest) else { return false };
    String::from_utf8_lossy(&bytes).lines().any(|line| {
        let setting = line.split('#').next().unwrap_or_default();
        setting.replace([' ', '\t', '"', '\''], "").strip_prefix("name=") == Some(package)
    })
}
