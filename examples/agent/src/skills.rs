//! Loads the agent's own skills, and then the user's and the project's, which can replace them.

use anyhow::Result;
use skills_runtime::{Registry, Skills, Source, Trust, include_skills, project_root};

use crate::terminal;

static SKILLS: Skills = include_skills!("skills");

/// Loads every layer, and tells the user what was broken, hidden or left out.
pub fn load(trust_project: bool) -> Result<Registry> {
    let registry = Registry::from(&SKILLS);
    let trust = if trust_project { Trust::Trusted } else { Trust::Untrusted };
    for source in [Source::user(), Source::project(project_root("."), trust)] {
        let report = registry.load(source)?;
        if !report.is_empty() {
            terminal::note(&report.to_string());
        }
        if !report.untrusted().is_empty() {
            terminal::note("If you trust whoever wrote this project, pass --trust-project.");
        }
    }
    Ok(registry)
}
