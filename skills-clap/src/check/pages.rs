//! Reads the Markdown files that are checked.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use skills_core::delimiters::Delimiters;
use skills_core::spec::SKILL_MD;
use skills_core::{path, text};
use skills_runtime::__private::source_path;
use skills_runtime::Skill;

use super::markdown::{Excerpt, IgnoredLines, PageCode};

#[derive(Default)]
pub(super) struct Page {
    /// Its path from the package's folder, where that is known.
    pub path: String,
    pub text: String,
    pub code: PageCode,
    pub ignored: IgnoredLines,
    /// The offset of each line break in `text`.
    pub line_breaks: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Pages {
    pub read: Vec<Page>,
    /// An empty page for each file that cannot be read, with the reason.
    pub unreadable: Vec<(Page, String)>,
    package_dir: PathBuf,
    /// Real paths, so that a file which is both embedded and named is read once, and links cannot loop.
    seen: HashSet<PathBuf>,
}

impl Pages {
    pub fn of(skills: &[Skill], files: &[PathBuf]) -> Self {
        let package_dir = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).unwrap_or_default();
        let mut pages = Self { package_dir, ..Self::default() };
        for skill in skills {
            pages.read_skill(skill);
        }
        for given in files {
            let path = pages.package_dir.join(given);
            let has_markdown = pages.read_path(&path);
            if !has_markdown {
                pages.add_unreadable(&path, "no Markdown file is here");
            }
        }
        pages
    }

    fn read_skill(&mut self, skill: &Skill) {
        let skill_md = match source_path(skill).map(Path::new).or(skill.location()) {
            Some(known) => self.package_dir.join(known),
            None => self.package_dir.join(skill.name()).join(SKILL_MD),
        };
        self.add(&skill_md, skill.skill_md());
        for file in skill.resources().filter(|file| path::is_markdown(file.path())) {
            let path = skill_md.with_file_name(file.path());
            match file.read() {
                Ok(bytes) => self.add(&path, &bytes),
                Err(error) => self.add_unreadable(&path, &format!("this cannot be read: {error}")),
            }
        }
    }

    /// Reads a file, or all those in a folder. Returns whether there was anything to read or to report.
    fn read_path(&mut self, path: &Path) -> bool {
        self.try_read_path(path).unwrap_or_else(|error| {
            self.add_unreadable(path, &format!("this cannot be read: {error}"));
            true
        })
    }

    fn try_read_path(&mut self, path: &Path) -> io::Result<bool> {
        let real = path.canonicalize()?;
        if self.seen.contains(&real) {
            return Ok(true);
        }
        if real.is_file() {
            self.add(path, &fs::read(path)?);
            return Ok(true);
        }
        self.seen.insert(real);
        let mut has_markdown = false;
        for entry in fs::read_dir(path)? {
            let inner = entry?.path();
            if path::is_markdown(&inner.to_string_lossy()) || is_worth_entering(&inner) {
                has_markdown |= self.read_path(&inner);
            }
        }
        Ok(has_markdown)
    }

    fn add(&mut self, path: &Path, bytes: &[u8]) {
        if let Ok(real) = path.canonicalize() {
            self.seen.insert(real);
        }
        let decoded = text::decode(bytes).unwrap_or_else(Into::into);
        let text = decoded.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let body_start = Delimiters::find(&text).map_or(0, |found| found.body_start);
        self.read.push(Page {
            path: self.shown(path),
            code: PageCode::find(&Excerpt::of(&text, body_start)),
            ignored: IgnoredLines::find(&text),
            line_breaks: text.match_indices('\n').map(|(at, _)| at).collect(),
            text,
        });
    }

    fn add_unreadable(&mut self, path: &Path, message: &str) {
        let page = Page { path: self.shown(path), ..Page::default() };
        self.unreadable.push((page, message.into()));
    }

    fn shown(&self, file: &Path) -> String {
        path::display(file.strip_prefix(&self.package_dir).unwrap_or(file))
    }
}

/// Hidden folders and tools' folders have other people's Markdown.
fn is_worth_entering(dir: &Path) -> bool {
    let name = dir.file_name().unwrap_or_default().to_string_lossy();
    dir.is_dir()
        && !name.starts_with('.')
        && name != "node_modules"
        && !dir.join("CACHEDIR.TAG").exists()
}
