//! The tool that ships the skills.

use std::io;
use std::path::Path;

use skills_runtime::install::{Installer, Version};
use skills_runtime::{Skill, Skills};

use crate::scope::Scope;

/// The name and version under which a tool installs its skills, and what it offers its users.
/// [`program!`](crate::program!) makes one for the calling package.
#[derive(Clone, Debug)]
#[must_use]
pub struct Program {
    pub(crate) name: String,
    pub(crate) version: Version,
    binary: Option<&'static str>,
    pub(crate) default_scope: Scope,
    #[cfg(feature = "picker")]
    pub(crate) has_picker: bool,
    /// `None` offers every skill.
    offered: Option<Vec<String>>,
    is_earlier_install: fn(&Path) -> bool,
}

impl Program {
    /// Keep `name` the same across releases, since the tool knows its own installs by it.
    pub fn new(name: impl Into<String>, version: Version) -> Self {
        Self {
            name: name.into(),
            version,
            binary: None,
            default_scope: Scope::default(),
            #[cfg(feature = "picker")]
            has_picker: false,
            offered: None,
            is_earlier_install: |_| false,
        }
    }

    /// For [`program!`](crate::program!).
    #[doc(hidden)]
    pub fn __in_binary(self, binary: Option<&'static str>) -> Self {
        Self { binary, ..self }
    }

    /// Sets where skills go if the user gives no `--scope`. The default is the project.
    pub fn with_default_scope(self, default_scope: Scope) -> Self {
        Self { default_scope, ..self }
    }

    /// Offers only the skills with these names, and those that they require. To the subcommand and
    /// to [`refresh`](crate::refresh), the program has no others.
    pub fn with_skills(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { offered: Some(names.into_iter().map(Into::into).collect()), ..self }
    }

    /// Lets the user tick their agents, when `install` runs on a terminal without `--agent`.
    #[cfg(feature = "picker")]
    pub fn with_picker(self) -> Self {
        Self { has_picker: true, ..self }
    }

    /// Takes over the skill folders that the tool wrote before it used this crate, whatever their
    /// names, and in the agents' older directories too.
    ///
    /// `is_ours` is asked about every skill's folder that has no record, other people's included.
    /// If it returns true, the `SKILL.md` there, and each file that one of your skills has too, is
    /// replaced or removed. So test for something that only your installer wrote.
    pub fn with_earlier_installs(self, is_ours: fn(&Path) -> bool) -> Self {
        Self { is_earlier_install: is_ours, ..self }
    }

    /// The `embedded` skills that the program offers, sorted by name.
    pub(crate) fn offered(&self, embedded: &Skills) -> io::Result<Vec<&'static Skill>> {
        let Some(names) = &self.offered else { return Ok(embedded.iter().collect()) };
        if let Some(name) = names.iter().find(|name| embedded.get(name).is_none()) {
            let message =
                format!("`with_skills` names `{name}`, which this program does not embed");
            return Err(io::Error::other(message));
        }
        Ok(with_required(embedded, names))
    }

    pub(crate) fn installer(&self, dir: &Path) -> Installer {
        Installer::new(&self.name, dir)
            .with_binary(self.binary)
            .with_version(self.version.clone())
            .with_earlier_installs(self.is_earlier_install)
    }
}

/// The skills called `names`, and those that they require, sorted by name.
pub(crate) fn with_required(embedded: &Skills, names: &[String]) -> Vec<&'static Skill> {
    let mut skills: Vec<_> = names.iter().flat_map(|name| embedded.with_required(name)).collect();
    skills.sort_by_key(|skill| skill.name());
    skills.dedup_by_key(|skill| skill.name());
    skills
}

/// The [`Program`] with the name and version of the package that calls it.
///
/// If the package has several binaries with skills of their own, call it in each binary and not in
/// the library. Each then leaves the other's skills alone.
#[macro_export]
macro_rules! program {
    () => {
        $crate::Program::new(
            ::core::env!("CARGO_PKG_NAME"),
            $crate::Version::parse(::core::env!("CARGO_PKG_VERSION"))
                .unwrap_or($crate::Version::new(0, 0, 0)),
        )
        .__in_binary(::core::option_env!("CARGO_BIN_NAME"))
    };
}
