//! What the checker can ask, and each answer as bytes that can be compared.

use std::ffi::OsString;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use skills_check::fs::{Bytes, EntryKind, IgnoredByGit, Metadata};

use super::encoding::Encode;
use crate::build::Build;

/// The contents of a file this small are kept as a digest. The checker looks into such files to see
/// what they are, and one may be a token.
const MAX_DIGESTED: usize = 512;

pub(super) enum Question {
    Variable(String),
    Entries(String),
    Metadata(String),
    LinkText(String),
    Resolve(String),
    Read { path: String, length: usize },
    IgnoredByGit { top: String, dir: String },
    Peek { path: String, length: usize },
}

impl Question {
    /// The [`Answer`] that `build` gives now, as bytes.
    pub fn ask(&self, build: &Build) -> Vec<u8> {
        let fs = build.fs;
        match self {
            Self::Variable(name) => (build.variable)(name).to_bytes(),
            Self::Entries(dir) => fs.entries(Path::new(dir)).to_bytes(),
            Self::Metadata(path) => fs.metadata(Path::new(path)).to_bytes(),
            Self::LinkText(path) => fs.link_text(Path::new(path)).to_bytes(),
            Self::Resolve(path) => fs.resolve(Path::new(path)).to_bytes(),
            Self::Read { path, length } => fs.read(Path::new(path), *length as u64).to_bytes(),
            Self::Peek { path, length } => {
                fs.peek(Path::new(path), *length as u64).map(Digested).to_bytes()
            }
            Self::IgnoredByGit { top, dir } => {
                fs.ignored_by_git(Path::new(top), Path::new(dir)).to_bytes()
            }
        }
    }
}

impl Encode for Question {
    fn write(&self, to: &mut dyn Write) -> io::Result<()> {
        let (tag, subject): (usize, _) = match self {
            Self::Variable(name) => (0, name),
            Self::Entries(dir) => (1, dir),
            Self::Metadata(path) => (2, path),
            Self::LinkText(path) => (3, path),
            Self::Resolve(path) => (4, path),
            Self::Read { path, .. } => (5, path),
            Self::IgnoredByGit { top, .. } => (6, top),
            Self::Peek { path, .. } => (7, path),
        };
        tag.write(to)?;
        subject.write(to)?;
        match self {
            Self::Read { length, .. } | Self::Peek { length, .. } => length.write(to),
            Self::IgnoredByGit { dir, .. } => dir.write(to),
            _ => Ok(()),
        }
    }

    fn read(from: &mut dyn Read) -> Option<Self> {
        let tag = usize::read(from)?;
        let subject = String::read(from)?;
        Some(match tag {
            0 => Self::Variable(subject),
            1 => Self::Entries(subject),
            2 => Self::Metadata(subject),
            3 => Self::LinkText(subject),
            4 => Self::Resolve(subject),
            5 => Self::Read { path: subject, length: usize::read(from)? },
            6 => Self::IgnoredByGit { top: subject, dir: String::read(from)? },
            7 => Self::Peek { path: subject, length: usize::read(from)? },
            _ => return None,
        })
    }
}

/// Two answers to one question are the same if their bytes are.
pub(super) trait Answer {
    fn push_to(&self, bytes: &mut Vec<u8>);

    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(MAX_DIGESTED);
        self.push_to(&mut bytes);
        bytes
    }
}

impl<T: Answer> Answer for io::Result<T> {
    fn push_to(&self, bytes: &mut Vec<u8>) {
        bytes.push(self.is_ok().into());
        match self {
            Ok(value) => value.push_to(bytes),
            Err(error) => error.to_string().push_to(bytes),
        }
    }
}

impl<T: Answer> Answer for Option<T> {
    fn push_to(&self, bytes: &mut Vec<u8>) {
        bytes.push(self.is_some().into());
        if let Some(value) = self {
            value.push_to(bytes);
        }
    }
}

impl<T: Answer> Answer for Vec<T> {
    fn push_to(&self, bytes: &mut Vec<u8>) {
        for item in self {
            item.push_to(bytes);
            // No name has this byte.
            bytes.push(0);
        }
    }
}

impl Answer for String {
    fn push_to(&self, bytes: &mut Vec<u8>) {
        bytes.extend_from_slice(self.as_bytes());
    }
}

impl Answer for PathBuf {
    fn push_to(&self, bytes: &mut Vec<u8>) {
        bytes.extend_from_slice(self.as_os_str().as_encoded_bytes());
    }
}

impl Answer for (OsString, EntryKind) {
    fn push_to(&self, bytes: &mut Vec<u8>) {
        let (name, kind) = self;
        bytes.push(*kind as u8);
        bytes.extend_from_slice(name.as_encoded_bytes());
    }
}

impl Answer for IgnoredByGit {
    fn push_to(&self, bytes: &mut Vec<u8>) {
        for paths in [&self.tracked, &self.untracked] {
            Vec::from_iter(paths.clone()).push_to(bytes);
            bytes.push(0);
        }
    }
}

impl Answer for Metadata {
    fn push_to(&self, bytes: &mut Vec<u8>) {
        let Self { kind, size, is_executable } = *self;
        bytes.extend_from_slice(&[kind as u8, is_executable.into()]);
        // The size of a folder changes with files that no skill has, such as those in `.git`.
        if kind == EntryKind::File {
            bytes.extend_from_slice(&size.to_le_bytes());
        }
    }
}

impl Answer for Bytes {
    fn push_to(&self, bytes: &mut Vec<u8>) {
        if self.len() > MAX_DIGESTED {
            bytes.extend_from_slice(self);
        } else {
            push_digest(self, bytes);
        }
    }
}

/// The contents of a file that does not ship, and may be private.
pub(super) struct Digested(pub Bytes);

impl Answer for Digested {
    fn push_to(&self, bytes: &mut Vec<u8>) {
        push_digest(&self.0, bytes);
    }
}

fn push_digest(contents: &[u8], bytes: &mut Vec<u8>) {
    let mut digest = DefaultHasher::new();
    digest.write(contents);
    bytes.extend_from_slice(&digest.finish().to_le_bytes());
}
