//! Lists the files of one skill, and holds them to the limits before any is read.

use std::collections::{HashSet, VecDeque};
use std::fs::{self, DirEntry, Metadata};
use std::path::{Path, PathBuf};

use super::discover::Located;
use super::{Root, not_unicode, read, unreadable};
use crate::diagnostic::{Diagnostic, quoted};
use crate::examine::Bundle;
use crate::report::Report;
use crate::rules::{self, SYMLINK_ESCAPE, UNREADABLE};
use crate::secrets::is_secret_name;
use crate::settings::{MAX_DEPTH, MAX_FILES};
use crate::skill::{File, Place};
use crate::spec::is_litter;

/// Everything in the skill's folder, or `None` if that cannot be a skill at all.
pub(super) fn gather(skill: &Located, root: &Root, report: &mut Report) -> Option<Bundle> {
    let mut walk = Walk {
        skill,
        root,
        report,
        files: Vec::new(),
        file_name: None,
        visited: HashSet::new(),
        linked: VecDeque::new(),
    };
    walk.visit(&Folder { prefix: String::new(), link_target: None, depth: 0 });
    while let Some(folder) = walk.linked.pop_front() {
        walk.visit(&folder);
    }
    let Walk { mut files, file_name, .. } = walk;
    if files.len() > MAX_FILES {
        report.push(rules::too_many(&skill.dir, MAX_FILES, "files"));
        return None;
    }
    crate::sort::by(&mut files, |a, b| a.path.cmp(&b.path));

    let file_name = file_name.unwrap_or(skill.file_name.clone());
    let skill_md = skill.dir.join(&file_name);
    // If it is not listed, the walk has said why.
    let size = files.remove(files.iter().position(|file| file.path == file_name)?).size;
    if !rules::within_limits(&skill_md, size, &mut files, report) {
        return None;
    }
    let bytes = read(&skill_md, size, report.options)
        .map_err(|fault| report.push(fault.blocking()))
        .ok()?;
    let place = Place {
        dir: skill.dir.clone(),
        resolved_dir: skill.resolved_dir.clone(),
        folder: Some(skill.folder.clone()),
        skill_md,
    };
    Some(Bundle { place, bytes, files })
}

struct Folder {
    /// Its path in the skill, ending in `/` unless it is the skill's own.
    prefix: String,
    link_target: Option<PathBuf>,
    depth: usize,
}

struct Walk<'a, 'r> {
    skill: &'a Located,
    root: &'a Root,
    report: &'a mut Report<'r>,
    /// The resources, and the `SKILL.md`.
    files: Vec<File>,
    file_name: Option<String>,
    /// The resolved folders that links led to.
    visited: HashSet<PathBuf>,
    linked: VecDeque<Folder>,
}

impl Walk<'_, '_> {
    fn visit(&mut self, folder: &Folder) {
        let dir = match folder.prefix.strip_suffix('/') {
            Some(path) => self.skill.dir.join(path),
            None => self.skill.dir.clone(),
        };
        if folder.depth > MAX_DEPTH {
            return self.report.push(rules::too_deep(&dir));
        }
        if let Some(target) = &folder.link_target {
            // The skill's own folders were all read first, and a folder above it is a cycle.
            let own = &self.skill.resolved_dir;
            if target.starts_with(own)
                || own.starts_with(target)
                || !self.visited.insert(target.clone())
            {
                return;
            }
        }
        let entries = fs::read_dir(&dir).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let entries = match entries {
            Ok(entries) => entries,
            Err(error) => return self.refuse(unreadable(&dir, &error), folder.depth == 0),
        };
        let mut named = Vec::with_capacity(entries.len());
        for entry in entries {
            match entry.file_name().into_string() {
                Ok(name) if is_litter(&name) => {}
                Ok(name) => named.push((name, entry)),
                Err(_) if self.root.excludes(&entry.path(), self.report.options) => {}
                Err(_) => self.report.push(not_unicode(&entry.path())),
            }
        }
        crate::sort::by(&mut named, |a, b| a.0.cmp(&b.0));
        if folder.depth == 0 {
            let wanted = &self.skill.file_name;
            let mut names = named.iter().map(|(name, _)| name);
            let exact = names.clone().find(|name| *name == wanted);
            self.file_name =
                exact.or_else(|| names.find(|name| name.eq_ignore_ascii_case(wanted))).cloned();
            if self.file_name.is_none() {
                let message = "this file went away while it was being read";
                self.refuse(Diagnostic::new(&UNREADABLE, &dir.join(wanted), message), true);
            }
        }
        for (name, entry) in &named {
            if self.files.len() <= MAX_FILES {
                self.visit_entry(folder, name, entry);
            }
        }
    }

