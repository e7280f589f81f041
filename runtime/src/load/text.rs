//! Loading one skill from its text.

use std::path::Path;

use skills_core::spec::SKILL_MD;
use skills_read::fs::Memory;

use super::convert::from_memory;
use super::report::{LoadError, LoadReport, Strictness};
use crate::skill::{Origin, Skill};

impl Skill {
    /// Makes a skill from the text of a `SKILL.md`, and reports what is wrong with it.
    ///
    /// ```
    /// use skills_runtime::{Skill, Strictness};
    ///
    /// let text = "---\nname: haiku\ndescription: Writes haiku: use it when asked for one.\n---\nCount syllables.\n";
    /// let (skill, report) = Skill::parse(text, Strictness::Lenient)?;
    /// assert_eq!(skill.description(), "Writes haiku: use it when asked for one.");
    /// assert_eq!(report.findings()[0].rule(), "invalid-yaml");
    /// assert!(Skill::parse(text, Strictness::Strict).is_err());
    /// # Ok::<(), skills_runtime::LoadError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the name or the description cannot be read, or, when strict, if a build would fail.
    pub fn parse(
        text: impl AsRef<[u8]>,
        strictness: Strictness,
    ) -> Result<(Self, LoadReport), LoadError> {
        let files = Memory::from_iter([(SKILL_MD, text.as_ref().to_vec())]);
        let (mut skills, report) = from_memory(&files, Path::new(""), Origin::Code);
        let report = report.accept(strictness)?;
        match skills.pop() {
            Some(skill) => Ok((skill, report)),
            None => Err(LoadError::new(report)),
        }
    }
}
