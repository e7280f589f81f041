//! Lays out the files of all the skills in one table.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use skills_read::load::{LoadedFile, UsableSkill};

#[derive(Default)]
pub(super) struct FileTable<'a> {
    pub files: Vec<TableFile<'a>>,
    /// For each skill, in order, where its files are in `files`.
    pub ranges: Vec<FileRanges>,
}

pub(super) struct TableFile<'a> {
    /// The way to the file from the folder of its skill.
    pub path_in_skill: &'a str,
    pub path_on_disk: PathBuf,
    pub loaded: &'a LoadedFile,
}

pub(super) struct FileRanges {
    pub own: Range<usize>,
    pub shared: Range<usize>,
}

impl<'a> FileTable<'a> {
    pub fn of(skills: &'a [UsableSkill], package_dir: &Path) -> Self {
        let mut table = Self::default();
        // Many skills point to one list of shared files, which is added once for its address.
        let mut shared_ranges = HashMap::new();
        for skill in skills {
            let own = table.add_own_files(skill);
            let shared = shared_ranges
                .entry(skill.shared.as_ptr())
                .or_insert_with(|| table.add_shared_files(skill, package_dir));
            table.ranges.push(FileRanges { own, shared: shared.clone() });
        }
        table
    }

    fn add_own_files(&mut self, skill: &'a UsableSkill) -> Range<usize> {
        let start = self.files.len();
        for file in &skill.files {
            self.files.push(TableFile {
                path_in_skill: &file.path,
                path_on_disk: skill.place.dir.join(&file.path),
                loaded: file,
            });
        }
        start..self.files.len()
    }

    fn add_shared_files(&mut self, skill: &'a UsableSkill, package_dir: &Path) -> Range<usize> {
        let start = self.files.len();
        for shared in skill.shared.iter() {
            self.files.push(TableFile {
                path_in_skill: &shared.path,
                path_on_disk: package_dir.join(&shared.file.path),
                loaded: &shared.file,
            });
        }
        start..self.files.len()
    }
}
