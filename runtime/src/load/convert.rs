//! Turns checked skills into those of this crate, and the text of a `SKILL.md` into a skill.

use std::path::Path;
use std::sync::Arc;

use skills_core::spec::SKILL_MD;
use skills_read::check::Checker;
use skills_read::config::{IgnoreScope, Root, Settings};
use skills_read::diagnostic::Level;
use skills_read::fs::{FileSystem, Memory};
use skills_read::load::{LoadedFile, SkillPlace, UsableSkill};
use skills_read::rules::{missing_requirement, rename_conflict};

use super::report::{LoadError, LoadReport, Strictness};
use crate::skill::handle::{OwnedSkill, Repr};
use crate::skill::resource::{OwnedContents, OwnedFile};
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
            None => Err(LoadError(report)),
        }
    }
}

/// The settings for skills that are loaded while the program runs.
pub(super) fn run_time_settings() -> Settings {
    let mut settings = Settings::default();
    settings.ignore_scope = IgnoreScope::InsideSkills;
    // A name may be that of a skill from another of the registry's sources.
    settings.levels.lints.push((missing_requirement::RULE.id, Level::Allow));
    // A user may keep an edited copy of a skill beside its successor.
    settings.levels.lints.push((rename_conflict::RULE.id, Level::Allow));
    settings
}

/// Reads and checks the skills under `root`.
pub(super) fn from_memory(files: &Memory, root: &Path, origin: Origin) -> (Vec<Skill>, LoadReport) {
    let found = Checker::new(files, &run_time_settings()).run(&[Root::at(root)]);
    let contents = |place: &SkillPlace, file: &LoadedFile| {
        let bytes = files.read_all(&place.dir.join(&file.path));
        OwnedContents::Memory(bytes.expect("the file was just listed"))
    };
    let skills = found.skills.into_iter().map(|skill| convert(skill, origin, contents));
    (skills.collect(), LoadReport::new(found.diagnostics))
}

/// A skill whose resources stay on disk until they are read.
#[cfg(feature = "fs")]
pub(super) fn from_disk(skill: UsableSkill, origin: Origin) -> Skill {
    convert(skill, origin, |place, file| match file.bytes() {
        Some(bytes) if file.differs_from_disk() => OwnedContents::Memory(bytes.to_vec().into()),
        _ => OwnedContents::Disk(real_path(place, file)),
    })
}

/// A skill read from disk, presented as the macro would embed it.
#[cfg(feature = "fs")]
pub fn as_embedded(skill: UsableSkill) -> Skill {
    from_disk(skill, Origin::BuiltIn)
}

/// A skill that keeps its small files as they were checked, whatever happens to them later.
#[cfg(feature = "fs")]
pub(super) fn as_checked(skill: UsableSkill) -> Skill {
    convert(skill, Origin::BuiltIn, |place, file| match file.bytes() {
        Some(bytes) => OwnedContents::Memory(bytes.to_vec().into()),
        None => OwnedContents::Disk(real_path(place, file)),
    })
}

#[cfg(feature = "fs")]
fn real_path(place: &SkillPlace, file: &LoadedFile) -> std::path::PathBuf {
    match &file.link_target {
        Some(target) => target.clone(),
        None => skills_core::path::join(&place.resolved_dir, &file.path),
    }
}

fn convert(
    skill: UsableSkill,
    origin: Origin,
    contents: impl Fn(&SkillPlace, &LoadedFile) -> OwnedContents,
) -> Skill {
    let owned = |path: &str, file: &LoadedFile| OwnedFile {
        path: path.into(),
        size: file.size,
        executable: file.is_executable,
        contents: contents(&skill.place, file),
    };
    let has_location = !matches!(origin, Origin::BuiltIn | Origin::Code);
    Skill(Repr::Owned(Arc::new(OwnedSkill {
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
        category: skill.place.category.clone().unwrap_or_default(),
        links: skill.links,
        files: skill.files.iter().map(|file| owned(&file.path, file)).collect(),
        shared: skill.shared.iter().map(|shared| owned(&shared.path, &shared.file)).collect(),
        checkout: None,
        origin,
        location: has_location.then_some(skill.place.skill_md),
    })))
}
