//! Skills that were read at run time.

use std::sync::Arc;

use skills_core::{Options, memory, skill as core};

use super::resource::{Contents, OwnedFile};
use super::{Origin, Owned, Repr, Skill};
use crate::{LoadError, LoadReport, Strictness};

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
        let (skill, diagnostics) = memory::read_text(text.as_ref().to_vec(), &Options::default());
        let report = LoadReport::new(diagnostics).accept(strictness)?;
        match skill {
            Some(skill) => Ok((Self::from_checked(skill, Origin::Code), report)),
            None => Err(LoadError::new(report)),
        }
    }

    pub(crate) fn from_checked(skill: core::Skill, origin: Origin) -> Self {
        let place = skill.place;
        let files = skill.files.into_iter().map(|file| OwnedFile {
            contents: match file.contents {
                #[cfg(feature = "fs")]
                None => Contents::Disk(file.link_target.unwrap_or_else(|| {
                    file.path
                        .split('/')
                        .fold(place.resolved_dir.clone(), |dir, part| dir.join(part))
                })),
                contents => Contents::Memory(contents.unwrap_or_default()),
            },
            path: file.path,
            size: file.size,
            executable: file.executable,
        });
        Self(Repr::Shared(Arc::new(Owned {
            name: skill.name,
            description: skill.description,
            frontmatter: skill.frontmatter,
            allowed_tools: skill.allowed_tools,
            text: skill.text.content,
            original: skill.text.original,
            body_start: skill.body_start,
            model_invocable: skill.model_invocable,
            user_invocable: skill.user_invocable,
            irregularity: skill.irregularity,
            files: files.collect(),
            origin,
            location: (!matches!(origin, Origin::BuiltIn | Origin::Code)).then_some(place.skill_md),
        })))
    }
}
