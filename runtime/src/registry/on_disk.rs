//! A skill that was read from disk, and whether the program put it there itself.

use semver::Version;

use super::source::Source;
use crate::skill::{Skill, Skills};

/// A source, and the skills that it had when it was last read.
pub(crate) struct LoadedSource {
    pub source: Source,
    pub skills: Vec<OnDisk>,
}

pub(crate) struct OnDisk {
    pub skill: Skill,
    /// `None` if no tool installed it, or somebody has changed it since.
    pub installed_by: Option<InstallingTool>,
}

/// The tool that an install record names.
pub(crate) struct InstallingTool {
    pub name: String,
    pub version: Option<Version>,
}

impl OnDisk {
    /// Whether it is only a copy of what this program embeds, or did in an earlier version.
    pub fn is_own_copy(&self, embedded: &[Skills]) -> bool {
        self.installed_by.as_ref().is_some_and(|tool| tool.is_this_program(embedded))
    }
}

impl InstallingTool {
    /// Whether it is the program that has the `embedded` sets, at this version or an earlier one.
    pub fn is_this_program(&self, embedded: &[Skills]) -> bool {
        let of_package = embedded.iter().find(|set| set.package_name == Some(&self.name));
        match of_package {
            Some(set) => !self.is_newer_than(set),
            None => self.is_this_binary() && embedded.iter().any(|set| !self.is_newer_than(set)),
        }
    }

    fn is_this_binary(&self) -> bool {
        let binary = std::env::current_exe().unwrap_or_default();
        binary.file_stem().is_some_and(|name| name == &*self.name)
    }

    fn is_newer_than(&self, set: &Skills) -> bool {
        let own = set.package_version.and_then(|version| Version::parse(version).ok());
        match (&self.version, own) {
            (Some(installed), Some(own)) => installed.cmp_precedence(&own).is_gt(),
            _ => false,
        }
    }
}
