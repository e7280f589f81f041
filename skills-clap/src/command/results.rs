//! What happened to each skill, as text and as JSON.

use std::io;

use serde_json::{Value, json};
use skills_runtime::install::{Conflict, Outcome, Status};

use super::folders::Folder;
use crate::instructions::FileResult;

pub(super) const JSON_VERSION: u32 = 1;

/// What became of each skill, by its name.
pub(super) type Results = Vec<(String, io::Result<Verdict>)>;

pub(super) enum Verdict {
    Status(Status),
    Outcome(Outcome),
    /// It is installed, and this version of the program does not have it.
    NotShipped,
    /// The same, and `install` did not remove it.
    Kept(Conflict),
    /// It is a link to the same skill in another of the folders, as `npx skills` makes.
    Linked,
    /// The user has put an identical copy there.
    OwnCopy(Box<Verdict>),
    /// It was not installed, since these agents would offer it to their models.
    ForUsersOnly(Vec<&'static str>),
    /// The tool's old installer left it, under another name or in an agent's older folder.
    EarlierCopy,
    /// The same, once it is removed.
    RemovedAndSaved,
    /// It is in the other scope, or in a folder that belongs to an agent that was not named.
    OutOfReach,
}

pub(super) struct FolderResults {
    pub folder: Folder,
    pub skills: Results,
}

impl FolderResults {
    /// Why skills were left alone.
    pub fn conflicts(&self) -> impl Iterator<Item = &Conflict> {
        self.skills.iter().filter_map(|(_, result)| match result {
            Ok(Verdict::Outcome(Outcome::Refused(conflict))) => Some(conflict),
            _ => None,
        })
    }

    /// Whether the skill called `name` has this `result` in JSON.
    pub fn has(&self, name: &str, result: &str) -> bool {
        self.skills.iter().any(|(own, verdict)| {
            own == name && verdict.as_ref().is_ok_and(|verdict| code(verdict) == result)
        })
    }

    pub fn has_error(&self) -> bool {
        self.skills.iter().any(|(_, result)| result.is_err())
    }

    pub fn text(&self) -> String {
        let agents = self.agents().join(", ");
        let agents = if agents.is_empty() { agents } else { format!(" ({agents})") };
        let lines: String = self
            .skills
            .iter()
            .map(|(name, result)| format!("  {name}: {}\n", describe(result.as_ref())))
            .collect();
        let lines = if lines.is_empty() { "  nothing is installed\n" } else { &lines };
        format!("{}{agents}\n{lines}", self.folder.path.display())
    }

    pub fn json(&self) -> Value {
        let skills = self.skills.iter().map(|(name, result)| {
            json!({"name": name, "result": result.as_ref().map_or("error", code), "message": describe(result.as_ref())})
        });
        let mut folder = json!({
            "dir": self.folder.path.to_string_lossy(),
            "agents": self.agents(),
            "skills": Value::from_iter(skills),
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
    pub instruction_files: Vec<FileResult>,
    pub left_elsewhere: Vec<FolderResults>,
}

impl Report {
    pub fn conflicts(&self) -> Vec<&Conflict> {
        let mut conflicts: Vec<_> =
            self.folders.iter().flat_map(FolderResults::conflicts).collect();
        for (_, result) in &self.instruction_files {
            if let Ok(Outcome::Refused(conflict)) = result {
                conflicts.push(conflict);
            }
        }
        conflicts
    }

    pub fn has_error(&self) -> bool {
        self.folders.iter().any(FolderResults::has_error)
            || self.instruction_files.iter().any(|(_, result)| result.is_err())
    }

    pub fn text(&self) -> String {
        let mut text: String = self.folders.iter().map(FolderResults::text).collect();
        for (path, result) in &self.instruction_files {
            text += &format!("{}\n  block: {}\n", path.display(), block_result(result).1);
        }
        if text.is_empty() && self.left_elsewhere.is_empty() {
            "nothing is installed\n".into()
        } else {
            text
        }
    }

    pub fn json(&self, dry_run: bool) -> Value {
        let folders = Value::from_iter(
            self.folders.iter().chain(&self.left_elsewhere).map(FolderResults::json),
        );
        let mut report = json!({"version": JSON_VERSION, "dry_run": dry_run, "folders": folders});
        if !self.instruction_files.is_empty() {
            let files = self.instruction_files.iter().map(|(path, result)| {
                let (code, message) = block_result(result);
                json!({"file": path.to_string_lossy(), "result": code, "message": message})
            });
            report["instruction_files"] = Value::from_iter(files);
        }
        report
    }
}

/// The `result` and the `message` of a block.
fn block_result(result: &io::Result<Outcome>) -> (&'static str, String) {
    match result {
        Ok(outcome) => (code(&Verdict::Outcome(outcome.clone())), outcome.to_string()),
        Err(error) => ("error", describe(Err(error))),
    }
}

fn describe(result: Result<&Verdict, &io::Error>) -> String {
    match result {
        Ok(Verdict::Status(status)) => status.to_string(),
        Ok(Verdict::Outcome(outcome)) => outcome.to_string(),
        Ok(Verdict::NotShipped) => "not in this version".into(),
        Ok(Verdict::Kept(conflict)) => format!("not in this version, but kept: {conflict}"),
        Ok(Verdict::Linked) => "a link to the one in another folder".into(),
        Ok(Verdict::OwnCopy(verdict)) => {
            format!(
                "{}; this copy is your own, so the tool will not update or remove it",
                describe(Ok(verdict))
            )
        }
        Ok(Verdict::ForUsersOnly(agents)) => {
            format!(
                "skipped, since it is for users only and {} would offer it to the model; name it to install it",
                agents.join(", ")
            )
        }
        Ok(Verdict::EarlierCopy) => {
            "a copy from an earlier version, which `install` replaces".into()
        }
        Ok(Verdict::RemovedAndSaved) => {
            "removed, as a copy from an earlier version; its files are saved in .skills-install/removed".into()
        }
        Ok(Verdict::OutOfReach) => "still installed, in a folder that this command does not work in".into(),
        Err(error) => format!("error: {error}"),
    }
}

fn code(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Status(Status::NotInstalled) => "not-installed",
        Verdict::Status(Status::Current) => "current",
        Verdict::Status(Status::Outdated) => "outdated",
        Verdict::Status(Status::Conflict(Conflict::Edited(_))) => "edited",
        Verdict::Status(Status::Conflict(Conflict::Newer(_))) => "newer",
        Verdict::Status(_) => "foreign",
        Verdict::Outcome(Outcome::Installed) => "installed",
        Verdict::Outcome(Outcome::Updated) => "updated",
        Verdict::Outcome(Outcome::Removed | Outcome::RemovedExceptAdditions) => "removed",
        Verdict::Outcome(Outcome::Refused(_)) => "refused",
        Verdict::Outcome(_) => "unchanged",
        Verdict::NotShipped | Verdict::Kept(_) => "retired",
        Verdict::EarlierCopy => "earlier",
        Verdict::RemovedAndSaved => "removed",
        Verdict::OutOfReach => "elsewhere",
        Verdict::Linked => "linked",
        Verdict::ForUsersOnly(_) => "skipped",
        Verdict::OwnCopy(verdict) => code(verdict),
    }
}
