//! What an installer finds, and what it does.

use std::fmt;

use semver::Version;

/// How an installed skill compares with the one in the program.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// Nothing is there.
    NotInstalled,
    /// It is the same.
    Current,
    /// Another version is installed, unedited.
    Outdated,
    /// Installing would destroy something of the user's, or be a downgrade.
    Conflict(Conflict),
}

/// What keeps an installer from touching a skill.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Conflict {
    /// The user changed or deleted these files, or has their own where a new one would go.
    Edited(Vec<String>),
    /// Something of that name is there that this tool did not install.
    Foreign,
    /// This later version of the tool installed it.
    Newer(Version),
}

/// What an installer did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The skill was not there, and now is.
    Installed,
    /// What was there has been replaced.
    Updated,
    /// There was nothing to do.
    Unchanged,
    /// The skill is gone.
    Removed,
    /// The skill's own files are gone. Its folder stays, with the files that the user added.
    RemovedExceptAdditions,
    /// Nothing was touched. [`Installer::force`](super::Installer::force) overrides this.
    Refused(Conflict),
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotInstalled => f.write_str("not installed"),
            Self::Current => f.write_str("up to date"),
            Self::Outdated => f.write_str("outdated"),
            Self::Conflict(conflict) => conflict.fmt(f),
        }
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Edited(paths) => {
                write!(f, "edited ({})", skills_core::escape::terminal_line(&paths.join(", ")))
            }
            Self::Foreign => f.write_str("not installed by this tool"),
            Self::Newer(version) => write!(f, "a newer version ({version}) is installed"),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Installed => f.write_str("installed"),
            Self::Updated => f.write_str("updated"),
            Self::Unchanged => f.write_str("unchanged"),
            Self::Removed => f.write_str("removed"),
            Self::RemovedExceptAdditions => {
                f.write_str("removed, except for the files that were added to it")
            }
            Self::Refused(conflict) => write!(f, "left alone: {conflict}"),
        }
    }
}
