//! What happened to each skill, as text and as JSON.

use std::io;

use serde_json::{Value, json};
use skills_runtime::install::{Conflict, Outcome, Status};

use super::folders::Folder;

pub(super) const JSON_VERSION: u32 = 1;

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
}

pub(super) struct FolderResults {
    pub folder: Folder,
    pub skills: Vec<(String, io::Result<Verdict>)>,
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
        json!({
            "dir": self.folder.path.to_string_lossy(),
            "agents": self.agents(),
            "skills": Value::from_iter(skills),
        })
    }

    fn agents(&self) -> Vec<&str> {
        self.folder.clients.iter().map(|client| client.name()).collect()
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
        Verdict::Linked => "linked",
        Verdict::ForUsersOnly(_) => "skipped",
        Verdict::OwnCopy(verdict) => code(verdict),
    }
}
