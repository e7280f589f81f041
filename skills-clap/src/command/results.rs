//! What happened to each skill, as text and as JSON.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;
use std::{fmt, io};

use serde_json::{Value, json};
use skills_runtime::Client;
use skills_runtime::install::{Conflict, Outcome, Status};

use super::folders::Folder;
use crate::instructions::FileResults;
use crate::terminal::message;

pub(super) const JSON_VERSION: u32 = 1;

const REFUSED: u8 = 1;
pub(super) const FAILED: u8 = 2;

/// What became of each skill, by its name.
pub(super) type SkillResults = Vec<(String, io::Result<SkillResult>)>;

pub(super) enum SkillResult {
    Status(Status),
    Outcome(Outcome),
    /// The skill is installed, and this version of the program does not have it.
    Retired,
    /// The skill is retired, but `install` could not remove it.
    RetiredButKept(Conflict),
    /// The skill was not uninstalled, since it was installed for these other agents too.
    KeptFor(Vec<Client>),
    /// The skill is a link to its copy in another of the folders, as `npx skills` makes.
    Linked,
    /// The user has put an identical copy there.
    OwnCopy(Box<SkillResult>),
    /// The skill was not installed, since these agents would offer it to their models.
    ForUsersOnly(Vec<&'static str>),
    /// The tool's old installer left this copy, under another name or in an agent's older folder.
    EarlierCopy,
    /// An earlier copy was removed, and its files were saved.
    RemovedAndSaved,
    /// The skill is in the other scope, or in a folder that belongs to an agent that was not named.
    Elsewhere,
}

impl SkillResult {
    /// What was done to the skill, if that was left to the installer.
    pub fn outcome(&self) -> Option<&Outcome> {
        match self {
            Self::Outcome(outcome) => Some(outcome),
            Self::RemovedAndSaved => Some(&Outcome::Removed),
            _ => None,
        }
    }

    pub fn is_written(&self) -> bool {
        matches!(self.code(), "installed" | "updated")
    }

    pub fn is_removed(&self) -> bool {
        self.code() == "removed"
    }

    pub fn is_skipped(&self) -> bool {
        self.code() == "skipped"
    }

    /// The `result` in JSON.
    fn code(&self) -> &'static str {
        match self {
            Self::Status(status) => status_code(status),
            Self::Outcome(outcome) => outcome_code(outcome),
            Self::Retired | Self::RetiredButKept(_) => "retired",
            Self::KeptFor(_) => "kept",
            Self::Linked => "linked",
            Self::OwnCopy(result) => result.code(),
            Self::ForUsersOnly(_) => "skipped",
            Self::EarlierCopy => "earlier",
            Self::RemovedAndSaved => "removed",
            Self::Elsewhere => "elsewhere",
        }
    }
}

impl fmt::Display for SkillResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Status(status) => write!(f, "{status}"),
            Self::Outcome(outcome) => write!(f, "{outcome}"),
            Self::Retired => f.write_str("not in this version"),
            Self::RetiredButKept(conflict) => {
                write!(f, "not in this version, but kept: {conflict}")
            }
            Self::KeptFor(agents) => {
                let names: Vec<_> = agents.iter().map(|client| client.name()).collect();
                write!(f, "kept, since it is installed here for {} too", names.join(", "))
            }
            Self::Linked => f.write_str("a link to the one in another folder"),
            Self::OwnCopy(result) => write!(
                f,
                "{result}; this copy is your own, so the tool will not update or remove it"
            ),
            Self::ForUsersOnly(agents) => write!(
                f,
                "skipped, since it is for users only and {} would offer it to the model; name it to install it",
                agents.join(", ")
            ),
            Self::EarlierCopy => {
                f.write_str("a copy from an earlier version, which `install` replaces")
            }
            Self::RemovedAndSaved => f.write_str(
                "removed, as a copy from an earlier version; its files are saved in .skills-install/removed",
            ),
            Self::Elsewhere => {
                f.write_str("still installed, in a folder that this command does not work in")
            }
        }
    }
}

pub(super) struct FolderResults {
    pub folder: Folder,
    pub skills: SkillResults,
}

