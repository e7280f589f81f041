//! What generated code and `cargo-skills` use. It may change in any release.
#![allow(missing_docs)]

pub use core::option::Option::{None, Some};
pub use core::{include_bytes as bytes, include_str as text};

pub use skills_macros::{embed, embed_enum};

use crate::skill::Repr;
pub use crate::{Irregularity, Skill};
use crate::{Skills, UnknownSkill};

pub struct Record {
    pub name: &'static str,
    pub description: &'static str,
    pub frontmatter: &'static str,
    pub allowed_tools: &'static str,
    /// The `SKILL.md` with LF line ends. It may start with a byte-order mark.
    pub text: &'static str,
    /// The bytes of the `SKILL.md`, where they are not those of `text`.
    pub original: Option<&'static [u8]>,
    /// Counted from after any byte-order mark.
    pub body_start: usize,
    pub model_invocable: bool,
    pub user_invocable: bool,
    pub irregularity: Option<Irregularity>,
    /// The files of the whole set, of which this skill's are `first_file..end_file`.
    pub files: &'static [File],
    pub first_file: usize,
    pub end_file: usize,
}

impl Record {
    #[inline]
    pub(crate) fn own_files(&self) -> &'static [File] {
        &self.files[self.first_file..self.end_file]
    }
}

pub struct File {
    pub path: &'static str,
    pub stored: &'static [u8],
    /// Zero if `stored` is not compressed.
    pub unpacked_size: usize,
    pub executable: bool,
}

pub const fn handles<const N: usize>(records: &'static [Record; N]) -> [Skill; N] {
    static BLANK: Record = Record {
        name: "",
        description: "",
        frontmatter: "",
        allowed_tools: "",
        text: "",
        original: None,
        body_start: 0,
        model_invocable: false,
        user_invocable: false,
        irregularity: None,
        files: &[],
        first_file: 0,
        end_file: 0,
    };
    let mut skills = [const { Skill(Repr::Embedded(&BLANK)) }; N];
    let mut index = 0;
    while index < N {
        // Assigning would drop the blank, and a destructor cannot run at compile time.
        std::mem::forget(std::mem::replace(
            &mut skills[index],
            Skill(Repr::Embedded(&records[index])),
        ));
        index += 1;
    }
    skills
}

pub const fn skills(skills: &'static [Skill], catalogs: [&'static str; 3]) -> Skills {
    Skills { skills, catalogs }
}

#[inline]
pub const fn nth(skills: Skills, index: usize) -> &'static Skill {
    &skills.skills[index]
}

pub fn position(skills: Skills, name: &str) -> Result<usize, UnknownSkill> {
    skills.position(name).ok_or_else(|| UnknownSkill::new(name, skills))
}

/// A skill read from disk, presented as the macro would embed it.
#[cfg(feature = "fs")]
pub fn as_embedded(skill: skills_core::skill::Skill) -> Skill {
    Skill::from_checked(skill, crate::Origin::BuiltIn)
}
