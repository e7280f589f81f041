//! What kept something from being read.

use std::io;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;

use super::left_out::LeftOut;
use crate::config::{Limits, Size};
use crate::diagnostic::Location;
use crate::fs::{EntryKind, FileSystem};

/// Something that loading met. A rule turns it into a finding.
#[derive(Debug)]
pub struct Problem {
    pub location: Location,
    pub cause: Cause,
    /// Whether a skill is lost, or a part of one that its author cannot have meant to leave out.
    pub is_fatal: bool,
}

#[derive(Debug)]
pub enum Cause {
    Io(io::Error),
    DanglingLink {
        target: PathBuf,
        error: io::Error,
    },
    NameNotUnicode,
    /// Nothing at all was found, in this source or in any other.
    NoSkills {
        exists: bool,
    },
    /// A skills directory is missing, beside others that have skills.
    MissingRoot,
    /// A source is a glob that matches nothing.
    NoMatch,
    NotAFile(EntryKind),
    /// `shared` names a folder.
    SharedFolder,
    OutsideLink {
        target: PathBuf,
    },
    /// A whole skill is left out. Its path is that in its source.
    LeftOutSkill(Box<LeftOut>),
    /// It ships, but git ignores it by a line that is in no `.gitignore`.
    IgnoredOnlyHere {
        path_in_source: String,
    },
    /// Cargo would notice a change to this link only if it watched `to_watch`.
    UnwatchedLink {
        to_watch: String,
    },
    /// A file that is only the path that a link led to.
    LinkStub {
        target: String,
    },
    EmptySubmodule,
    /// A file in no skill that reads like a `SKILL.md`.
    StraySkill {
        reach: Reach,
    },
    TooLarge {
        what: Size,
        size: u64,
        limit: ByteSize,
    },
    TooManySkills,
    TooManyFiles,
    TooDeep,
    /// Some bytes of a `SKILL.md` are not text.
    Undecodable,
    NoFrontmatter,
    UnclosedFrontmatter,
    /// With the parser's reason.
    InvalidYaml(String),
    YamlOverLimit(String),
    /// With what the frontmatter is instead.
    NotAMap(&'static str),
}

impl Problem {
    pub fn new(location: Location, cause: Cause) -> Self {
        Self { location, cause, is_fatal: false }
    }

    pub fn at(path: &Path, cause: Cause) -> Self {
        Self::new(Location::Path(path.into()), cause)
    }

    pub(crate) fn unreadable(fs: &dyn FileSystem, path: &Path, error: io::Error) -> Self {
        match fs.link_text(path) {
            Some(target) if fs.metadata(path).is_err() => {
                Self::at(path, Cause::DanglingLink { target, error })
            }
            _ => Self::at(path, Cause::Io(error)),
        }
    }

    /// The problem with `what` at `path`, if its `size` is past the limit.
    pub(crate) fn too_large(limits: &Limits, what: Size, path: &Path, size: u64) -> Option<Self> {
        let limit = limits.of(what);
        if size <= limit.as_u64() {
            return None;
        }
        Some(Self::at(path, Cause::TooLarge { what, size, limit }).fatal())
    }

    pub(crate) fn fatal(self) -> Self {
        Self { is_fatal: true, ..self }
    }
}

/// How far below a folder of skills something may be, and still be meant as a skill: `skills/a.md`
/// is beside the skills, and `skills/a/a.md` is one folder down.
#[derive(Clone, Copy, Debug)]
pub enum Reach {
    BesideSkills,
    OneFolderDown,
    Anywhere,
}
