//! The index that clients fetch from `/.well-known/agent-skills/`, and the files that it lists.

use std::path::{Path, PathBuf};

use anyhow::Result;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;
use skills_core::path;
use skills_core::spec::SKILL_MD;
use skills_runtime::Skill;

use super::archive::{contents, zip};
use crate::atomic;
use crate::contents::digest;

const SCHEMA: &str = "https://schemas.agentskills.io/discovery/0.2.0/schema.json";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'/');

/// Returns the file of each skill, and then the index.
pub fn write<'a>(skills: impl Iterator<Item = &'a Skill>, out: &Path) -> Result<Vec<PathBuf>> {
    let dir = out.join(".well-known").join("agent-skills");
    let (mut entries, mut written) = (Vec::new(), Vec::new());
    for skill in skills {
        let contents = contents(skill)?;
        let (kind, name, bytes) = match contents.0.len() {
            1 => ("skill-md", format!("{}/{SKILL_MD}", skill.name()), skill.skill_md().into()),
            _ => ("archive", format!("{}.zip", skill.name()), zip(&contents, "")?),
        };
        let file = path::join(&dir, &name);
        atomic::write(&file, &bytes)?;
        written.push(file);
        entries.push(json!({
            "name": skill.name(),
            "description": skill.description(),
            "type": kind,
            "url": utf8_percent_encode(&name, ESCAPED).to_string(),
            "digest": digest(&bytes),
        }));
    }
    // Last, so that it never lists a file that is not there.
    let index = dir.join("index.json");
    atomic::write(
        &index,
        format!("{:#}\n", json!({"$schema": SCHEMA, "skills": entries})).as_bytes(),
    )?;
    written.push(index);
    Ok(written)
}
