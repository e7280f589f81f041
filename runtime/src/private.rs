//! What generated code and the project's other crates use. It may change in any release.
#![allow(missing_docs)]

pub use core::option::Option::{None, Some};
pub use core::{include_bytes as bytes, include_str as text};

pub use skills_core::spec::Irregularity;
pub use skills_macros::{embed, embed_enum};

pub use crate::skill::Skill;
pub use crate::skill::embedded::{EmbeddedFile, EmbeddedSkill, MacroCall, ProjectMarks, USUAL};
use crate::skill::handle::Repr;
use crate::skill::{Skills, UnknownSkill};
#[cfg(feature = "extract")]
pub use crate::store::files::{own_files, portable_files};
#[cfg(feature = "extract")]
pub use crate::{client::Places, store::install::removal::Outcomes};
#[cfg(feature = "fs")]
pub use crate::{load::convert::as_embedded, store::install::record::is_installed};

/// A `Skill` for each of `records`.
pub const fn handles<const N: usize>(records: &'static [EmbeddedSkill; N]) -> [Skill; N] {
    let mut skills = [const { Skill(Repr::Embedded(&USUAL)) }; N];
    let mut index = 0;
    while index < N {
        // Assigning would drop the blank, and a destructor cannot run at compile time.
        let blank = std::mem::replace(&mut skills[index], Skill(Repr::Embedded(&records[index])));
        std::mem::forget(blank);
        index += 1;
    }
    skills
}

pub const fn skills(
    skills: &'static [Skill],
    catalogs: [&'static str; 3],
    sources: Option<&'static MacroCall>,
    package: [Option<&'static str>; 2],
) -> Skills {
    let [package_name, package_version] = package;
    Skills { skills, catalogs, sources, package_name, package_version }
}

#[inline]
pub const fn nth(skills: Skills, index: usize) -> &'static Skill {
    &skills.skills[index]
}

pub fn position(skills: Skills, name: &str) -> Result<usize, UnknownSkill> {
    skills.position(name).ok_or_else(|| UnknownSkill::new(name, skills))
}

/// The path from the package's folder to the `SKILL.md` that `skill` was embedded from.
pub fn source_path(skill: &Skill) -> Option<&'static str> {
    match skill.0 {
        Repr::Embedded(record) if !record.source.is_empty() => Some(record.source),
        _ => None,
    }
}

/// What people type in place of the client's name.
#[cfg(feature = "extract")]
pub fn alias(client: crate::client::Client) -> Option<&'static str> {
    client.row().alias
}
