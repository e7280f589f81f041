//! The sizes that the settings can raise.

use std::collections::BTreeMap;

use bytesize::ByteSize;
use serde::Deserialize;
use skills_core::spec::MAX_FILE_SIZE;

/// Something whose size is limited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub enum Size {
    /// One `SKILL.md`.
    #[serde(rename = "skill-md-size")]
    SkillMd,
    /// One frontmatter.
    #[serde(rename = "frontmatter-size")]
    Frontmatter,
    /// One resource.
    #[serde(rename = "file-size")]
    File,
    /// All the files of one skill.
    #[serde(rename = "skill-size")]
    Skill,
}

/// `[package.metadata.skills.limits]`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct Limits(BTreeMap<Size, ByteSize>);

impl Limits {
    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// The largest size that passes.
    pub fn of(&self, size: Size) -> ByteSize {
        self.0.get(&size).copied().unwrap_or(match size {
            Size::SkillMd => ByteSize::mib(4),
            Size::Frontmatter => ByteSize::kib(64),
            Size::File => ByteSize::b(MAX_FILE_SIZE),
            Size::Skill => ByteSize::mib(512),
        })
    }
}
