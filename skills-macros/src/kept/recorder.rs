//! Stands between the checker and the build, and writes down each question with its answer.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use skills_check::fs::{Bytes, EntryKind, FileSystem, IgnoredByGit, Metadata};

use super::encoding::{Encode, write_bytes};
use super::questions::{Answer, Digested, Question};

pub(super) struct Recorder<'a> {
    fs: &'a dyn FileSystem,
    /// `None` once something could not be written down.
    log: Mutex<Option<BufWriter<&'a File>>>,
}

impl<'a> Recorder<'a> {
    pub fn new(fs: &'a dyn FileSystem, log: BufWriter<&'a File>) -> Self {
        Self { fs, log: Mutex::new(Some(log)) }
    }

    /// The log, unless it lacks a question.
    pub fn finish(self) -> Option<BufWriter<&'a File>> {
        self.log.into_inner().ok()?
    }

    /// Writes both down, and passes `answer` on. The question is `None` if its path is not UTF-8.
    pub fn record<A: Answer>(&self, question: Option<Question>, answer: A) -> A {
        let mut log = self.log.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(to) = &mut *log {
            let is_written = question.is_some()
                && question.write(to).is_ok()
                && write_bytes(&answer.to_bytes(), to).is_ok();
            if !is_written {
                *log = None;
            }
        }
        answer
    }
}

fn text(path: &Path) -> Option<String> {
    path.to_str().map(String::from)
}

impl FileSystem for Recorder<'_> {
    fn entries(&self, dir: &Path) -> io::Result<Vec<(OsString, EntryKind)>> {
        self.record(text(dir).map(Question::Entries), self.fs.entries(dir))
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.record(text(path).map(Question::Metadata), self.fs.metadata(path))
    }

    fn link_text(&self, path: &Path) -> Option<PathBuf> {
        self.record(text(path).map(Question::LinkText), self.fs.link_text(path))
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        self.record(text(path).map(Question::Resolve), self.fs.resolve(path))
    }

    fn read(&self, path: &Path, length: u64) -> io::Result<Bytes> {
        let question = text(path).map(|path| Question::Read { path, length: length as usize });
        self.record(question, self.fs.read(path, length))
    }

    fn peek(&self, path: &Path, length: u64) -> io::Result<Bytes> {
        let question = text(path).map(|path| Question::Peek { path, length: length as usize });
        let answer = self.fs.peek(path, length).map(Digested);
        let Digested(bytes) = self.record(question, answer)?;
        Ok(bytes)
    }

    fn ignored_by_git(&self, top: &Path, dir: &Path) -> IgnoredByGit {
        let question = match (text(top), text(dir)) {
            (Some(top), Some(dir)) => Some(Question::IgnoredByGit { top, dir }),
            _ => None,
        };
        self.record(question, self.fs.ignored_by_git(top, dir))
    }
}
