//! Finds the folders that are skills.

use std::collections::{HashSet, VecDeque};
use std::ffi::OsString;
use std::fs::{self, FileType};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{Root, not_unicode, unreadable};
use crate::diagnostic::Diagnostic;
use crate::frontmatter::{Fence, FenceError};
use crate::report::{Options, Report};
use crate::rules;
use crate::settings::{self, MAX_DEPTH, MAX_SKILLS};
use crate::spec::{SKILL_MD, is_litter};
use crate::text::Text;

/// Names that an editor or a slip of the hand gives to a `SKILL.md`, in lowercase.
const NEAR_NAMES: [&str; 8] = [
    "skills.md",
    "skill.markdown",
    "skill.md.txt",
    "skill.md.md",
    "skill.txt",
    "skill.mdx",
    "skill (1).md",
    "skill.md",
];

pub(super) struct Located {
    pub dir: PathBuf,
    pub resolved_dir: PathBuf,
    pub folder: String,
    /// The name of its `SKILL.md`, in any case on a file system that ignores case.
    pub file_name: String,
    pub root: usize,
}

#[derive(Default)]
pub(super) struct Discovery {
    pub roots: Vec<Root>,
    pub missing: Vec<PathBuf>,
    pub skills: Vec<Located>,
    pub diagnostics: Vec<Diagnostic>,
}

struct Folder {
    dir: PathBuf,
    resolved: PathBuf,
    depth: usize,
    root: usize,
}

struct Walk<'a> {
    found: Discovery,
    report: Report<'a>,
    visited: HashSet<OsString>,
    /// Linked folders wait for the real ones, so that a skill keeps its own folder's name.
    linked: VecDeque<Folder>,
}

pub(super) fn discover(roots: &[PathBuf], options: &Options) -> Discovery {
    let report = Report::new(options, None);
    let mut walk = Walk {
        found: Discovery::default(),
        report,
        visited: HashSet::new(),
        linked: VecDeque::new(),
    };
    for root in roots {
        match walk.enter_root(root) {
            Ok(()) => {}
            Err(error) if error.kind() == io::ErrorKind::NotFound && !root.is_symlink() => {
                walk.found.missing.push(root.clone());
            }
            Err(error) => walk.report.push(unreadable(root, &error).blocking()),
        }
    }
    while let Some(folder) = walk.linked.pop_front() {
        walk.visit(folder);
    }
    if walk.found.skills.len() > MAX_SKILLS {
        walk.found.skills.clear();
        walk.report.push(rules::too_many(&roots[0], MAX_SKILLS, "skills"));
    }
    Discovery { diagnostics: walk.report.finish(), ..walk.found }
}

