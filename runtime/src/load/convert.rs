//! Turns checked skills into those of this crate.

use std::path::Path;
use std::sync::Arc;

use skills_check::check::Checker;
use skills_check::config::Settings;
use skills_check::fs::{FileSystem, Memory};
use skills_check::load::{File, Place, Skill as Checked};

use super::findings::LoadReport;
use crate::skill::handle::{Owned, Repr};
use crate::skill::resource::{Contents, OwnedFile};
use crate::skill::{Origin, Skill};

/// Reads and checks the skills under `root`.
pub(super) fn from_memory(files: &Memory, root: &Path, origin: Origin) -> (Vec<Skill>, LoadReport) {
    let found = Checker::new(files, &Settings::default()).run(&[root.into()]);
    let contents = |place: &Place, file: &File| {
        Contents::Memory(
            files.read_all(&place.dir.join(&file.path)).expect("the file was just listed"),
        )
    };
    let skills = found.skills.into_iter().map(|skill| convert(skill, origin, contents));
    (skills.collect(), LoadReport::new(found.diagnostics))
}

/// A skill whose resources stay on disk until they are read.
#[cfg(feature = "fs")]
pub(crate) fn from_disk(skill: Checked, origin: Origin) -> Skill {
    convert(skill, origin, |place, file| {
        let own = || skills_core::path::join(&place.resolved_dir, &file.path);
        Contents::Disk(file.link_target.clone().unwrap_or_else(own))
    })
}

fn convert(skill: Checked, origin: Origin, contents: impl Fn(&Place, &File) -> Contents) -> Skill {
    let files = skill.files.into_iter().map(|file| OwnedFile {
        contents: contents(&skill.place, &file),
        path: file.path,
        size: file.size,
        executable: file.is_executable,
    });
    Skill(Repr::Shared(Arc::new(Owned {
        name: skill.name,
        description: skill.description,
        frontmatter: skill.frontmatter,
        allowed_tools: skill.allowed_tools,
        text: skill.source.text.clone(),
        original: skill.source.original.clone(),
        body_start: skill.body_start,
        model_invocable: skill.model_invocable,
        user_invocable: skill.user_invocable,
        irregularity: skill.irregularity,
        files: files.collect(),
        origin,
        location: (!matches!(origin, Origin::BuiltIn | Origin::Code))
            .then_some(skill.place.skill_md),
    })))
}
