//! The tool that ships the skills.

use std::path::Path;

use skills_runtime::install::{Installer, Version};

/// The name and version under which a tool installs its skills. [`program!`](crate::program!)
/// makes one for the calling package.
#[derive(Clone, Debug)]
#[must_use]
pub struct Program {
    pub(crate) name: String,
    pub(crate) version: Version,
    is_earlier_install: fn(&Path) -> bool,
}

impl Program {
    /// Keep `name` the same across releases, since the tool knows its own installs by it.
    pub fn new(name: impl Into<String>, version: Version) -> Self {
        Self { name: name.into(), version, is_earlier_install: |_| false }
    }

    /// Takes over the skill folders that the tool wrote before it used this crate. See
    /// [`Installer::with_earlier_installs`].
    pub fn with_earlier_installs(self, is_ours: fn(&Path) -> bool) -> Self {
        Self { is_earlier_install: is_ours, ..self }
    }

    pub(crate) fn installer(&self, dir: &Path) -> Installer {
        Installer::new(&self.name, dir)
            .with_version(self.version.clone())
            .with_earlier_installs(self.is_earlier_install)
    }
}

/// The [`Program`] with the name and version of the package that calls it.
#[macro_export]
macro_rules! program {
    () => {
        $crate::Program::new(
            ::core::env!("CARGO_PKG_NAME"),
            $crate::Version::parse(::core::env!("CARGO_PKG_VERSION"))
                .unwrap_or($crate::Version::new(0, 0, 0)),
        )
    };
}
