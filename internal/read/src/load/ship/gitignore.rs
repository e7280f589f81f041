//! Reads `.gitignore` files as files, and matches paths as git would. `.gitmodules` is read
//! too, since the files above a submodule do not count in it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ffi::OsString;
use std::mem::take;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glob::Pattern;
use skills_core::path::composed;

use crate::fs::{EntryKind, FileSystem};
use crate::load::problem::{Cause, Problem};
use crate::text_file::TextFile;

/// Git has these classes, and `glob` has only ranges.
const CLASSES: [(&str, &str); 7] = [
    ("[:alnum:]", "a-zA-Z0-9"),
    ("[:alpha:]", "a-zA-Z"),
    ("[:digit:]", "0-9"),
    ("[:lower:]", "a-z"),
    ("[:upper:]", "A-Z"),
    ("[:xdigit:]", "0-9a-fA-F"),
    ("[:space:]", " \t-\r"),
];

/// The ignore files of a tree. Each is read once, and every path here is a real one.
pub(crate) struct IgnoreFiles<'a> {
    fs: &'a dyn FileSystem,
    /// The files outside this folder do not count.
    top: Option<PathBuf>,
    cache: Mutex<Cache>,
}

#[derive(Default)]
struct Cache {
    by_folder: HashMap<PathBuf, IgnoreRules>,
    files: Vec<PathBuf>,
    unreadable: Vec<Problem>,
}

/// What counts in one folder.
#[derive(Clone, Default)]
pub(crate) struct IgnoreRules {
    /// Those of the outermost file are first.
    lines: Arc<[Arc<IgnoreLine>]>,
    /// The nearest folder with a `.git`, from this one upward.
    pub repository: Option<Arc<Path>>,
    /// The folders that the nearest `.gitmodules` lists.
    submodules: Arc<[PathBuf]>,
}

/// One line of a `.gitignore`.
#[derive(Debug)]
pub(crate) struct IgnoreLine {
    pub file: PathBuf,
    pub number: usize,
    /// How many names the path of the file's folder has.
    depth: usize,
    is_negated: bool,
    is_only_for_folders: bool,
    parts: Vec<PatternPart>,
}

/// What stands between two slashes of a line.
#[derive(Debug)]
enum PatternPart {
    /// `**`
    AnyFolders,
    Name(String),
    /// `*.log`. Most wildcards are like this, and an unoptimized macro is slow to match a glob.
    Ending(String),
    Glob(Pattern),
}

impl<'a> IgnoreFiles<'a> {
    pub fn inside(fs: &'a dyn FileSystem, top: Option<PathBuf>) -> Self {
        Self { fs, top, cache: Mutex::default() }
    }

    pub fn rules_in(&self, dir: &Path) -> IgnoreRules {
        self.find_rules(dir, &mut self.cache())
    }

    /// The files that were read, and those that could not be.
    pub fn take_files(&self) -> (Vec<PathBuf>, Vec<Problem>) {
        let mut cache = self.cache();
        (take(&mut cache.files), take(&mut cache.unreadable))
    }