impl Walk<'_> {
    fn enter_root(&mut self, path: &Path) -> io::Result<()> {
        let names_file = path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(SKILL_MD));
        let dir = match path.parent() {
            Some(parent) if names_file && !fs::metadata(path)?.is_dir() => parent,
            _ => path,
        };
        let dir = if dir.as_os_str().is_empty() { Path::new(".") } else { dir };
        let resolved = fs::canonicalize(dir)?;
        // One skill of a package is judged as it is when the whole package is.
        let settings = &self.report.options.settings;
        let mut package_dirs =
            settings.dirs().into_iter().map(|dir| settings::join(settings.package_dir(), dir));
        let in_package = !settings.manifest.as_os_str().is_empty();
        let skills_dir = package_dirs.find(|parent| in_package && dir.starts_with(parent));
        let skills_dir = skills_dir.unwrap_or(dir.to_owned());
        let resolved_skills_dir = fs::canonicalize(&skills_dir)?;
        self.found.roots.push(Root { skills_dir, resolved_skills_dir });
        self.visit(Folder {
            dir: dir.into(),
            resolved,
            depth: 0,
            root: self.found.roots.len() - 1,
        });
        Ok(())
    }

    fn visit(&mut self, folder: Folder) {
        if self.found.skills.len() > MAX_SKILLS
            || !self.visited.insert(folder.resolved.clone().into())
        {
            return;
        }
        if folder.depth > MAX_DEPTH {
            return self.report.push(rules::too_deep(&folder.dir));
        }
        if fs::symlink_metadata(folder.dir.join(SKILL_MD)).is_ok() {
            return self.add(folder, SKILL_MD);
        }
        let entries = match entries(&folder.dir) {
            Ok(entries) => entries,
            Err(error) => return self.report.push(unreadable(&folder.dir, &error).blocking()),
        };
        let files = entries.iter().filter(|(_, kind)| !kind.is_dir());
        let names = files.filter_map(|(name, _)| name.to_str());
        // Build output, such as cargo's `target`, holds copies of the skills.
        if folder.depth > 0 && names.clone().any(|name| name == "CACHEDIR.TAG") {
            return;
        }
        let near = names.filter(|name| NEAR_NAMES.contains(&&*name.trim().to_lowercase()));
        let mut lowercase = near.clone().filter(|name| name.eq_ignore_ascii_case(SKILL_MD));
        let has_frontmatter = |name: &&str| opens_with_frontmatter(&folder.dir.join(name));
        if let Some(name) = lowercase.clone().find(has_frontmatter) {
            return self.add(folder, name);
        }
        let before = self.found.skills.len() + self.linked.len();
        for (name, kind) in &entries {
            self.visit_entry(&folder, name, *kind);
        }
        // Above other skills, such a file is more likely their index than a skill itself.
        if self.found.skills.len() + self.linked.len() == before
            && let Some(name) = lowercase.next().or_else(|| near.clone().find(has_frontmatter))
        {
            self.add(folder, name);
        }
    }

    fn visit_entry(&mut self, parent: &Folder, name: &OsString, kind: FileType) {
        if !(kind.is_dir() || kind.is_symlink()) || name.to_str().is_some_and(is_litter) {
            return;
        }
        let dir = parent.dir.join(name);
        let root = &self.found.roots[parent.root];
        if root.excludes(&dir, self.report.options) {
            return;
        }
        let child =
            |dir, resolved| Folder { dir, resolved, depth: parent.depth + 1, root: parent.root };
        if kind.is_dir() {
            return self.visit(child(dir, parent.resolved.join(name)));
        }
        match fs::canonicalize(&dir) {
            // A link to a folder above the skills directory leads back into it: a cycle.
            Ok(resolved)
                if !resolved.is_dir() || root.resolved_skills_dir.starts_with(&resolved) => {}
            Ok(resolved) => self.linked.push_back(child(dir, resolved)),
            Err(error) => self.report.push(unreadable(&dir, &error)),
        }
    }

    fn add(&mut self, Folder { dir, resolved, root, .. }: Folder, file_name: &str) {
        let name = dir.file_name().or(resolved.file_name()).unwrap_or_default();
        let is_unicode = dir.to_str().is_some()
            || dir
                .strip_prefix(&self.found.roots[root].skills_dir)
                .is_ok_and(|own| own.to_str().is_some());
        match name.to_str() {
            Some(folder) if is_unicode => {
                let (folder, file_name) = (folder.to_owned(), file_name.to_owned());
                self.found.skills.push(Located {
                    dir,
                    resolved_dir: resolved,
                    folder,
                    file_name,
                    root,
                });
            }
            _ => self.report.push(not_unicode(&dir).blocking()),
        }
    }
}

fn entries(dir: &Path) -> io::Result<Vec<(OsString, FileType)>> {
    let read = |entry: io::Result<fs::DirEntry>| {
        entry.and_then(|entry| Ok((entry.file_name(), entry.file_type()?)))
    };
    let mut entries = fs::read_dir(dir)?.map(read).collect::<io::Result<Vec<_>>>()?;
    crate::sort::by(&mut entries, |a, b| a.0.as_encoded_bytes().cmp(b.0.as_encoded_bytes()));
    Ok(entries)
}

fn opens_with_frontmatter(path: &Path) -> bool {
    let mut head = Vec::new();
    path.is_file()
        && fs::File::open(path).and_then(|file| file.take(64 * 1024).read_to_end(&mut head)).is_ok()
        && !matches!(Fence::find(&Text::decode(head).content), Err(FenceError::Absent))
}