    fn visit_entry(&mut self, parent: &Folder, name: &str, entry: &DirEntry) {
        let options = self.report.options;
        let is_skill_md = parent.depth == 0 && self.file_name.as_deref() == Some(name);
        if !is_skill_md
            && !options.settings.exclude.is_empty()
            && self.root.excludes(&entry.path(), options)
        {
            return;
        }
        let mut path = parent.prefix.clone();
        path.push_str(name);
        let mut link_target = parent.link_target.as_ref().map(|target| target.join(name));
        let mut metadata = entry.metadata();
        let is_link = metadata.as_ref().is_ok_and(Metadata::is_symlink);
        if is_link {
            metadata = fs::canonicalize(entry.path())
                .and_then(|target| fs::metadata(link_target.insert(target)));
        }
        let metadata = match metadata {
            Ok(metadata) => metadata,
            Err(error) => return self.refuse(unreadable(&entry.path(), &error), is_skill_md),
        };
        if let Some(target) = link_target.as_deref().filter(|_| is_link && !is_skill_md)
            && !self.may_follow(&entry.path(), target)
        {
            return;
        }
        if metadata.is_file() {
            let (size, executable) = (metadata.len(), is_executable(&metadata));
            self.files.push(File { path, size, executable, link_target, contents: None });
        } else if metadata.is_dir() && !is_skill_md {
            let folder = Folder { prefix: path + "/", link_target, depth: parent.depth + 1 };
            if is_link { self.linked.push_back(folder) } else { self.visit(&folder) }
        } else {
            let what = if metadata.is_dir() { "a folder" } else { "a pipe, a socket or a device" };
            let fault = Diagnostic::new(
                &UNREADABLE,
                &entry.path(),
                format!("this is {what}, not a regular file"),
            );
            self.refuse(fault.help("remove it, or put a file in its place"), is_skill_md);
        }
    }

    fn may_follow(&mut self, link: &Path, target: &Path) -> bool {
        let inside = target.starts_with(&self.skill.resolved_dir)
            || target.starts_with(&self.root.resolved_skills_dir);
        if !inside {
            let written = fs::read_link(link).unwrap_or(target.to_owned());
            let message = format!(
                "the link to {} leads outside the skills directory",
                quoted(&written.to_string_lossy())
            );
            self.report.push(
                Diagnostic::new(&SYMLINK_ESCAPE, link, message)
                    .help("copy the file into the skill"),
            );
            if self.report.level(&SYMLINK_ESCAPE) == crate::settings::Level::Deny {
                return false;
            }
        }
        let is_secret =
            target.file_name().and_then(|name| name.to_str()).is_some_and(is_secret_name);
        if is_secret && target.is_file() {
            self.report.push(rules::secret_file(link));
            return false;
        }
        true
    }

    /// Reports something unreadable. The skill is lost with it if it is `essential`.
    fn refuse(&mut self, fault: Diagnostic, essential: bool) {
        self.report.push(if essential { fault.blocking() } else { fault });
    }
}

#[cfg(unix)]
fn is_executable(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o111 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &Metadata) -> bool {
    false
}
