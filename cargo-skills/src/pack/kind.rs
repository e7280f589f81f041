//! The kinds of output, and where each puts a skill.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use skills_core::spec::SKILL_MD;
use skills_runtime::Skill;
use skills_write::{WantedFile, WantedFiles, folder_name};

use super::archive::{packed_files, zip};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// One NAME.skill zip each, to upload to claude.ai or an API
    Skill,
    /// A plugin for Claude Code and other agents
    Plugin,
    /// The root of a web site, for `npx skills add URL`
    WellKnown,
}

impl Kind {
    /// The folder that has what is written for all the skills.
    pub(super) fn parent(self, out: &Path) -> PathBuf {
        match self {
            Self::Skill => out.into(),
            Self::Plugin => out.join("skills"),
            Self::WellKnown => out.join(".well-known").join("agent-skills"),
        }
    }

    /// The folder that the [files](Self::files) of the skill called `name` go in.
    pub(super) fn folder(self, out: &Path, name: &str) -> Result<PathBuf> {
        let name = folder_name(name)?;
        Ok(if self == Self::Plugin { self.parent(out).join(name) } else { self.parent(out) })
    }

    pub(super) fn files(self, skill: &Skill) -> Result<WantedFiles<'_>> {
        let name = skill.name();
        let mut files = packed_files(skill)?;
        let (path, file) = match self {
            Self::Plugin => return Ok(files),
            Self::Skill => {
                (format!("{name}.skill"), WantedFile::plain(zip(&files, &format!("{name}/"))?))
            }
            Self::WellKnown if files.len() > 1 => {
                (format!("{name}.zip"), WantedFile::plain(zip(&files, "")?))
            }
            Self::WellKnown => {
                (format!("{name}/{SKILL_MD}"), files.remove(SKILL_MD).expect("every skill has one"))
            }
        };
        Ok(WantedFiles::from([(path, file)]))
    }
}