impl FolderResults {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.skills.iter().map(|(name, _)| name.as_str())
    }

    /// Why skills were left alone.
    pub fn conflicts(&self) -> impl Iterator<Item = &Conflict> {
        self.skills.iter().filter_map(|(_, result)| conflict(result.as_ref().ok()?.outcome()?))
    }

    pub fn has_error(&self) -> bool {
        self.skills.iter().any(|(_, result)| result.is_err())
    }

    fn text(&self) -> String {
        let mut text = self.folder.path.display().to_string();
        if !self.folder.clients.is_empty() {
            text += &format!(" ({})", self.agents().join(", "));
        }
        text += "\n";
        if self.skills.is_empty() {
            text += "  nothing is installed\n";
        }
        for (name, result) in &self.skills {
            text += &format!("  {name}: {}\n", message(result));
        }
        text
    }

    fn json(&self) -> Value {
        let mut skills = Vec::new();
        for (name, result) in &self.skills {
            let code = result.as_ref().map_or("error", SkillResult::code);
            skills.push(json!({"name": name, "result": code, "message": message(result)}));
        }
        let mut folder = json!({
            "dir": self.folder.path.to_string_lossy(),
            "agents": self.agents(),
            "skills": skills,
        });
        if let Some(scope) = self.folder.scope {
            folder["scope"] = scope.name().into();
        }
        folder
    }

    fn agents(&self) -> Vec<&str> {
        self.folder.clients.iter().map(|client| client.name()).collect()
    }
}

/// All that one command did.
pub(super) struct Report {
    pub folders: Vec<FolderResults>,
    pub instruction_files: FileResults,
    pub left_elsewhere: Vec<FolderResults>,
}

impl Report {
    /// Why the blocks in files of instructions were left alone.
    pub fn block_conflicts(&self) -> impl Iterator<Item = &Conflict> {
        self.instruction_files.values().flatten().filter_map(conflict)
    }

    pub fn exit_status(&self) -> ExitCode {
        let has_error = self.folders.iter().any(FolderResults::has_error)
            || self.instruction_files.values().any(Result::is_err);
        let conflicts = self.folders.iter().flat_map(FolderResults::conflicts);
        if has_error {
            ExitCode::from(FAILED)
        } else if conflicts.chain(self.block_conflicts()).next().is_some() {
            ExitCode::from(REFUSED)
        } else {
            ExitCode::SUCCESS
        }
    }

    pub fn text(&self) -> String {
        let mut text: String = self.folders.iter().map(FolderResults::text).collect();
        for (path, result) in &self.instruction_files {
            text += &format!("{}\n  block: {}\n", path.display(), message(result));
        }
        if text.is_empty() && self.left_elsewhere.is_empty() {
            "nothing is installed\n".into()
        } else {
            text
        }
    }

    pub fn json(&self, is_dry_run: bool) -> Value {
        let all_folders = self.folders.iter().chain(&self.left_elsewhere);
        let folders: Vec<_> = all_folders.map(FolderResults::json).collect();
        let mut report =
            json!({"version": JSON_VERSION, "dry_run": is_dry_run, "folders": folders});
        if !self.instruction_files.is_empty() {
            report["instruction_files"] = self.instruction_files.iter().map(file_json).collect();
        }
        report
    }
}

/// The names of the skills whose result passes `test`.
pub(super) fn names_where(
    results: &SkillResults,
    test: fn(&SkillResult) -> bool,
) -> BTreeSet<&str> {
    let passing = results.iter().filter(|(_, result)| result.as_ref().is_ok_and(test));
    passing.map(|(name, _)| name.as_str()).collect()
}

fn conflict(outcome: &Outcome) -> Option<&Conflict> {
    if let Outcome::Refused(conflict) = outcome { Some(conflict) } else { None }
}

fn file_json((path, result): (&PathBuf, &io::Result<Outcome>)) -> Value {
    let code = result.as_ref().map_or("error", outcome_code);
    json!({"file": path.to_string_lossy(), "result": code, "message": message(result)})
}

fn status_code(status: &Status) -> &'static str {
    match status {
        Status::NotInstalled => "not-installed",
        Status::Current => "current",
        Status::Outdated => "outdated",
        Status::Conflict(Conflict::Edited(_)) => "edited",
        Status::Conflict(Conflict::Newer(_)) => "newer",
        _ => "foreign",
    }
}

fn outcome_code(outcome: &Outcome) -> &'static str {
    match outcome {
        Outcome::Installed => "installed",
        Outcome::Updated => "updated",
        Outcome::Removed | Outcome::RemovedExceptAdditions => "removed",
        Outcome::Refused(_) => "refused",
        _ => "unchanged",
    }
}
