//! A skill's files, as they are written to disk.

use std::io;

use skills_core::path;
use skills_core::spec::SKILL_MD;
use skills_write::{File, Files};

use crate::skill::{Resource, Skill};

/// Every file in the folder of `skill`, its `SKILL.md` included.
pub(crate) fn own_files(skill: &Skill) -> io::Result<Files<'_>> {
    let mut files = Files::from([(SKILL_MD.into(), File::plain(skill.skill_md()))]);
    for resource in skill.resources() {
        if !path::is_writable(resource.path()) {
            let message = format!("{:?} is no path on this system", resource.path());
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        files.insert(resource.path().into(), read(resource)?);
    }
    Ok(files)
}

pub(super) fn read(resource: Resource<'_>) -> io::Result<File<'_>> {
    Ok(File { bytes: resource.read()?, is_executable: resource.is_executable() })
}
