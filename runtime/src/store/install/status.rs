//! What an installer finds, and what it does.

use std::path::Path;
use std::{fmt, io};

use semver::Version;
use skills_core::escape::terminal_line;
use skills_write::{Record, Refusal};

/// How an installed skill compares with the one in the program.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// Nothing is there.
    NotInstalled,
    /// It is the same. It may be a copy that the user made: see
    /// [`has_record`](super::Installer::has_record).
    Current,
    /// Another version is installed, unedited, or a file of it was deleted.
    Outdated,
    /// Installing would destroy something of the user's, or be a downgrade.
    Conflict(Conflict),
}

/// What keeps an installer from touching a skill.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Conflict {
    /// The user changed these files, or has their own where a new one would go.
    Edited(Vec<String>),
    /// Something of that name is there that this tool did not install.
    Foreign,
    /// This later version of the tool installed it.
    Newer(Version),
    /// The user has their own files, folders or links at these paths, where the skill's would go.
    /// No force overrides this.
    InTheWay(Vec<String>),
    /// The folder is where the program's skills come from. No force overrides this.
    Source,
    /// These skills, which stay, require it.
    Required(Vec<String>),
    /// It now has this name, under which it is not installed.
    Renamed(String),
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
    /// Nothing was touched. [`Installer::force`](super::Installer::force) overrides some conflicts.
    Refused(Conflict),
}

impl Conflict {
    pub(super) fn of(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Edited(paths) => Self::Edited(paths),
            Refusal::InTheWay(paths) => Self::InTheWay(paths),
            Refusal::Foreign => Self::Foreign,
            Refusal::Source => Self::Source,
        }
    }
}

impl Outcome {
    /// What it will come to if the files of `record` are removed from `folder`.
    pub(super) fn of_removing(record: &Record, folder: &Path) -> io::Result<Self> {
        Ok(if record.has_additions(folder)? { Self::RemovedExceptAdditions } else { Self::Removed })
    }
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
        let listed = |names: &[String]| terminal_line(&names.join(", ")).into_owned();
        match self {
            Self::Edited(paths) => write!(f, "edited ({})", listed(paths)),
            Self::InTheWay(paths) => {
                write!(f, "move your own files out of the way ({})", listed(paths))
            }
            Self::Source => f.write_str("this folder is the source of the tool's skills"),
            Self::Required(names) => write!(f, "required by {}", listed(names)),
            Self::Renamed(name) => {
                write!(f, "it is now called {}, which is not installed", terminal_line(name))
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
