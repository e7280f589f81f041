//! Lays out the files of all the skills in one table.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use skills_check::load::{LoadedFile, UsableSkill};

#[derive(Default)]
pub(super) struct Table<'a> {
    /// For each row, the path from the folder of its skill.
    pub paths: Vec<&'a str>,
    /// For each row, where the file is.
    pub files: Vec<(PathBuf, &'a LoadedFile)>,
    /// For each skill.
    pub rows: Vec<Rows>,
}

pub(super) struct Rows {
    pub own: Range<usize>,
    pub shared: Range<usize>,
}

impl<'a> Table<'a> {
    pub fn of(skills: &'a [UsableSkill], package_dir: &Path) -> Self {
        let (mut table, mut lists) = (Self::default(), HashMap::new());
        for skill in skills {
            let own =
                table.add(&skill.place.dir, skill.files.iter().map(|file| (&file.path, file)));
            let shared = lists.entry(skill.shared.as_ptr()).or_insert_with(|| {
                table.add(
                    package_dir,
                    skill.shared.iter().map(|shared| (&shared.path, &*shared.file)),
                )
            });
            table.rows.push(Rows { own, shared: shared.clone() });
        }
        table
    }

    fn add(
        &mut self,
        dir: &Path,
        files: impl Iterator<Item = (&'a String, &'a LoadedFile)>,
    ) -> Range<usize> {
        let start = self.files.len();
        for (path, file) in files {
            self.paths.push(path);
            self.files.push((dir.join(&file.path), file));
        }
        start..self.files.len()
    }
}
