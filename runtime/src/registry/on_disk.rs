//! A skill that was read from disk, and whether the program put it there itself.

use semver::Version;

use crate::skill::{Skill, Skills};

pub(crate) struct OnDisk {
    pub skill: Skill,
    /// The name and version of the tool that installed it, if nobody has changed it since.
    pub installed_by: Option<(String, Option<Version>)>,
}

impl OnDisk {
    /// Whether it is only an earlier copy of a skill in `embedded`, which should then win.
    pub fn is_copy_of(&self, embedded: &Skills) -> bool {
        let Some((tool, installed)) = &self.installed_by else { return false };
        let [package, version] = embedded.package;
        let is_this_binary = || {
            std::env::current_exe()
                .is_ok_and(|path| path.file_stem().is_some_and(|name| name == &**tool))
        };
        let own = version.and_then(|version| Version::parse(version).ok());
        let is_newer = installed
            .as_ref()
            .zip(own)
            .is_some_and(|(installed, own)| installed.cmp_precedence(&own).is_gt());
        embedded.get(self.skill.name()).is_some()
            && !is_newer
            && (package == Some(tool) || is_this_binary())
    }
}