    fn find_rules(&self, dir: &Path, cache: &mut Cache) -> IgnoreRules {
        let fs = self.fs;
        if let Some(rules) = cache.by_folder.get(dir) {
            return rules.clone();
        }
        if self.top.as_ref().is_some_and(|top| !dir.starts_with(top)) {
            return IgnoreRules::default();
        }
        let mut rules = if is_repository(fs, dir) {
            IgnoreRules { repository: Some(dir.into()), ..IgnoreRules::default() }
        } else {
            dir.parent().map(|above| self.find_rules(above, cache)).unwrap_or_default()
        };
        // A copy without `.git` still shows where a submodule starts.
        if rules.submodules.iter().any(|top| top == dir) {
            rules = IgnoreRules::default();
        }
        let listed = submodules(fs, dir);
        if !listed.is_empty() {
            rules.submodules = listed.into();
        }
        let file = dir.join(".gitignore");
        if fs.is(EntryKind::File, &file) {
            match fs.read_all(&file) {
                Ok(bytes) => {
                    rules.add(&TextFile::decode(&file, &bytes));
                    cache.files.push(file);
                }
                // What it would leave out might be private.
                Err(error) => cache.unreadable.push(Problem::at(&file, Cause::Io(error))),
            }
        }
        cache.by_folder.insert(dir.into(), rules.clone());
        rules
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A worktree or a submodule has a file called `.git`. Git passes over a folder without a `HEAD`.
fn is_repository(fs: &dyn FileSystem, dir: &Path) -> bool {
    let git = dir.join(".git");
    fs.metadata(&git).is_ok_and(|found| {
        found.kind == EntryKind::File || fs.is(EntryKind::File, &git.join("HEAD"))
    })
}

/// The folders that a `.gitmodules` in `dir` lists.
fn submodules(fs: &dyn FileSystem, dir: &Path) -> Vec<PathBuf> {
    let bytes = fs.read_all(&dir.join(".gitmodules")).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let settings = text.lines().filter_map(|line| line.split_once('='));
    let paths = settings.filter(|(key, _)| key.trim() == "path");
    paths.map(|(_, value)| dir.join(value.trim().trim_matches('"'))).collect()
}

/// The problem with the empty folder `dir`, if git has a submodule there.
pub(crate) fn empty_submodule(fs: &dyn FileSystem, dir: &Path) -> Option<Problem> {
    let real = fs.resolve(dir).ok()?;
    let is_submodule = real.ancestors().any(|top| submodules(fs, top).contains(&real));
    is_submodule.then(|| Problem::at(dir, Cause::EmptySubmodule))
}

impl IgnoreRules {
    /// Whether the same rules hold in the folder `dir` below, which has these `entries`.
    pub fn hold_in(&self, dir: &Path, entries: &[(OsString, EntryKind)]) -> bool {
        !entries.iter().any(|(name, _)| name.as_encoded_bytes().starts_with(b".git"))
            && !self.submodules.iter().any(|top| top == dir)
    }

    fn add(&mut self, file: &TextFile) {
        let mut lines = self.lines.to_vec();
        for (index, text) in file.text.lines().enumerate() {
            lines.extend(IgnoreLine::parse(&file.path, index + 1, text).map(Arc::new));
        }
        self.lines = lines.into();
    }

    /// The line that matches `path` itself, apart from those that are `passed_over`. A line that
    /// matches only a folder above it does not count.
    pub fn line_ignoring(
        &self,
        path: &Path,
        kind: EntryKind,
        passed_over: &[Arc<IgnoreLine>],
    ) -> Option<Arc<IgnoreLine>> {
        if self.lines.is_empty() {
            return None;
        }
        let names: Vec<_> = path.iter().map(|name| name.to_string_lossy()).collect();
        let line = self.line_ignoring_names(&names, kind, passed_over);
        if line.is_some() || path.as_os_str().is_ascii() {
            return line;
        }
        // Git on macOS composes names first (`core.precomposeUnicode`), and elsewhere it does not.
        // What either would ignore is left out on every system.
        let names: Vec<_> = names.iter().map(|name| composed(name)).collect();
        self.line_ignoring_names(&names, kind, passed_over)
    }

    fn line_ignoring_names(
        &self,
        names: &[Cow<str>],
        kind: EntryKind,
        passed_over: &[Arc<IgnoreLine>],
    ) -> Option<Arc<IgnoreLine>> {
        let last_match = self.lines.iter().rfind(|line| {
            line.matches(names, kind) && !passed_over.iter().any(|other| Arc::ptr_eq(other, line))
        })?;
        if last_match.is_negated { None } else { Some(last_match.clone()) }
    }

    /// Adds to `passed_over` each line that ignores `path`, until none does.
    pub fn pass_over(&self, path: &Path, kind: EntryKind, passed_over: &mut Vec<Arc<IgnoreLine>>) {
        while let Some(line) = self.line_ignoring(path, kind, passed_over) {
            passed_over.push(line);
        }
    }
}

impl IgnoreLine {
    /// It is `None` for a comment, and for a malformed line, which git passes over too.
    fn parse(file: &Path, number: usize, text: &str) -> Option<Self> {
        let text = without_trailing_spaces(text);
        let pattern = text.strip_prefix('!').unwrap_or(text);
        let path = pattern.strip_suffix('/').unwrap_or(pattern);
        if text.starts_with('#') || path.is_empty() {
            return None;
        }
        let mut parts = Vec::new();
        if !path.contains('/') {
            parts.push(PatternPart::AnyFolders);
        }
        for name in path.strip_prefix('/').unwrap_or(path).split('/') {
            parts.push(PatternPart::parse(name)?);
        }
        // `a/**` matches what is in `a`, and not `a` itself.
        if let Some(PatternPart::AnyFolders) = parts.last() {
            parts.push(PatternPart::Ending(String::new()));
        }
        Some(Self {
            file: file.into(),
            number,
            depth: file.iter().count() - 1,
            is_negated: text.starts_with('!'),
            is_only_for_folders: pattern.ends_with('/'),
            parts,
        })
    }

    /// `names` are those of a whole path.
    fn matches(&self, names: &[Cow<str>], kind: EntryKind) -> bool {
        if names.len() <= self.depth || (self.is_only_for_folders && kind != EntryKind::Folder) {
            return false;
        }
        // The last part is never `**`, and it settles nearly every case.
        let last_matches = self.parts[self.parts.len() - 1].matches(&names[names.len() - 1]);
        last_matches && all_match(&self.parts, &names[self.depth..])
    }
}

/// Whether `parts` match all of `names`. After a mismatch, the last `**` takes one more name.
fn all_match(parts: &[PatternPart], names: &[Cow<str>]) -> bool {
    let mut part = 0;
    let mut name = 0;
    let mut retry = None;
    while name < names.len() {
        match parts.get(part) {
            Some(PatternPart::AnyFolders) => {
                retry = Some((part, name + 1));
                part += 1;
            }
            Some(pattern) if pattern.matches(&names[name]) => {
                part += 1;
                name += 1;
            }
            _ => {
                let Some(position) = retry else { return false };
                (part, name) = position;
            }
        }
    }
    part == parts.len()
}

impl PatternPart {
    fn parse(text: &str) -> Option<Self> {
        let is_plain = |text: &str| !text.contains(['*', '?', '[', '\\']);
        if text.starts_with("**") && text.trim_matches('*').is_empty() {
            Some(Self::AnyFolders)
        } else if is_plain(text) {
            Some(Self::Name(text.into()))
        } else if let Some(ending) = text.strip_prefix('*').filter(|rest| is_plain(rest)) {
            Some(Self::Ending(ending.into()))
        } else {
            Pattern::new(&as_glob(text)?).ok().map(Self::Glob)
        }
    }

    fn matches(&self, name: &str) -> bool {
        match self {
            Self::AnyFolders => true,
            Self::Name(own) => own == name,
            Self::Ending(ending) => name.ends_with(ending),
            Self::Glob(glob) => glob.matches(name),
        }
    }
}

/// Git's pattern for one name, as `glob` spells it: `\*` is `[*]`, `[^a]` is `[!a]`, and `a**` is `a*`.
fn as_glob(text: &str) -> Option<String> {
    let text =
        CLASSES.iter().fold(text.to_owned(), |text, (class, ranges)| text.replace(class, ranges));
    let mut glob = String::new();
    let mut is_in_brackets = false;
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' if is_in_brackets => glob.push(chars.next()?),
            '\\' => glob += &Pattern::escape(&chars.next()?.to_string()),
            '^' if is_in_brackets && glob.ends_with('[') => glob.push('!'),
            '*' if !is_in_brackets && glob.ends_with('*') => {}
            _ => {
                is_in_brackets = c == '[' || (is_in_brackets && c != ']');
                glob.push(c);
            }
        }
    }
    Some(glob)
}

/// A space after a backslash stays.
fn without_trailing_spaces(text: &str) -> &str {
    let trimmed = text.trim_end_matches(' ');
    let backslashes = trimmed.len() - trimmed.trim_end_matches('\\').len();
    if backslashes % 2 == 1 && trimmed.len() < text.len() {
        &text[..=trimmed.len()]
    } else {
        trimmed
    }
}
