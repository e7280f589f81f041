//! Reads the Markdown files that are checked.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use skills_core::spec::SKILL_MD;
use skills_core::{path, text};
use skills_runtime::__private::source_path;
use skills_runtime::Skill;

use super::excerpt::Excerpt;
use super::fault::Fault;
use super::markdown::{self, Code};

#[derive(Default)]
pub(super) struct Page {
    /// Empty for a file that is in no skill.
    pub skill: String,
    /// From the package's folder, where that is known.
    pub path: String,
    pub text: String,
    pub code: Code,
}

/// The pages, and an empty one with its fault for each file that cannot be read.
pub(super) fn read(skills: &[Skill], files: &[PathBuf]) -> (Vec<Page>, Vec<(Page, Fault)>) {
    let package_dir = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).unwrap_or_default();
    let mut reader =
        Reader { package_dir, pages: Vec::new(), unreadable: Vec::new(), seen: HashSet::new() };
    for skill in skills {
        reader.read_skill(skill);
    }
    for given in files {
        let place = reader.package_dir.join(given);
        if !reader.read_place(&place) {
            reader.refuse(&place, "no Markdown file is here");
        }
    }
    (reader.pages, reader.unreadable)
}

struct Reader {
    package_dir: PathBuf,
    pages: Vec<Page>,
    unreadable: Vec<(Page, Fault)>,
    /// Real paths, so that a file which is both embedded and named is read once, and links cannot loop.
    seen: HashSet<PathBuf>,
}

impl Reader {
    fn read_skill(&mut self, skill: &Skill) {
        let known = source_path(skill).map(Path::new).or(skill.location());
        let skill_md =
            self.package_dir.join(known.unwrap_or(&Path::new(skill.name()).join(SKILL_MD)));
        self.add(skill.name(), &skill_md, skill.skill_md());
        for file in skill.resources().filter(|file| is_markdown(Path::new(file.path()))) {
            let place = skill_md.with_file_name(file.path());
            match file.read() {
                Ok(bytes) => self.add(skill.name(), &place, &bytes),
                Err(error) => self.refuse(&place, &format!("this cannot be read: {error}")),
            }
        }
    }

    /// Returns whether there was anything to read or to report.
    fn read_place(&mut self, place: &Path) -> bool {
        self.try_read_place(place).unwrap_or_else(|error| {
            self.refuse(place, &format!("this cannot be read: {error}"));
            true
        })
    }

    fn try_read_place(&mut self, place: &Path) -> io::Result<bool> {
        let real = place.canonicalize()?;
        if self.seen.contains(&real) {
            return Ok(true);
        } else if real.is_file() {
            let skill = place
                .ancestors()
                .find(|dir| dir.join(SKILL_MD).is_file())
                .and_then(Path::file_name);
            self.add(&skill.unwrap_or_default().to_string_lossy(), place, &fs::read(place)?);
            return Ok(true);
        }
        self.seen.insert(real);
        let mut has_any = false;
        for entry in fs::read_dir(place)? {
            let inner = entry?.path();
            if is_markdown(&inner) || is_worth_entering(&inner) {
                has_any |= self.read_place(&inner);
            }
        }
        Ok(has_any)
    }

    fn add(&mut self, skill: &str, place: &Path, bytes: &[u8]) {
        self.seen.extend(place.canonicalize());
        let decoded = text::decode(bytes).unwrap_or_else(Into::into);
        let text = decoded.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let code = markdown::code(&Excerpt::of(&text, body_start(&text)));
        self.pages.push(Page { skill: skill.into(), path: self.shown(place), text, code });
    }

    fn refuse(&mut self, place: &Path, message: &str) {
        let page = Page { path: self.shown(place), ..Page::default() };
        self.unreadable.push((page, Fault::new("unreadable", 0..0, message.into())));
    }

    fn shown(&self, place: &Path) -> String {
        path::display(place.strip_prefix(&self.package_dir).unwrap_or(place))
    }
}

/// Where the text below any frontmatter starts.
fn body_start(text: &str) -> usize {
    let mut lines = text.split_inclusive('\n');
    let is_fence = |line: &str| line.trim_end() == "---";
    let Some(opening) = lines.next().filter(|line| is_fence(line)) else { return 0 };
    let mut end = opening.len();
    for line in lines {
        end += line.len();
        if is_fence(line) {
            return end;
        }
    }
    0
}

fn is_markdown(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
    ["md", "markdown", "mdx"].iter().any(|known| extension == *known)
}

/// Hidden folders and tools' folders have other people's Markdown.
fn is_worth_entering(dir: &Path) -> bool {
    let name = dir.file_name().unwrap_or_default().to_string_lossy();
    dir.is_dir()
        && !name.starts_with('.')
        && name != "node_modules"
        && !dir.join("CACHEDIR.TAG").exists()
}
