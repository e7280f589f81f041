//! One `NAME.skill` for each skill: a zip with everything under `NAME/`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use skills_runtime::Skill;

use super::archive::{contents, zip};
use crate::atomic;

/// Returns the file of each skill.
pub fn write<'a>(skills: impl Iterator<Item = &'a Skill>, out: &Path) -> Result<Vec<PathBuf>> {
    let each = skills.map(|skill| {
        let file = out.join(format!("{}.skill", skill.name()));
        atomic::write(&file, &zip(&contents(skill)?, &format!("{}/", skill.name()))?)?;
        Ok(file)
    });
    each.collect()
}
