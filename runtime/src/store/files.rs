//! A skill's files, as they are written to disk.

use std::io;

use skills_core::path;
use skills_core::spec::SKILL_MD;
use skills_write::{WantedFile, WantedFiles};

use super::relocation::relocate;
use crate::skill::{Resource, Skill};

/// Every file in the folder of `skill`, its `SKILL.md` included.
pub(crate) fn own_files(skill: &Skill) -> io::Result<WantedFiles<'_>> {
    with_skill_md(skill, skill.resources())
}

/// The files of `skill` that a model may see.
pub(crate) fn served_files(skill: &Skill) -> io::Result<WantedFiles<'_>> {
    with_skill_md(skill, skill.served_resources())
}

/// The files of `skill` as they are installed or packed, with paths that work where skills lie
/// side by side.
pub(crate) fn portable_files(skill: &Skill) -> io::Result<WantedFiles<'_>> {
    let mut files = served_files(skill)?;
    relocate(skill, &mut files)?;
    Ok(files)
}

fn with_skill_md<'a>(
    skill: &'a Skill,
    resources: impl Iterator<Item = Resource<'a>>,
) -> io::Result<WantedFiles<'a>> {
    let mut files = WantedFiles::from([(SKILL_MD.into(), WantedFile::plain(skill.skill_md()))]);
    for resource in resources {
        if !path::is_writable(resource.path()) {
            let message = format!("{:?} is no path on this system", resource.path());
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        files.insert(resource.path().into(), resource.to_file()?);
    }
    Ok(files)
}
