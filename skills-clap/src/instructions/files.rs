//! Which file of instructions an agent reads, and which files that one hides.
//!
//! Claude Code reads `AGENTS.md` only if there is no `CLAUDE.md`. So a new `CLAUDE.md` would take the
//! project's rules from it. opencode does the same the other way round.

use std::path::{Path, PathBuf};

use skills_runtime::__private::Places;
use skills_write::single;

use super::block::without_blocks;

/// The file that the agent with these `places` reads now. If that is not there, making it hides
/// nothing from this agent.
pub(super) fn file_in_force(places: &Places) -> Option<&PathBuf> {
    for group in &places.instruction_groups {
        if let Some(file) = group.iter().find(|file| has_text(file)) {
            return Some(file);
        }
        let name = group[0].file_name()?;
        if places.other_folders.iter().any(|folder| has_text(&folder.join(name))) {
            return Some(&group[0]);
        }
    }
    places.instructions.as_ref()
}

/// The files with text of the user's that this agent passes over while `file` is there.
pub(super) fn hidden_by<'a>(file: &Path, places: &'a Places) -> Vec<&'a PathBuf> {
    let groups = places.instruction_groups.iter();
    let later_groups = groups.skip_while(|group| !group.iter().any(|own| own == file)).skip(1);
    later_groups.flatten().filter(|other| has_own_text(&contents(other))).collect()
}

/// Whether a file with these `bytes` has more than the blocks of tools.
pub(super) fn has_own_text(bytes: &[u8]) -> bool {
    !without_blocks(bytes).trim_ascii().is_empty()
}

/// An agent takes an empty file for none.
fn has_text(file: &Path) -> bool {
    !contents(file).trim_ascii().is_empty()
}

fn contents(file: &Path) -> Vec<u8> {
    single::read(file).ok().flatten().unwrap_or_default()
}
